"""From normal scores to a verdict: their totals and errors, the tests, and how long to go on drawing."""
