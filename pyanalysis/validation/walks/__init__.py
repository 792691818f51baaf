"""Walks from the truth: is a Stan program the model that a simulator draws from? No fit is needed."""
