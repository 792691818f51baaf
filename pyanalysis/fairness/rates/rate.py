"""Is the rate what it should be?"""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.core.options import Number, Numbers, proportion, whole
from pyanalysis.counts import Face, Runs, Source, published_fair, read_all_runs
from pyanalysis.counts.request import Names
from pyanalysis.fairness import options
from pyanalysis.fairness.priors import chosen_prior
from pyanalysis.fairness.rates.one_rate import Drops
from pyanalysis.fairness.rates.pity import Pity, chosen_pity
from pyanalysis.fairness.rates.pulls import Pulls
from pyanalysis.fairness.rates.result import RateResult
from pyanalysis.fairness.rule import RISK, Rule
from pyanalysis.reference.numerics import Floats


def rate(
    *data: Source | Sequence[Source],
    fair: Number | Sequence[Number] | None = None,
    guarantee: int | None = None,
    ramp: str | tuple[int, float] | None = None,
    prior: Numbers | None = None,
    strength: Number | None = None,
    level: Number = 0.95,
    tolerance: Number | None = None,
    direction: str | None = None,
    planned: bool = False,
    picked_from: int | None = None,
    risk: Number = RISK,
    stopping: str = "trials",
    column: Names = None,
    by: Names = None,
    success: Face | None = None,
    layout: str | None = None,
    sheet: str | None = None,
    seed: int = 0,
    details: bool = False,
) -> RateResult:
    """Call a rate `biased`, `fair` to within `tolerance`, or `undecided`.

    Each claim is wrong at most `risk` of the time, however often the data were looked at. The answer is the
    same whether each run stopped at a number of trials or of successes. Independent data sets combine.

    Args:
        fair: What the rate should be: one for each of `data`, in order. With pity, the base chance.
        guarantee: The pull by which a pity system promises a success.
        ramp: `74:6%` adds 6 points to the chance at pull 74, and again at each pull after it.
        prior: `laplace` (the default), `jeffreys` or two Beta shapes. No verdict depends on it.
        strength: Instead of `prior`: a prior whose mean is the fair rate, with this as its smaller shape.
        level: Of the posterior's highest-density interval.
        tolerance: How far a fair rate may be off, as a part of itself. Without it, nothing is called fair.
        direction: `low` or `high`, where only one way of being wrong matters.
        planned: The number of trials, or of successes, was fixed beforehand: stronger one-look tests apply.
        picked_from: How many players this one was singled out from, after their results were seen.
        stopping: `trials` or `successes`: which of them ended each run. It changes no figure.
        column, by, success, layout, sheet: As for `pyanalysis.counts.read_runs`.
        seed: For the forecast of how many trials a verdict would take. No verdict depends on it.
        details: Print the evidence, the posterior and Hornbeck's factor too.
    """
    sources = _sources(data)
    if len(sources) == 2 and all(_is_bare_count(source) for source in sources):
        successes, trials = sorted(int(str(source)) for source in sources)
        raise InputError(f"Write successes in trials as one DATA, with a slash: {successes}/{trials}.")
    question = Rule(
        options.rate_shares(0.5),
        options.chosen_tolerance(tolerance),
        planned,
        is_rate=True,
        direction=options.chosen_direction(direction),
        picked_from=options.chosen_picked_from(picked_from),
        risk=options.chosen_risk(risk),
    )
    mass, seed = proportion(level, "--level"), whole(seed, "--seed", least=0)
    all_shares = _fair_rates(sources, fair)
    priors = [chosen_prior(prior, strength, shares[0]) for shares in all_shares]
    pities = [chosen_pity(shares[0], guarantee, ramp) for shares in all_shares]
    if any(pities) and (planned or any(priors)):
        raise InputError(
            "--planned, --prior and --strength are for a constant rate, and not for a pity system."
        )
    readings = read_all_runs(
        sources, with_pity=any(pities), column=column, by=by, success=success, layout=layout, sheet=sheet
    )
    _check_stopping(stopping, planned, [runs for reading in readings for runs in reading.items])
    among = question.picked_from * sum(len(reading.items) for reading in readings)

    sets = []
    for source, reading, shares, own_prior, pity in zip(
        sources, readings, all_shares, priors, pities, strict=True
    ):
        rule = replace(
            question, shares=options.rate_shares(1 / pity.mean_wait) if pity else shares, among=among
        )
        for runs in reading.items:
            if len(sources) > 1 and isinstance(source, str | os.PathLike):
                label = Path(source).name if options.is_file(source) else str(source)
                runs = replace(runs, name=label if len(reading.items) == 1 else f"{label}: {runs.name}")
            sets.append(_pulls(runs, rule, seed, pity) if pity else Drops(runs, rule, seed, own_prior, mass))
    summary = "; then ".join(reading.summary for reading in readings)
    independent = not any(reading.same_trials for reading in readings)
    return RateResult(tuple(sets), summary, seed, independent, details=details)


def _pulls(runs: Runs, rule: Rule, seed: int, pity: Pity) -> Pulls:
    """Of two orders that the log allows, the kinder one, so that an accusation holds whichever is true."""
    others = [] if runs.other_sequence is None else [replace(runs, sequence=runs.other_sequence)]
    return min((Pulls(it, rule, seed, pity=pity) for it in (runs, *others)), key=lambda it: it.log_evidence)


def _sources(data: Sequence[Any]) -> Sequence[Source]:
    """`rate(a, b)` and `rate([a, b])` are the same, but a list of numbers is one tally."""
    if len(data) == 1 and isinstance(data[0], list | tuple) and not any(isinstance(x, Real) for x in data[0]):
        data = data[0]
    if not data:
        raise InputError("Give DATA: a file, or successes in trials such as 44/300.")
    options.refuse_repeated_files(data)
    return data


def _fair_rates(sources: Sequence[Source], fair: Number | Sequence[Number] | None) -> list[Floats]:
    if fair is None:
        rates = [published_fair(source) for source in sources]
        if any(not one or ":" in one for one in rates):
            raise InputError("Say what the rate should be, with --fair: for example 0.2, 20% or 20/423.")
    else:
        rates = list(np.ravel(np.array(fair, dtype=object)))
    if len(rates) != len(sources):
        raise InputError(
            f"Each DATA takes one --fair, in order, but there are {len(sources)} and {len(rates)}."
        )
    return [options.rate_shares(str(one)) for one in rates]


def _check_stopping(stopping: str, planned: bool, sets: Sequence[Runs]) -> None:
    if stopping not in ("trials", "successes"):
        raise InputError(f"--stopping must be trials or successes, not {stopping!r}.")
    if planned and stopping == "successes" and any(0 in runs.successes for runs in sets):
        raise InputError("A run with no success was given up, so it did not stop as planned: drop --planned.")


def _is_bare_count(source: Source) -> bool:
    return isinstance(source, str | int) and str(source).isdecimal() and not options.is_file(str(source))
