"""The hierarchical softmax model, without MCMC.

    σ ~ half-normal(0, scale),  η_k ~ normal(0, σ),  θ ∝ shares × exp(η),  rolls ~ categorical(θ)

Writing the softmax's denominator as a gamma integral turns the counts into Poisson counts, whose log
rates are normal about a common *level*. Given σ and the level, the faces are independent. So there are
three nested integrals of one dimension each: `rate` is the innermost, then `level`, then `sigma`.
Several dice may share σ. Each then has a level of its own.
"""

from pyanalysis.reference.softmax.posterior import SoftmaxPosterior

__all__ = ["SoftmaxPosterior"]
