"""Beta priors for a rate: by name, by strength around the fair rate, or as two shapes."""

from collections.abc import Sequence
from dataclasses import dataclass

from pyanalysis.core.errors import InputError
from pyanalysis.core.options import NAMED_PRIORS, Number, Numbers, beta_prior, number
from pyanalysis.reference.beta import Beta

SMALLEST_SHAPE, LARGEST_SHAPE = 0.01, 1e12


@dataclass(frozen=True)
class Prior:
    name: str
    beta: Beta

    @classmethod
    def of_strength(cls, strength: float, rate: float) -> "Prior":
        return cls(f"strength {strength:g}", strength_prior(strength, rate))


LAPLACE = Prior("Laplace", Beta(*NAMED_PRIORS["laplace"]))


def strength_prior(strength: float, rate: float) -> Beta:
    """The Beta distribution whose mean is `rate` and whose smaller shape is `strength`."""
    total = strength / min(rate, 1 - rate)
    return Beta(total * rate, total * (1 - rate))


def chosen_prior(prior: Numbers | None, strength: Number | None, rate: float) -> Prior | None:
    """The prior that the options ask for, or None if they ask for none."""
    if prior is not None and strength is not None:
        raise InputError("--prior and --strength each set the prior: give one of them.")
    if strength is not None:
        size = number(strength, "--strength")
        _check_shapes([size], "--strength")
        return Prior.of_strength(size, rate)
    if prior is None:
        return None
    shapes = beta_prior(prior)
    _check_shapes(shapes, "Each shape of --prior")
    name = prior.strip().lower() if isinstance(prior, str) else ""
    return Prior(name.capitalize() if name in NAMED_PRIORS else "given", Beta(*shapes))


def _check_shapes(shapes: Sequence[float], what: str) -> None:
    for shape in shapes:
        if not SMALLEST_SHAPE <= shape <= LARGEST_SHAPE:
            raise InputError(f"{what} must be from {SMALLEST_SHAPE} to {LARGEST_SHAPE:.0e}, not {shape:g}.")
