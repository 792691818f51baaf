"""Marginal likelihoods from Stan's draws, and whether they agree with the exact ones."""
