"""The right models of the programs in `stan/bugs`, written again in NumPy."""

from collections.abc import Callable
from typing import Any

import numpy as np

type Simulation = tuple[dict[str, Any], dict[str, Any]]


def hierarchical(rng: np.random.Generator, rows: int = 300, groups: int = 15) -> Simulation:
    beta, tau, sigma = rng.normal(size=2), np.abs(rng.normal(size=2)), rng.gamma(4, 1 / 4)
    correlation = 2 * rng.beta(2, 2) - 1  # LKJ(2) in two dimensions
    factor = np.array([[1, 0], [correlation, np.sqrt(1 - correlation**2)]])
    z, group, x = rng.normal(size=(2, groups)), np.arange(rows) % groups, rng.normal(size=rows)
    intercepts, slopes = beta[:, None] + tau[:, None] * (factor @ z)
    y = rng.normal(intercepts[group] + slopes[group] * x, sigma)
    parameters = {"beta": beta, "tau": tau, "L": factor, "z": z, "log_sigma": np.log(sigma)}
    return parameters, {"N": rows, "J": groups, "group": group + 1, "x": x, "y": y}


def mixture(rng: np.random.Generator, rows: int = 60) -> Simulation:
    mu, sigma, weight = np.sort(rng.normal(0, 3, 2)), rng.lognormal(0, 0.3), rng.beta(3, 3)
    y = rng.normal(np.where(rng.random(rows) < weight, *mu), sigma)
    return {"mu": mu, "sigma": sigma, "weight": weight}, {"N": rows, "y": y}


def ordinal(rng: np.random.Generator, rows: int = 60, levels: int = 4) -> Simulation:
    beta, cuts, x = rng.normal(), np.sort(rng.normal(0, 1.5, levels - 1)), rng.normal(size=rows)
    y = 1 + np.searchsorted(cuts, beta * x + rng.logistic(size=rows))
    return {"beta": beta, "cuts": cuts}, {"N": rows, "K": levels, "x": x, "y": y}


def counts(rng: np.random.Generator, rows: int = 60, cap: int = 4) -> Simulation:
    rate, exposure, y = rng.gamma(8, 1 / 4), rng.uniform(0.5, 2.5, rows), np.zeros(rows, dtype=int)
    while (unseen := y == 0).any():
        y[unseen] = rng.poisson(rate * exposure[unseen])
    return {"rate": rate}, {"N": rows, "cap": cap, "exposure": exposure, "y": np.minimum(y, cap)}


def series(rng: np.random.Generator, rows: int = 20) -> Simulation:
    mu, rho, sigma = rng.normal(), 2 * rng.beta(6, 1.5) - 1, rng.lognormal(0, 0.3)
    y = [rng.normal(mu, sigma / np.sqrt(1 - rho**2))]
    for shock in rng.normal(0, sigma, rows - 1):
        y.append(mu + rho * (y[-1] - mu) + shock)
    return {"mu": mu, "rho": rho, "sigma": sigma}, {"N": rows, "y": np.array(y)}


SIMULATORS: dict[str, Callable[[np.random.Generator], Simulation]] = {
    simulator.__name__: simulator for simulator in (hierarchical, mixture, ordinal, counts, series)
}
