"""Check a sampler written in Python. Run this file, or give it to pytest. It needs no Stan."""

import numpy as np
from scipy import stats

from pyanalysis import assert_posterior

x = np.array([2.1, 0.4, 1.7, 3.0, 1.2])  # x ~ normal(mu, 1), with the prior mu ~ normal(0, 2)
precision = 1 / 2**2 + len(x)


def metropolis(rng, size, warmup=200):
    chain = [0.0]
    for step, patience in zip(
        rng.normal(size=warmup + size), rng.exponential(size=warmup + size), strict=True
    ):
        old, new = chain[-1], chain[-1] + step
        gain = (old**2 - new**2) / 8 + ((x - old) ** 2 - (x - new) ** 2).sum() / 2
        chain.append(new if gain > -patience else old)
    return {"mu": chain[-size:]}


def test_metropolis():
    print(assert_posterior(metropolis, {"mu": stats.norm(x.sum() / precision, precision**-0.5)}, seed=1))


if __name__ == "__main__":
    test_metropolis()
