"""Draw in batches, look at a few fixed points, and stop as soon as the answer is known."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import count

import numpy as np
from scipy.special import ndtri, stdtrit

from pyanalysis.core.errors import InputError
from pyanalysis.core.options import Number, number
from pyanalysis.core.seeds import stream
from pyanalysis.core.verdicts import BUDGET, POWER
from pyanalysis.draws import Draws
from pyanalysis.validation.chains import CHAINS, FIRST_LENGTH
from pyanalysis.validation.posterior.judging.errors import Errors
from pyanalysis.validation.posterior.judging.judge import COARSEST_RESOLUTION, LEAST_ESS, PosteriorCheck
from pyanalysis.validation.posterior.judging.quantity import QuantityCheck
from pyanalysis.validation.posterior.judging.run import Run
from pyanalysis.validation.posterior.judging.running_totals import LARGEST_BATCH
from pyanalysis.validation.posterior.scoring.reference import Reference
from pyanalysis.validation.posterior.scoring.scores import LOCATION, SHARES

type Sampler = Callable[[np.random.SeedSequence, int], Draws]
"""From a seed and a length to `CHAINS` fresh runs of that length."""

DEFAULT_RESOLUTION = 0.03
FINEST_RESOLUTION = 0.0005  # about 200 million effective draws
NEAR_ENOUGH = 1.15
"""To the resolution that stored reference draws allow. It takes about three times their ESS."""
LONGEST_CHAIN = 40_000

EARLY_LOOKS = (0, 1 / 64, 1 / 16, 1 / 8, 1 / 4, 3 / 8, 1 / 2, 3 / 4)
"""How far along a run is when it looks before the end."""
EARLY_SHARE = 0.025
"""Of the tests' budget, for each early look."""
LAST_SHARE = 1 - EARLY_SHARE * len(EARLY_LOOKS)
MOST_DRAWS, DRAWS_WHEN_HOPELESS = 100, 5
"""In multiples of what independent draws would need."""
CONFIRMING_BATCHES = (1, 2, 4, 8)
"""A suspicion is tested after so many fresh batches. All of them come to twice the draws so far."""


def check_posterior(
    sampler: Draws | Sampler,
    reference: Reference,
    seed: np.random.SeedSequence,
    *,
    resolution: float | None = None,
    tolerance: float | None = None,
    budget: float = BUDGET,
    advance: Callable[[float], None] = lambda share: None,
) -> PosteriorCheck:
    """`budget` is the chance of failing correct draws. `advance` hears shares that sum to 1."""
    run = Run(reference, stream(seed, 0), budget, tolerance or 0)
    if isinstance(sampler, Draws):
        check = run.add(sampler, most_draws=sampler.size) or run.conclude(run.look(1), resolution)
        advance(1)
        return check
    try:
        return _LiveRun(run, sampler, seed, resolution).to_the_end(advance)
    except _Settled as settled:
        return settled.check


def chosen_size(size: Number | None, option: str) -> float | None:
    """A resolution or a tolerance."""
    wanted = None if size is None else number(size, option)
    if wanted is not None and not FINEST_RESOLUTION <= wanted <= COARSEST_RESOLUTION:
        limits = f"{FINEST_RESOLUTION} to {COARSEST_RESOLUTION}"
        raise InputError(f"{option} must be from {limits}, such as 0.05 or 5%, not {size}.")
    return wanted


class _Settled(Exception):
    """One batch gave the verdict by itself."""

    def __init__(self, check: PosteriorCheck) -> None:
        self.check = check


class _LiveRun:
    def __init__(self, run: Run, sampler: Sampler, seed: np.random.SeedSequence, asked: float | None) -> None:
        self.run, self.sampler, self.asked = run, sampler, asked
        self.seeds = (stream(seed, batch) for batch in count(1))
        self.aim = asked or run.tolerance / 2 or DEFAULT_RESOLUTION
        alpha = run.budgets[run.reference.parameters[0]] * LAST_SHARE * SHARES[LOCATION]
        self.ideal = max(((ndtri(POWER) - ndtri(alpha / 2)) / self.aim) ** 2, CHAINS * FIRST_LENGTH)
        in_memory = LARGEST_BATCH // (CHAINS * len(run.reference.quantities))
        self.longest = max(FIRST_LENGTH, min(LONGEST_CHAIN, in_memory))
        self.most_draws = 9 * MOST_DRAWS * self.ideal + (1 + CONFIRMING_BATCHES[-1]) * CHAINS * self.longest

    def to_the_end(self, advance: Callable[[float], None]) -> PosteriorCheck:
        run, length, looks, done = self.run, FIRST_LENGTH, list(EARLY_LOOKS), 0.0
        try:
            while True:
                self._draw(length)
                check = run.look(LAST_SHARE)
                wanted, limit = self._plan(check)
                if check.draws >= limit:
                    return run.conclude(self._last_look(check), wanted)
                advance(max(check.draws / limit - done, 0))
                done = max(done, check.draws / limit)
                # A batch may pass several looks at once. It then spends their shares together.
                passed, looks = sum(at <= done for at in looks), [at for at in looks if at > done]
                early = run.look(passed * EARLY_SHARE).suspects if passed and check.suspects else []
                if any(it.proved for it in early) and self._confirmed(early):
                    check = run.conclude(run.look(passed * EARLY_SHARE), wanted)
                    if check.findings:
                        return check
                # The first batch's ESS is noisy, and its worst quantity overstates the need.
                missing = limit * (0.6 if length == run.running.size / CHAINS else 1.03) - run.running.size
                length = min(max(math.ceil(missing / CHAINS), FIRST_LENGTH), self.longest)
                if check.diverges:  # one long spell in a trap would spoil a proof
                    length = FIRST_LENGTH
        finally:
            advance(1 - done)

    def _draw(self, length: int) -> None:
        if check := self.run.add(self.sampler(next(self.seeds), length), most_draws=self.most_draws):
            raise _Settled(check)

    def _plan(self, check: PosteriorCheck) -> tuple[float, float]:
        """The resolution that a pass needs, and the number of draws at which to stop."""
        floor = 0 if callable(self.run.reference.draws) else check.finest_resolution
        aim = self.aim if self.asked and self.asked > floor else max(self.aim, NEAR_ENOUGH * floor)
        with np.errstate(invalid="ignore"):  # more draws shrink only the sampler's own part of the error
            factor = np.fmin((np.square(check.resolution) - floor**2) / (np.square(aim) - floor**2), 1e6)
        needed = check.draws * max(factor, LEAST_ESS / check.ess)
        limit = needed if needed <= MOST_DRAWS * self.ideal else DRAWS_WHEN_HOPELESS * self.ideal
        if check.diverges:  # it cannot pass, so it goes on only as far as a plain fault would need
            limit = min(limit, self.ideal)
        return self.asked or min(aim, COARSEST_RESOLUTION), limit

    def _last_look(self, check: PosteriorCheck) -> PosteriorCheck:
        """Fresh runs may confirm a suspicion, or clear it."""
        if not any(it.proved or not check.diverges for it in check.suspects):
            return check
        is_confirmed = self._confirmed(check.suspects)
        return self.run.look(LAST_SHARE) if is_confirmed else _unproved(self.run.look(LAST_SHARE))

    def _confirmed(self, suspects: list[QuantityCheck]) -> bool:
        """Whether fresh runs show the plainest suspicion again, by the scatter between them."""
        suspect = max(suspects, key=lambda it: (it.proved, it.excess.max()))
        statistic = suspect.worst[suspect.excess.argmax()]
        side, before, running = np.sign(suspect.statistics[statistic]), suspect.ours.totals, self.run.running
        in_each = 2 * before.size / CONFIRMING_BATCHES[-1]
        length = min(max(math.ceil(in_each / CHAINS), FIRST_LENGTH), self.longest)
        for drawn in CONFIRMING_BATCHES:
            while running.errors[suspect.name].totals.size < before.size + drawn * in_each or not (
                running.errors[suspect.name].totals.batches >= before.batches + drawn
            ):
                self._draw(length)
            fresh = Errors.of(running.errors[suspect.name].totals.since(before), BUDGET).between_runs()
            again = replace(suspect, ours=fresh, theirs=running.baselines.get(suspect.name))
            if side * again.statistics[statistic] > -stdtrit(again.degrees, BUDGET / len(CONFIRMING_BATCHES)):
                return True
        return False


def _unproved(check: PosteriorCheck) -> PosteriorCheck:
    groups = (check.parameters, check.derived, check.dependence)
    parameters, derived, dependence = (tuple(replace(it, proved=False) for it in group) for group in groups)
    return replace(check, parameters=parameters, derived=derived, dependence=dependence)
