"""Simulators for switches.stan."""

import numpy as np

CORRECT = {"prior_sd": 1, "use_jacobian": 1, "use_data": 1, "crash": 0, "hang": 0, "undefined": 0}
CORRECT |= {"hold_out": 0}


def correct(rng):
    mu, log_sigma = rng.normal(), rng.normal(0, 0.7)
    offsets = rng.normal([[0, 10, 20], [30, 40, 50]])
    parameters = {"mu": mu, "log_sigma": log_sigma, "offsets": offsets, "is_positive": mu > 0, "third": 1 / 3}
    return parameters, {"N": 2, "y": rng.normal(mu, np.exp(log_sigma), 2)} | CORRECT


def wrong_prior(rng):
    parameters, data = correct(rng)
    return parameters, data | {"prior_sd": 0.4}


def dropped_jacobian(rng):
    parameters, data = correct(rng)
    return parameters, data | {"use_jacobian": 0}


def ignores_data(rng):
    parameters, data = correct(rng)
    return parameters, data | {"use_data": 0}
