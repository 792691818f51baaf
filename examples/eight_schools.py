"""Simulators for eight_schools.stan and eight_schools_centred.stan."""

import numpy as np

STANDARD_ERRORS = np.array([15, 10, 16, 11, 9, 11, 10, 18])


def non_centred(rng):
    mu, tau = rng.normal(0, 5), abs(rng.normal(0, 5))
    z = rng.normal(size=len(STANDARD_ERRORS))
    theta = mu + tau * z
    y = rng.normal(theta, STANDARD_ERRORS)
    return {"mu": mu, "tau": tau, "z": z, "theta": theta}, {"J": len(y), "y": y, "sigma": STANDARD_ERRORS}


def centred(rng):
    parameters, data = non_centred(rng)
    del parameters["z"]
    return parameters, data
