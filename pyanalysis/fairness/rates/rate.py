"""Is the rate what it should be?"""

from __future__ import annotations

import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.core.options import Number, Numbers, proportion, whole
from pyanalysis.core.results import Description, versions
from pyanalysis.counts import Face, Runs, Source, published_fair, read_all_runs
from pyanalysis.counts.request import Names
from pyanalysis.fairness import options
from pyanalysis.fairness.mixture import log_mean
from pyanalysis.fairness.priors import chosen_prior
from pyanalysis.fairness.rates.one_rate import Drops
from pyanalysis.fairness.rates.one_rate_words import describe_rate
from pyanalysis.fairness.rates.several_rates_words import MOST_IN_FULL, describe_sets
from pyanalysis.fairness.rule import Rule, Verdict, combined_p_value, combined_verdict
from pyanalysis.reference.numerics import Floats
from pyanalysis.report.result import Result

if TYPE_CHECKING:
    import pandas as pd

    from pyanalysis.report.plots.canvas import Picture


@dataclass(frozen=True, repr=False)
class RateResult(Result):
    """One answer for all the data sets. Each of `sets` also has its own, as a die in a bag does."""

    sets: tuple[Drops, ...]
    summary: str
    """What was read."""
    seed: int
    independent: bool = True
    """If not, the sets may describe the same trials, and their evidence is averaged instead of multiplied."""
    versions: dict[str, str] = field(default_factory=lambda: versions("mpmath"))

    @property
    def successes(self) -> int | None:
        return sum(drops.successes for drops in self.sets) if self.independent else None

    @property
    def trials(self) -> int | None:
        return sum(drops.trials for drops in self.sets) if self.independent else None

    @property
    def rule(self) -> Rule:
        """The first data set's, as it stands in the one answer."""
        return self._rules[0]

    @cached_property
    def verdict(self) -> Verdict:
        if self.independent:
            return combined_verdict(self._rules, self._counts)
        log_odds = self.log_evidence if self.p_value is None else -math.log(self.p_value or math.ulp(0))
        if log_odds >= math.log(self.rule.bar):
            return "biased"
        return "fair" if all(drops.within_tolerance for drops in self.sets) else "undecided"

    @property
    def log_bf10(self) -> float:
        """The mixture's, whatever the prior."""
        return self._together([drops.log_bf10 for drops in self.sets])

    @property
    def log_evidence(self) -> float:
        return self._together([drops.log_evidence for drops in self.sets])

    @property
    def p_value(self) -> float | None:
        if self.rule.planned and not self.independent:
            return min(1.0, len(self.sets) * min(drops.p_value or 0 for drops in self.sets))
        return float(combined_p_value(self._rules, self._counts)) if self.rule.planned else None

    @property
    def log_hornbeck_factor(self) -> float | None:
        factors = [drops.log_hornbeck_factor for drops in self.sets]
        return None if None in factors or not self.independent else math.fsum(filter(None, factors))

    @property
    def hornbeck_factor(self) -> float | None:
        """Fair ÷ cheat. Where a float cannot hold it, see its log."""
        log_factor = self.log_hornbeck_factor
        return None if log_factor is None or log_factor > 709 else math.exp(log_factor)

    def describe(self) -> Description:
        return describe_rate(self.sets[0], self.summary) if len(self.sets) == 1 else describe_sets(self)

    def to_dict(self) -> dict[str, Any]:
        shown = ("successes", "trials", "verdict", "log_bf10", "log_evidence", "p_value")
        return {
            **{name: getattr(self, name) for name in (*shown, "hornbeck_factor", "log_hornbeck_factor")},
            "sets": [drops.to_dict(in_full=len(self.sets) <= MOST_IN_FULL) for drops in self.sets],
            "read": self.summary,
            **self.rule.settings(),
            "level": self.sets[0].level,
            "seed": self.seed,
            "versions": self.versions,
        }

    def to_frame(self) -> pd.DataFrame:
        """One row a data set."""
        import pandas as pd

        rows = [
            drops.overview() | {"low": drops.interval[0], "high": drops.interval[1]} for drops in self.sets
        ]
        return pd.DataFrame(rows).set_index("name")

    def _pictures(self) -> Iterator[Picture]:
        from pyanalysis.fairness.rates.pictures import pictures

        return pictures(self)

    def _together(self, logs: list[float]) -> float:
        return sum(logs) if self.independent else float(log_mean(np.array(logs)))

    @property
    def _rules(self) -> list[Rule]:
        # Together the data sets face one accusation, not one each.
        return [replace(drops.rule, among=1) for drops in self.sets]

    @property
    def _counts(self) -> list[Floats]:
        return [drops.counts for drops in self.sets]


def rate(
    *data: Source | Sequence[Source],
    fair: Number | Sequence[Number] | None = None,
    prior: Numbers | None = None,
    strength: Number | None = None,
    level: Number = 0.95,
    tolerance: Number | None = None,
    direction: str | None = None,
    planned: bool = False,
    picked_from: int | None = None,
    stopping: str = "trials",
    column: Names = None,
    by: Names = None,
    success: Face | None = None,
    layout: str | None = None,
    sheet: str | None = None,
    seed: int = 0,
) -> RateResult:
    """Call a rate `biased`, `fair` to within `tolerance`, or `undecided`.

    Each claim is wrong at most 5% of the time, however often the data were looked at. The answer is the
    same whether each run stopped at a number of trials or of successes. Independent data sets combine.

    Args:
        fair: What the rate should be: one for each of `data`, in order.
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
    )
    mass, seed = proportion(level, "--level"), whole(seed, "--seed", least=0)
    all_shares = _fair_rates(sources, fair)
    priors = [chosen_prior(prior, strength, shares[0]) for shares in all_shares]
    readings = read_all_runs(sources, column=column, by=by, success=success, layout=layout, sheet=sheet)
    _check_stopping(stopping, planned, [runs for reading in readings for runs in reading.items])
    among = question.picked_from * sum(len(reading.items) for reading in readings)

    sets = []
    for source, reading, shares, own_prior in zip(sources, readings, all_shares, priors, strict=True):
        for runs in reading.items:
            if len(sources) > 1 and isinstance(source, str | os.PathLike):
                label = Path(source).name if _is_file(source) else str(source)
                runs = replace(runs, name=label if len(reading.items) == 1 else f"{label}: {runs.name}")
            sets.append(Drops(runs, replace(question, shares=shares, among=among), seed, own_prior, mass))
    summary = "; then ".join(reading.summary for reading in readings)
    return RateResult(tuple(sets), summary, seed, not any(reading.same_trials for reading in readings))


def _sources(data: Sequence[Any]) -> Sequence[Source]:
    """`rate(a, b)` and `rate([a, b])` are the same, but a list of numbers is one tally."""
    if len(data) == 1 and isinstance(data[0], list | tuple) and not any(isinstance(x, Real) for x in data[0]):
        data = data[0]
    if not data:
        raise InputError("Give DATA: a file, or successes in trials such as 44/300.")
    files = [Path(source).resolve() for source in data if _is_file(source)]
    if len(set(files)) < len(files):
        raise InputError("The same file is given twice, which would count its evidence twice.")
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
    return isinstance(source, str | int) and str(source).isdecimal() and not _is_file(str(source))


def _is_file(source: object) -> bool:
    # Unlike Path's method, this answers for a text that is too long to be a file's name.
    return isinstance(source, str | os.PathLike) and os.path.isfile(source)  # noqa: PTH113
