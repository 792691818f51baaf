"""All that the checks know of a model."""

from collections.abc import Mapping
from typing import Any, ClassVar, Protocol

import numpy as np

from pyanalysis.counts import Reading, Source
from pyanalysis.models.declarations import Declarations
from pyanalysis.reference.margin import Posterior

type Parameters = Mapping[str, Any]
"""Values by Stan's variable names."""


class Model[Data](Protocol):
    """Subclass this as a frozen dataclass whose fields are the model's options, as users type them."""

    name: ClassVar[str]

    def read(self, source: Source) -> Reading[Data]:
        """The data sets in DATA. Any further keywords, such as `column`, become options too."""

    def stan_data(self, data: Data) -> dict[str, Any]:
        """The data block of our Stan program."""

    def data_for(self, declared: Declarations, data: Data) -> dict[str, Any]:
        """As much of a user's data block as we can fill in. By default, what has our names."""
        return self.stan_data(data)

    def posterior(self, data: Data) -> Posterior:
        """The exact answer."""

    def before_data(self, data: Data) -> Posterior:
        """The prior, for data of this shape."""

    def fair_parameters(self, data: Data) -> Parameters:
        """The point that the Bayes factor tests."""

    def log_likelihood(self, data: Data, parameters: Parameters) -> np.ndarray:
        """With the constants that our Stan program keeps. Leading axes of the parameters broadcast."""

    def simulate(
        self, rng: np.random.Generator, *, size: int, sides: int | None = None, fair: bool = False
    ) -> tuple[Parameters, Data]:
        """Parameters from the prior (the fair ones, if `fair`), and `size` observations given them."""
