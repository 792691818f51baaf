"""Draws what a result describes, as terminal text, JSON, CSV, HTML and plots. It knows no result."""
