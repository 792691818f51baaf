"""How many digits a column was printed with. A printed value stands for a whole cell of real ones."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]

MOST_DIGITS = 12  # past these, samplers differ from us in their arithmetic, not in their answers
_MOST_DECIMALS = 300
_FLOAT32_DIGITS, _FLOAT32_DECIMALS = 6, 37  # below that it loses digits, and then underflows to 0
_POWERS_OF_TEN = np.array([float(f"1e{power}") for power in range(-_MOST_DECIMALS, _MOST_DECIMALS + 1)])
_FEWEST_VALUES, _VALUES_TRIED = 3, 100


@dataclass(frozen=True)
class Rounding:
    digits: int = MOST_DIGITS
    """Significant digits."""
    decimals: int = _MOST_DECIMALS
    constant: float | None = None
    """The one right value, if there is only one. What differs from it by a slip of arithmetic becomes it."""

    @classmethod
    def of(cls, values: Floats) -> "Rounding":
        """The coarsest rounding that leaves the values as they are. A few alone, such as zeros, show none."""
        sizes = np.unique(np.abs(values[np.isfinite(values)]))
        if len(sizes) < _FEWEST_VALUES:
            return cls()
        sample = sizes[np.linspace(0, len(sizes) - 1, min(len(sizes), _VALUES_TRIED)).astype(int)]

        def fewest(steps: Floats) -> int:
            keeps = (np.abs(np.rint(sample * steps) / steps - sample) <= 1e-13 * sample).all(axis=1)
            return int(keeps.argmax()) if keeps.any() else _MOST_DECIMALS

        tried = np.arange(MOST_DIGITS)[:, None]
        digits = 1 + fewest(_steps_a_unit(sample, 1 + tried, _MOST_DECIMALS))
        decimals = fewest(_steps_a_unit(sample, MOST_DIGITS, tried))
        return cls(digits, decimals).coarser(cls._of_floats(sample))

    @classmethod
    def shared(cls, values: Floats, exact: Floats, *, printed: bool) -> "Rounding":
        """For a sampler's values and the reference's `exact` ones, which may have been `printed` too."""
        with np.errstate(invalid="ignore"):
            if not np.any(exact % 1) and (
                np.ptp(exact) > 0 or not printed
            ):  # whole numbers are meant exactly
                return cls()
            held = cls._of_floats(exact)
            if printed and np.ptp(exact) <= 10.0**-held.digits * np.abs(exact).max() < np.inf:
                return cls(constant=float(held.rounded(np.asarray(np.median(exact)))))
        return cls.of(values).coarser(cls.of(exact) if printed else cls())

    @classmethod
    def _of_floats(cls, values: Floats) -> "Rounding":
        with np.errstate(over="ignore"):
            single = np.array_equal(values.astype(np.float32), values)
        return cls(_FLOAT32_DIGITS, _FLOAT32_DECIMALS) if single else cls()

    def coarser(self, other: "Rounding") -> "Rounding":
        return Rounding(min(self.digits, other.digits), min(self.decimals, other.decimals))

    def step(self, values: Floats) -> Floats:
        return 1 / _steps_a_unit(values, self.digits, self.decimals)

    def rounded(self, values: Floats) -> Floats:
        if self.constant is not None:
            values = np.where(np.isclose(values, self.constant, rtol=1e-5, atol=1e-14), self.constant, values)
        # Dividing by an exact power of ten gives one float for 1, whichever side it was rounded from.
        steps = _steps_a_unit(values, self.digits, self.decimals)
        return np.rint(values * steps) / steps + 0.0  # and one zero, not two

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
        return self.constant is None and bool(
            np.mean(np.abs(self.rounded(values) - values)) > (high - low) / 30 > 0
        )


def _steps_a_unit(values: Floats, digits: int | np.ndarray, decimals: int | np.ndarray) -> Floats:
    exponent = np.floor(np.log10(np.fmin(np.abs(values) + 1e-320, 1e300))).astype(int)
    return _POWERS_OF_TEN[np.minimum(digits - 1 - exponent, decimals) + _MOST_DECIMALS]
