"""Random streams named by their place in the work, so that order and jobs cannot change them."""

from numpy.random import SeedSequence


def stream(seed: int | SeedSequence, *place: int) -> SeedSequence:
    if isinstance(seed, SeedSequence):
        return SeedSequence(seed.entropy, spawn_key=(*seed.spawn_key, *place))
    return SeedSequence(seed, spawn_key=place)


def integer_seed(seed: SeedSequence) -> int:
    """31 bits of a stream, for a library that takes only a number."""
    return int(seed.generate_state(1)[0] >> 1)
