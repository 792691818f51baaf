"""Calibrate the non-centred eight schools in PyMC. The model simulates its own parameters and data."""

import numpy as np
import pymc as pm

import pyanalysis

with pm.Model() as model:
    mu = pm.Normal("mu", 0, 5)
    tau = pm.HalfNormal("tau", 5)
    theta = pm.Deterministic("theta", mu + tau * pm.Normal("z", shape=8))
    sigma = np.array([15, 10, 16, 11, 9, 11, 10, 18])
    pm.Normal("y", theta, sigma, observed=[28, 8, -3, 7, -1, 1, 18, 12])

if __name__ == "__main__":
    print(pyanalysis.sbc(model))
