"""`review`: look for bugs in a Stan program, with little or no fitting. Each check is one module."""
