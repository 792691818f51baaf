"""emcee's stretch move: as a `kernel`, whose rows are its walkers, and as a `sampler`."""

import emcee
import numpy as np


def run(target, rng, start, steps, **options):
    ensemble = emcee.EnsembleSampler(len(start), target.dimension, target.log_density, vectorize=True)
    seeded = np.random.RandomState(rng.integers(2**32)).get_state()
    ensemble.run_mcmc(emcee.State(start, random_state=seeded), steps, **options)
    return ensemble


def kernel(target, rng, points):
    return run(target, rng, points, 1).get_chain()[0]


def sampler(target, rng, size, warmup=100, thin=10):
    walkers = max(32, 4 * target.dimension)
    start = rng.uniform(-2, 2, (walkers, target.dimension))
    ensemble = run(target, rng, start, warmup + size // walkers + 1, thin_by=thin)
    return ensemble.get_chain(flat=True)[-size:]
