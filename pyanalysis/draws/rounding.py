"""How many digits draws were printed with. A printed value stands for a whole cell of real ones."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]

MOST_DIGITS = 12  # past these, samplers differ from us in their arithmetic, not in their answers
_FLOAT32_DIGITS = 6
_MOST_DECIMALS = 300
_POWERS_OF_TEN = np.array([float(f"1e{power}") for power in range(-_MOST_DECIMALS, _MOST_DECIMALS + 1)])


@dataclass(frozen=True)
class Rounding:
    digits: int = MOST_DIGITS
    """Significant digits."""
    decimals: int = _MOST_DECIMALS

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
        fixed = (decimals for decimals in range(MOST_DIGITS) if keeps(cls(MOST_DIGITS, decimals)))
        return cls(digits, next(fixed, _MOST_DECIMALS))

    def step(self, values: Floats) -> Floats:
        return 1 / self._steps_a_unit(values)

    def rounded(self, values: Floats) -> Floats:
        # Dividing by an exact power of ten gives one float for 1, whichever side it was rounded from.
        steps = self._steps_a_unit(values)
        return np.rint(values * steps) / steps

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

    def _steps_a_unit(self, values: Floats) -> Floats:
        exponent = np.floor(np.log10(np.fmin(np.abs(values) + 1e-320, 1e300))).astype(int)
        decimals = np.minimum(self.digits - 1 - exponent, self.decimals)
        return _POWERS_OF_TEN[decimals + _MOST_DECIMALS]
