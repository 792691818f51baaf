"""The exact posterior and Bayes factor of a built-in model."""
