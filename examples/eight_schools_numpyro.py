"""Calibrate the non-centred eight schools in NumPyro. The model simulates its own parameters and data."""

import numpy as np
import numpyro
import numpyro.distributions as dist

import pyanalysis

DATA = {"sigma": np.array([15.0, 10, 16, 11, 9, 11, 10, 18]), "y": np.array([28.0, 8, -3, 7, -1, 1, 18, 12])}


def eight_schools(sigma, y=None):
    mu = numpyro.sample("mu", dist.Normal(0, 5))
    tau = numpyro.sample("tau", dist.HalfNormal(5))
    with numpyro.plate("school", len(sigma)):
        theta = numpyro.deterministic("theta", mu + tau * numpyro.sample("z", dist.Normal()))
        numpyro.sample("y", dist.Normal(theta, sigma), obs=y)


if __name__ == "__main__":
    print(pyanalysis.sbc(numpyro=eight_schools, data=DATA))
