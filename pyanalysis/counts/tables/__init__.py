"""From a file or a DataFrame to a table of named columns. Nothing here decides what the columns mean."""
