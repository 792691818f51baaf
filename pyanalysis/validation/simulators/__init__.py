"""True values with the data that they gave: from a user's function, or from a Stan program."""
