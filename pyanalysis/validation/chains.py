"""The first run of every check that samples."""

CHAINS = 4
FIRST_LENGTH = 1000
