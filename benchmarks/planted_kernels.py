"""Right kernels, and the same kernels with a bug planted in each. The benchmarks and the tests share them."""

from functools import partial

import numpy as np

from pyanalysis.core.seeds import stream
from pyanalysis.core.verdicts import BUDGET
from pyanalysis.targets.catalogue import targets
from pyanalysis.validation.battery.kernels.check import CHAINS, STEPS, check_kernel


def squared(rows):
    return np.einsum("ni,ni->n", rows, rows)


def accepted(rng, log_ratio, new, old):
    return np.where((np.log(rng.random(len(old))) < log_ratio)[:, None], new, old)


def random_walk(target, rng, points, bug=None, size=2.4):
    step = size * target.scale / np.sqrt(target.dimension)
    new = points + step * rng.standard_normal(points.shape)
    log_ratio = target.log_density(new) - target.log_density(points)
    ends = accepted(rng, log_ratio * (0.95 if bug == "power" else 1), new, points)
    if bug == "retry":
        return np.where((ends == points).all(axis=1)[:, None], random_walk(target, rng, points), ends)
    return ends


def langevin(target, rng, points, bug=None, size=1.0):
    step = size * target.scale / target.dimension ** (1 / 6)
    noise, pull = rng.standard_normal(points.shape), step * target.gradient(points) / 2
    new = points + step * (pull + noise)
    if bug == "unadjusted":
        return new
    hastings = (squared(noise) - squared(noise + pull + step * target.gradient(new) / 2)) / 2
    log_ratio = target.log_density(new) - target.log_density(points) + (0 if bug == "hastings" else hastings)
    return accepted(rng, log_ratio, new, points)


def hmc(target, rng, points, bug=None, size=0.3, leaps=8):
    mass = target.scale**-2
    step = size * rng.uniform(0.5, 1.5, (len(points), 1))
    momentum = rng.standard_normal(points.shape) * (mass if bug == "variance" else np.sqrt(mass))
    new, gradient = points, target.gradient(points)
    if bug == "adaptive":
        step = step * (0.5 + squared(gradient * target.scale)[:, None] / (2 * target.dimension)) ** -0.5
    to_speed = np.sqrt(mass) if bug == "inverted" else target.scale
    before = target.log_density(points) - squared(momentum * to_speed) / 2
    first, second = (step, 0) if bug == "one-sided" else (step / 2, step / 2)
    for _ in range(leaps):
        momentum += first * gradient
        new = new + step * momentum / mass
        gradient = target.gradient(new)
        momentum += second * gradient
    if bug == "unadjusted":
        return new
    return accepted(rng, target.log_density(new) - squared(momentum * to_speed) / 2 - before, new, points)


def multinomial_hmc(target, rng, points, bug=None, size=0.4, leaps=8):
    """The start takes a random place in a trajectory, whose points are chosen by their weights."""
    step = size * rng.uniform(0.5, 1.5, (len(points), 1)) * target.scale
    turn = rng.integers(leaps + 1, size=(len(points), 1))
    first_momentum, first_gradient = rng.standard_normal(points.shape), target.gradient(points)
    new, momentum, gradient, chosen = points, first_momentum, first_gradient, points
    log_total = target.log_density(points) - squared(momentum) / 2
    for leap in range(leaps):
        turns = turn == leap
        new, gradient = np.where(turns, points, new), np.where(turns, first_gradient, gradient)
        momentum = np.where(turns, -first_momentum, momentum) + step / 2 * gradient
        new = new + step * momentum
        gradient = target.gradient(new)
        momentum += step / 2 * gradient
        log_weight = np.fmax(target.log_density(new) - squared(momentum) / 2, -np.inf)
        log_earlier, log_total = log_total, np.logaddexp(log_total, log_weight)
        # Favouring the newcomer is right between the halves of a doubled tree, and wrong point by point.
        chosen = accepted(rng, log_weight - (log_earlier if bug == "favoured" else log_total), new, chosen)
    return chosen


def drifting_walk(target, rng, points):
    """Right, and not reversible: it sweeps three coordinates in a fixed order."""
    for coordinate in range(min(3, target.dimension)):
        new = points.copy()
        new[:, coordinate] += 2.4 * target.scale[coordinate] * rng.standard_normal(len(points))
        points = accepted(rng, target.log_density(new) - target.log_density(points), new, points)
    return points


def rare_jumps(target, rng, points):
    """Right, and very slow: once in 1,000 steps, it takes a fresh exact draw."""
    jumps = rng.random(len(points)) < 0.001
    points[jumps] = target.draw(rng, jumps.sum())
    return points


def sharing_walk(target, rng, points, shared):
    """Each row alone is right, but they all use one `uniform`, one `proposal` or one `size`."""
    rows = {part: 1 if part == shared else len(points) for part in ("uniform", "proposal", "size")}
    size = rng.uniform(0.5, 2, (rows["size"], 1)) * target.scale
    new = points + size * rng.standard_normal((rows["proposal"], target.dimension))
    log_ratio = target.log_density(new) - target.log_density(points)
    return np.where((np.log(rng.random(rows["uniform"])) < log_ratio)[:, None], new, points)


BUGS = {
    "No Metropolis step": (hmc, "unadjusted"),
    "A leapfrog that is not reversible": (hmc, "one-sided"),
    "The mass matrix inverted in the energy": (hmc, "inverted"),
    "The mass taken for the momentum's sd": (hmc, "variance"),
    "A step size that adapts to the point": (hmc, "adaptive"),
    "A biased choice along the trajectory": (multinomial_hmc, "favoured"),
    "No Hastings term": (langevin, "hastings"),
    "Unadjusted Langevin": (langevin, "unadjusted"),
    "The acceptance ratio to the power 0.95": (random_walk, "power"),
    "A second try after a rejection": (random_walk, "retry"),
}
WRONG = {name: partial(kernel, bug=bug) for name, (kernel, bug) in BUGS.items()}
RIGHT = {
    "Random walk": random_walk,
    "Random walk, steps 100 times too short": partial(random_walk, size=0.024),
    "Random walk, steps 10 times too long": partial(random_walk, size=24),
    "Rare exact jumps": rare_jumps,
    "A fixed sweep, not reversible": drifting_walk,
    "MALA": langevin,
    "HMC": hmc,
    "Multinomial HMC": multinomial_hmc,
}


def is_caught(kernel, seed, chains=CHAINS):
    """`battery`'s own verdict, sooner: this stops at the first target that fails the kernel."""
    places = sorted(enumerate(targets().values()), key=lambda pair: pair[1].dimension)
    budget = BUDGET / len(places)
    return any(check_kernel(kernel, it, stream(seed, i), budget, chains, STEPS).findings for i, it in places)
