"""What faulty samplers do to draws. Each function changes correct values of θ, as (chain, draw, face)."""

from collections.abc import Callable

import numpy as np

from pyanalysis.draws.rounding import Floats
from pyanalysis.reference.margin import Margin

type Tampering = Callable[[Floats, list[Margin], np.random.Generator], Floats]


def scaled(factor: float) -> Tampering:
    def change(theta: Floats, margins: list[Margin], rng: np.random.Generator) -> Floats:
        means = np.array([margin.mean() for margin in margins])
        return means + factor * (theta - means)

    return change


def shifted(sds: float) -> Tampering:
    """The last face gains what the first loses."""

    def change(theta: Floats, margins: list[Margin], rng: np.random.Generator) -> Floats:
        step = np.zeros(len(margins))
        step[[0, -1]] = -1, 1
        return theta + sds * margins[-1].std() * step

    return change


def clipped_tails(theta: Floats, margins: list[Margin], rng: np.random.Generator) -> Floats:
    """The sampler never enters any margin's outer 1%, on either side: it stays where it was."""
    low, high = np.array([margin.central_interval(0.98) for margin in margins]).T
    inside = ((low < theta) & (theta < high)).all(axis=2)
    latest = np.maximum.accumulate(
        np.where(inside, np.arange(theta.shape[1]), inside.argmax(axis=1)[:, None]), axis=1
    )
    return np.take_along_axis(theta, latest[:, :, None], axis=1)


def stuck_chain(theta: Floats, margins: list[Margin], rng: np.random.Generator) -> Floats:
    return np.concatenate([theta[:-1], np.broadcast_to(theta[-1:, :1], theta[-1:].shape)])


def copied_chains(theta: Floats, margins: list[Margin], rng: np.random.Generator) -> Floats:
    return np.broadcast_to(theta[:1], theta.shape)


def correlation_lost(theta: Floats, margins: list[Margin], rng: np.random.Generator) -> Floats:
    """Each face keeps its own draws, in an order of its own."""
    return rng.permuted(theta, axis=1)


def warm_up_left_in(theta: Floats, margins: list[Margin], rng: np.random.Generator) -> Floats:
    """Each chain starts at a random die, and halves its distance from the posterior at each step."""
    start = rng.dirichlet(np.ones(len(margins)), (len(theta), 1))
    return theta + (start - theta) * 0.5 ** np.arange(theta.shape[1])[:, None]


def one_nan(theta: Floats, margins: list[Margin], rng: np.random.Generator) -> Floats:
    spoilt = theta.copy()
    spoilt[tuple(rng.integers(theta.shape))] = np.nan
    return spoilt
