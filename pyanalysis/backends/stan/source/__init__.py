"""Reading a program's text, to tell its prior from its likelihood. stanc must have accepted it first."""
