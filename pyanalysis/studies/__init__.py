"""Worked studies: one file each, written against the public API so that each is an example to copy."""
