"""How much the readers take. docs/data-files.md lists the same figures."""

MOST_BYTES = 200_000_000
MOST_COLUMNS = 1_000
MOST_CELLS = 100_000_000
MOST_DISTINCT = 1_000_000
MOST_GROUPS = 10_000
MOST_FACES = 1_000
MOST_COUNT = 10**15  # doubles still hold every whole number up to here
MOST_DICE_SUMMED = 100
MOST_DICE_KEPT_FROM = 10
MOST_SIDES_KEPT_FROM = 100
