"""The integral of a Stan program's density, on the program's own density."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from pyanalysis.backends.stan.density import dropped_constant, log_density
from pyanalysis.backends.stan.points import declared_name, of_variables, read_columns, spread_out
from pyanalysis.backends.stan.sampling import ALL_DIGITS, Target, chain_ids
from pyanalysis.backends.stan.steps import States
from pyanalysis.core.errors import InputError
from pyanalysis.core.seeds import stream
from pyanalysis.draws import Draws
from pyanalysis.draws.rounding import Floats
from pyanalysis.stats.diagnostics import HIGHEST_PARETO_K, HIGHEST_RHAT, MOST_DIVERGENT, split_rhat
from pyanalysis.validation.chains import CHAINS, FIRST_LENGTH
from pyanalysis.validation.evidence.bridge import Estimate, log_integral

WANTED_ERROR = 0.008
LARGEST_ERROR = 0.1
MOST_NUMBERS = 1_200_000
LONGEST_CHAIN = 25_000
WORTH_A_SECOND_RUN = 4 * FIRST_LENGTH  # halves the error
POINTS_FOR_THE_CONSTANT = 12


@dataclass(frozen=True)
class Integral:
    estimate: Estimate
    draws: Draws
    coordinates: Draws
    """The same draws, on the unconstrained scale."""

    @property
    def doubts(self) -> list[str]:
        """Signs of an error that the standard error cannot count."""
        draws, estimate, names = self.draws, self.estimate, (*self.coordinates.names, "the density")
        series = np.concatenate([self.coordinates.values.transpose(2, 0, 1), draws.column("lp__")[None]])
        rhat = np.nan_to_num(split_rhat(series), nan=1)
        doubts = {
            f"the chains disagree on {names[rhat.argmax()]} (R-hat {rhat.max():.2f})": rhat.max()
            > HIGHEST_RHAT,
            f"{draws.divergences:,} draws diverged": draws.divergences > MOST_DIVERGENT * draws.size,
            "the standard error is too large to be exact itself": not estimate.standard_error
            <= LARGEST_ERROR,
            f"a few draws carry the estimate (Pareto k {estimate.pareto_k:.2f})": estimate.pareto_k
            > HIGHEST_PARETO_K,
        }
        return [doubt for doubt, holds in doubts.items() if holds]


def integrated(
    target: Target, seed: np.random.SeedSequence, standing_in: Collection[str] = (), length: int | None = None
) -> Integral:
    """With all its constants. Unless its `length` is set, a short run shows whether a longer one is needed.

    Variables that are `standing_in` have a stand-in's prior alone, and count as integrated out.
    """
    if not target.executable.variables["parameters"]:
        raise InputError(f"{target.executable.program.name} has no parameters to integrate over.")

    def attempt(number: int, length: int) -> Integral:
        draws, coordinates = _sampled(target, stream(seed, number), length)
        estimate = _bridged(target, coordinates, draws.column("lp__"), stream(seed, number + 1), standing_in)
        return Integral(estimate, draws, coordinates)

    found = attempt(0, length or FIRST_LENGTH)
    error = found.estimate.standard_error
    affordable = min(LONGEST_CHAIN, MOST_NUMBERS / (CHAINS * len(found.coordinates.names)))
    is_stuck = (
        np.nanmax(split_rhat(found.coordinates.values.transpose(2, 0, 1)), initial=1) > 2 * HIGHEST_RHAT
    )
    if error > WANTED_ERROR and affordable >= WORTH_A_SECOND_RUN and not (is_stuck or length):
        found = attempt(2, math.ceil(min(1.3 * FIRST_LENGTH * (error / WANTED_ERROR) ** 2, affordable)))
    return _with_constant(target, found)


def integrated_from(
    target: Target, draws: Draws, coordinates: Draws, seed: np.random.SeedSequence
) -> Integral:
    """From a user's draws, whose printed `lp__` has too few digits to use but enough to check."""
    heights = _density(target, coordinates.values.reshape(draws.size, -1)).reshape(draws.chains, -1)
    if not np.allclose(heights, draws.column("lp__"), rtol=1e-5, atol=0.01):
        raise InputError(
            "The fit does not match this program and these data, or it was saved with too few digits."
        )
    estimate = _bridged(target, coordinates, heights, stream(seed, 1), ())
    # With its few digits, a simplex of the user's might not sum to 1.
    exact = target.chain(chain_ids(stream(seed, 4), 1)[0], POINTS_FOR_THE_CONSTANT, digits=ALL_DIGITS)
    constant = dropped_constant(target, exact)
    return Integral(replace(estimate, value=estimate.value + constant), draws, coordinates)


def _with_constant(target: Target, found: Integral) -> Integral:
    parameters = of_variables(found.draws, target.executable.variables["parameters"])
    constant = dropped_constant(target, spread_out(parameters, POINTS_FOR_THE_CONSTANT))
    return replace(found, estimate=replace(found.estimate, value=found.estimate.value + constant))


def _sampled(target: Target, seed: np.random.SeedSequence, length: int) -> tuple[Draws, Draws]:
    kept = {*target.executable.variables["parameters"], "lp__", "divergent__"} if target.gates.quiet else None

    def chain(chain_id: int) -> tuple[Draws, Draws]:
        with target.workspace() as folder:
            states = folder / "states.csv"
            target.run_chain(folder, chain_id, length, f"sig_figs={ALL_DIGITS}", f"diagnostic_file={states}")
            return read_columns(folder / "output.csv", kept, length), States.of(
                target.read(states)
            ).coordinates

    draws, coordinates = zip(*target.runner.map(chain, chain_ids(seed, CHAINS)), strict=True)
    return Draws.join(draws), Draws.join(coordinates)


def _bridged(
    target: Target,
    coordinates: Draws,
    heights: Floats,
    seed: np.random.SeedSequence,
    standing_in: Collection[str],
) -> Estimate:
    is_free = np.array([declared_name(name) not in standing_in for name in coordinates.names], dtype=bool)
    points, anchor = coordinates.values, coordinates.values[0, 0]

    def stand_ins(values: Floats) -> Floats:
        return -0.5 * (values[..., ~is_free] ** 2).sum(axis=-1)

    def density(free: Floats) -> Floats:
        whole = np.tile(anchor, (len(free), 1))
        whole[:, is_free] = free
        return _density(target, whole) - stand_ins(anchor)

    heights = heights - stand_ins(points)
    if not is_free.any():
        return Estimate(float(np.median(heights)), float(heights.std()))
    return log_integral(points[:, :, is_free], heights, density, np.random.default_rng(seed))


def _density(target: Target, points: Floats) -> Floats:
    parts = np.array_split(points, target.runner.jobs)
    return np.concatenate(target.runner.map(partial(log_density, target), parts))
