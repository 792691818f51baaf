"""The beta-binomial model: the Dirichlet model with two faces."""

import numpy as np

from pyanalysis.reference.beta_margin import Beta
from pyanalysis.reference.dirichlet import DirichletPosterior

__all__ = ["Beta", "BetaPosterior"]


class BetaPosterior:
    """θ ~ Beta(a, b), given successes and failures. The stopping rule makes no difference."""

    def __init__(
        self, successes: float, failures: float, prior: tuple[float, float] = (1, 1), fair: float = 0.5
    ) -> None:
        self._both = DirichletPosterior((successes, failures), prior, (fair, 1 - fair))
        self.margins = {"theta": self._both.margins["theta[1]"]}
        self.log_marginal = self._both.log_marginal
        self.log_bf10 = self._both.log_bf10

    def draw(self, rng: np.random.Generator, size: int) -> dict[str, np.ndarray]:
        return {"theta": self._both.draw(rng, size)["theta"][:, 0]}
