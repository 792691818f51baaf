"""Random streams named by their place in the work, so that order and jobs cannot change them."""

from numpy.random import SeedSequence


def stream(seed: int | SeedSequence, *place: int) -> SeedSequence:
    if isinstance(seed, SeedSequence):
        return SeedSequence(seed.entropy, spawn_key=(*seed.spawn_key, *place))
    return SeedSequence(seed, spawn_key=place)
