"""Do these draws come from that posterior?"""

from pyanalysis.checks.posterior.judge import PosteriorCheck
from pyanalysis.checks.posterior.reference import Reference
from pyanalysis.checks.posterior.schedule import DEFAULT_RESOLUTION, Sampler, check_posterior

__all__ = ["DEFAULT_RESOLUTION", "PosteriorCheck", "Reference", "Sampler", "check_posterior"]
