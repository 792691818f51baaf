"""Does the whole run get there? The posterior check on one target, and what the draws cost."""

import time
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.stats import rankdata

from pyanalysis.core.options import Number
from pyanalysis.core.users_code import users_code
from pyanalysis.core.verdicts import Verdict
from pyanalysis.stats.diagnostics import effective_size
from pyanalysis.stats.mixing import echo_time
from pyanalysis.targets.density import Target
from pyanalysis.validation.battery.returned import as_points
from pyanalysis.validation.posterior import PosteriorCheck, Reference, check_posterior
from pyanalysis.validation.posterior.judging.judge import LEAST_ESS, findings
from pyanalysis.validation.posterior.judging.schedule import chosen_size
from pyanalysis.validation.posterior.samplers import as_sampler

type Sampler = Callable[[Target, np.random.Generator, int], Any]

RESOLUTION = 0.1
MIXES, MIXES_FREELY = 0.025, 0.25
"""Effective draws for each draw. Chains that mix freely are not being held back by a trap."""


@dataclass(frozen=True, eq=False)
class RunCheck:
    posterior: PosteriorCheck
    seconds: float
    """In the sampler, with its warm-up and compiling."""
    gradients: int | None
    densities: int | None
    """Both are None where the target could not count them."""
    mixes_freely: bool

    @property
    def outcome(self) -> str:
        undecided = "in doubt" if self.mixes_freely else "could not mix here"
        return {"pass": "right", "fail": "wrong", "inconclusive": undecided}[self.verdict]

    @property
    def verdict(self) -> Verdict:
        return self.posterior.verdict

    @property
    def findings(self) -> tuple[str, ...]:
        return self.posterior.findings

    @property
    def doubts(self) -> tuple[str, ...]:
        return self.posterior.doubts

    def ess_per(self, cost: float | None) -> float:
        return self.posterior.ess / cost if cost else np.nan

    def to_dict(self) -> dict[str, Any]:
        costs = {"seconds": self.seconds, "gradients": self.gradients, "densities": self.densities}
        units = zip(("second", "gradient", "density"), costs.values(), strict=True)
        rates = {f"ess_per_{unit}": self.ess_per(cost) for unit, cost in units}
        return self.posterior.to_dict() | {"outcome": self.outcome} | costs | rates


def chosen_resolution(resolution: Number | None) -> float:
    return chosen_size(resolution, "--resolution") or RESOLUTION


def check_runs(
    sampler: Sampler,
    target: Target,
    seed: np.random.SeedSequence,
    budget: float,
    resolution: float,
) -> RunCheck:
    seconds, counts = 0.0, Counter[str]()

    def run(rng: np.random.Generator, size: int) -> dict[str, Any]:
        nonlocal seconds
        before, started = target.counts.copy(), time.perf_counter()
        with users_code(f"On {target.name}, the sampler"), np.errstate(all="ignore"):
            given = sampler(target, rng, size)
        named = dict(given) if isinstance(given, Mapping) and "x" in given else {"x": given}
        named["x"] = as_points(named["x"], size, target, "sampler")  # JAX may still be working until here
        seconds += time.perf_counter() - started
        counts.update(target.counts - before)
        return named

    reference = Reference.of_target(target)
    source = as_sampler(run, reference.parameters, {})
    posterior = check_posterior(source, reference, seed, resolution=resolution, budget=budget)
    is_seen = not counts["traced"] and (counts["gradients"] or counts["densities"])
    gradients = counts["reported"] or (counts["gradients"] if is_seen else None)
    densities, mixing = counts["densities"] if is_seen else None, _mixing(posterior)
    return RunCheck(_blamed(posterior, target, mixing), seconds, gradients, densities, mixing >= MIXES_FREELY)


def _mixing(posterior: PosteriorCheck) -> float:
    """From the first draws' own ranks, so that draws far from the truth can still show that they mix."""
    if posterior.preview is None or posterior.diverges:
        return 0
    draws = posterior.preview.select(posterior.preview.parameter_names)
    ranks = rankdata(draws.values.reshape(draws.size, -1), axis=0).T.reshape(-1, draws.chains, draws.length)
    if not np.ptp(ranks, axis=(1, 2)).all():
        return 0
    echoes = echo_time(ranks.reshape(len(ranks), -1))  # walkers that take turns look independent to an ESS
    return float(min(effective_size(ranks).min() / draws.size, 1 / echoes.max()))


def _blamed(posterior: PosteriorCheck, target: Target, mixing: float) -> PosteriorCheck:
    """A right sampler that cannot reach a region gives wrong draws too. Only one that mixes is `wrong`."""
    if not posterior.findings or list(posterior.findings) != findings(posterior):  # NaN needs no mixing
        return posterior
    is_settled = not posterior.doubts and posterior.ess >= LEAST_ESS
    if mixing >= MIXES_FREELY or (not target.has_traps and (mixing >= MIXES or is_settled)):
        return posterior
    doubt = f"{posterior.findings[0]}, but the chains mix too slowly here to blame a bug"
    return replace(posterior, findings=(), doubts=(doubt, *posterior.doubts))
