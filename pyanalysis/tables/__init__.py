"""Files of rows and columns, opened in one way for counts and for draws."""
