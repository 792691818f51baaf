"""How many digits draws were printed with. A printed value stands for a whole cell of real ones."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]

MOST_DIGITS = 12  # past these, samplers differ from us in their arithmetic, not in their answers
_FLOAT32_DIGITS = 6
_POWERS = 10.0 ** np.arange(-290, 309)


@dataclass(frozen=True)
class Rounding:
    digits: int = MOST_DIGITS
    """Significant digits."""
    smallest_step: float = 0.0
    """0.001 for a file with three decimals."""

    @classmethod
    def of(cls, values: Floats) -> "Rounding":
        """The coarsest rounding that leaves the values as they are."""
        rows = values.reshape(-1, values.shape[-1])
        sample = rows[:: max(1, rows.size // 4000)].ravel()
        sample = sample[np.isfinite(sample)]

        def keeps(rounding: Rounding) -> bool:
            return np.allclose(rounding.rounded(sample), sample, rtol=1e-13, atol=0)

        with np.errstate(over="ignore"):
            single = np.array_equal(sample.astype(np.float32), sample)
        most = _FLOAT32_DIGITS if single else MOST_DIGITS
        digits = next((digits for digits in range(1, most) if keeps(cls(digits))), most)
        steps = (10.0**-decimals for decimals in range(MOST_DIGITS))
        return cls(digits, next((step for step in steps if keeps(cls(MOST_DIGITS, step))), 0.0))

    def step(self, values: Floats) -> Floats:
        exponent = np.floor(np.log10(np.clip(np.nan_to_num(np.abs(values)), 1e-300, 1e300))).astype(int)
        return np.maximum(_POWERS.take(exponent + 291 - self.digits, mode="clip"), self.smallest_step)

    def rounded(self, values: Floats) -> Floats:
        step = self.step(values)
        return np.rint(values / step) * step

    def cell(self, values: Floats) -> tuple[Floats, Floats]:
        """The ends of the range that prints as each value."""
        centre = self.rounded(values)
        # At a power of ten, the step on the side of zero is the smaller one.
        nudge = np.abs(centre) * 1e-14
        return centre - self.step(centre - nudge) / 2, centre + self.step(centre + nudge) / 2

    def blurs(self, values: Floats) -> bool:
        """Whether rounding would move these values by a fair part of their spread."""
        values = values.ravel()[:2000]
        low, high = np.quantile(values, [0.05, 0.95])
        return bool(np.mean(np.abs(self.rounded(values) - values)) > (high - low) / 30 > 0)
