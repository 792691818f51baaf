"""MCMC draws, and their readers."""

from pyanalysis.draws.chains import Draws

__all__ = ["Draws"]
