"""Hamiltonian Monte Carlo in plain NumPy: `hmc` is a kernel, and `sampler` runs it as a chain."""

import numpy as np


def hmc(target, rng, points, leaps=10):
    step = target.scale * rng.uniform(0.1, 0.5, (len(points), 1))
    momentum = rng.standard_normal(points.shape)
    before = target.log_density(points) - (momentum**2).sum(axis=1) / 2
    new = points
    momentum += step / 2 * target.gradient(new)
    for leap in range(1, leaps + 1):
        new = new + step * momentum
        momentum += (step if leap < leaps else step / 2) * target.gradient(new)
    after = target.log_density(new) - (momentum**2).sum(axis=1) / 2
    accepted = np.log(rng.random(len(points))) < after - before
    return np.where(accepted[:, None], new, points)


def sampler(target, rng, size, warmup=300):
    chain = [rng.uniform(-2, 2, (1, target.dimension))]
    for _ in range(warmup + size):
        chain.append(hmc(target, rng, chain[-1]))
    return np.concatenate(chain[-size:])
