"""Beta priors for a rate: by name, by strength around the fair rate, or as two shapes."""

from dataclasses import dataclass

from pyanalysis.core.errors import InputError
from pyanalysis.core.options import Number, Numbers, positives
from pyanalysis.reference.beta import Beta

NAMED = {"laplace": (1.0, 1.0), "jeffreys": (0.5, 0.5)}
SMALLEST_SHAPE, LARGEST_SHAPE = 0.01, 1e12


@dataclass(frozen=True)
class Prior:
    name: str
    beta: Beta


def strength_prior(strength: float, rate: float) -> Beta:
    """The Beta distribution whose mean is `rate` and whose smaller shape is `strength`."""
    total = strength / min(rate, 1 - rate)
    return Beta(total * rate, total * (1 - rate))


def chosen_prior(prior: Numbers | None, strength: Number | None, rate: float) -> Prior | None:
    """The prior that the options ask for, or None if they ask for none."""
    if prior is not None and strength is not None:
        raise InputError("--prior and --strength each set the prior: give one of them.")
    if strength is not None:
        (size,) = _shapes(strength, 1, "--strength must be a number")
        return Prior(f"strength {size:g}", strength_prior(size, rate))
    if prior is None:
        return None
    if isinstance(prior, str) and prior.lower() in NAMED:
        return Prior(prior.capitalize(), Beta(*NAMED[prior.lower()]))
    return Prior("given", Beta(*_shapes(prior, 2, "--prior must be laplace, jeffreys or A,B, two numbers")))


def _shapes(given: Numbers, how_many: int, demand: str) -> tuple[float, ...]:
    try:
        shapes = positives(given, "A shape")
    except InputError:
        shapes = ()
    if len(shapes) != how_many or not all(SMALLEST_SHAPE <= shape <= LARGEST_SHAPE for shape in shapes):
        raise InputError(f"{demand} from {SMALLEST_SHAPE} to {LARGEST_SHAPE:.0e}, not {given!r}.")
    return shapes
