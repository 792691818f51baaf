"""Do these draws come from that posterior?"""

from pyanalysis.validation.posterior.judge import PosteriorCheck
from pyanalysis.validation.posterior.reference import Reference
from pyanalysis.validation.posterior.schedule import DEFAULT_RESOLUTION, Sampler, check_posterior

__all__ = ["DEFAULT_RESOLUTION", "PosteriorCheck", "Reference", "Sampler", "check_posterior"]
