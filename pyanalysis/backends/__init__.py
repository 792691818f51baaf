"""The inference methods that can be checked, and where their work runs."""
