"""Do these draws come from that posterior?"""

from pyanalysis.validation.posterior.judging.judge import PosteriorCheck
from pyanalysis.validation.posterior.judging.schedule import DEFAULT_RESOLUTION, Sampler, check_posterior
from pyanalysis.validation.posterior.scoring.reference import Reference

__all__ = ["DEFAULT_RESOLUTION", "PosteriorCheck", "Reference", "Sampler", "check_posterior"]
