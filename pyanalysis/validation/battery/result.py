"""The result of `battery`, and its words."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from statistics import median_high
from typing import TYPE_CHECKING, Any, ClassVar

from pyanalysis.core.results import Description, Table
from pyanalysis.core.verdicts import BUDGET, POWER, Verdict, worst
from pyanalysis.core.words import from_log, percent, rounded_up
from pyanalysis.report.result import Result

if TYPE_CHECKING:
    import pandas as pd

    from pyanalysis.report.plots.canvas import Picture
    from pyanalysis.validation.battery.kernels.check import KernelCheck
    from pyanalysis.validation.battery.whole_runs import RunCheck

MOST_REASONS = 2


@dataclass(frozen=True, repr=False)
class Battery[Check: (KernelCheck, RunCheck)](Result):
    name: str
    targets: Mapping[str, Check]
    seed: int
    versions: dict[str, str]

    kind: ClassVar[str]
    _passed: ClassVar[str]

    @property
    def verdict(self) -> Verdict:
        return worst(check.verdict for check in self.targets.values())

    def describe(self) -> Description:
        places: dict[str, list[str]] = {}
        for name in (*self._with("fail"), *self._with("inconclusive")):
            reasons = self.targets[name].findings or self.targets[name].doubts
            places.setdefault("; ".join(reasons[:MOST_REASONS]), []).append(name)
        troubles: list[str] = [f"On {', '.join(names)}: {reasons}." for reasons, names in places.items()]
        rest = " Use --skip NAME to leave a target out." * (
            self.verdict == "inconclusive" and any(self._with("pass"))
        )
        again: list[str] = [f"The seed was {self.seed}."] * (self.verdict != "pass")
        return Description(self._headline(), [self._claim() + rest, self._table(), *troubles, *again])

    def to_dict(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "kind": self.kind,
            "name": self.name,
            "false_alarm_rate": BUDGET,
            "power": POWER,
            "targets": {name: check.to_dict() for name, check in self.targets.items()},
            "seed": self.seed,
            "versions": self.versions,
        }

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        rows = [{"target": name} | check.to_dict() for name, check in self.targets.items()]
        return pd.DataFrame(
            {
                key: "; ".join(it) if isinstance(it, tuple) else it
                for key, it in row.items()
                if type(it) is not dict
            }
            for row in rows
        )

    @abstractmethod
    def _claim(self) -> str:
        """The error rate, and what the passes rule out."""

    @abstractmethod
    def _table(self) -> Table: ...

    def _undecided(self) -> str:
        return "could not be judged"

    def _with(self, verdict: Verdict) -> list[str]:
        return [name for name, check in self.targets.items() if check.verdict == verdict]

    def _headline(self) -> str:
        names, count = self._with(self.verdict), len(self.targets)
        where = f"{len(names)} of {count} targets" if len(names) < count else f"all {count} targets"
        where = where.replace("all 2 ", "both ") if count > 1 else names[0]
        if self.verdict == "pass":
            return f"PASS: on {where}, {self.name} {self._passed}."
        check = self.targets[names[0]]
        first = f" On {names[0]}, " if count > 1 else " There, "
        if self.verdict == "fail":
            return f"FAIL: {self.name} is wrong on {where}.{first}{check.findings[0]}."
        others = ", and passes on the rest" * (len(names) < count)
        return f"INCONCLUSIVE: {self.name} {self._undecided()} on {where}{others}.{first}{check.doubts[0]}."


@dataclass(frozen=True, repr=False)
class KernelBattery(Battery["KernelCheck"]):
    kind = "kernel"
    _passed = "keeps exact draws exact"

    def _claim(self) -> str:
        risk = f"A right kernel fails {BUDGET:.1%} of the time at most, however slowly it mixes."
        passed = [
            it.evidence.resolution for it in map(self.targets.__getitem__, self._with("pass")) if it.evidence
        ]
        if self.verdict == "fail" or not passed:
            return risk
        best, usual = (f"{1 - rounded_up(it):g}" for it in (min(passed), median_high(passed)))
        most = f" on the most telling target, and {usual} on half of those that passed" * (best != usual)
        return (
            f"With {POWER:.0%} power, this would have caught a kernel that samples the density raised to the "
            f"power {best}{most}. {risk}"
        )

    def _table(self) -> Table:
        rows = []
        for name, check in self.targets.items():
            figures = ["–"] * 4
            if evidence := check.evidence:
                figures[:2] = f"{check.moved:.2f}", from_log(max(evidence.log_wealth, math.log(0.001)))
                if check.verdict == "pass":
                    shift = evidence.least_shift
                    figures[2] = f"{rounded_up(evidence.resolution):g}"
                    figures[3] = f"{rounded_up(shift):g}" if shift < 1 else "> 1"
            rows.append([name, check.verdict, f"{check.chains:,}", str(check.steps), *figures])
        bars = [it.evidence.log_bar for it in self.targets.values() if it.evidence]
        title = "Chains start at exact draws. How far they moved is in sd, for each coordinate."
        title += "".join(f" A target fails at an evidence of {from_log(bar)}." for bar in bars[:1])
        title += " The last two columns are the least errors that a pass rules out." * any(self._with("pass"))
        columns = ["target", "verdict", "chains", "steps", "moved", "evidence", "power off by", "shift in sd"]
        return Table(title, columns, rows)

    def _pictures(self) -> Iterator[Picture]:
        from pyanalysis.validation.battery.kernels.pictures import pictures

        return pictures(self.targets)


@dataclass(frozen=True, repr=False)
class SamplerBattery(Battery["RunCheck"]):
    kind = "sampler"
    _passed = "agrees with the exact draws"

    def _undecided(self) -> str:
        is_slow = not any(self.targets[name].mixes_freely for name in self._with("inconclusive"))
        return "could not mix" if is_slow else super()._undecided()

    def _claim(self) -> str:
        risk = f"The whole run is set to fail a right sampler {BUDGET:.1%} of the time at most."
        passed = [self.targets[name].posterior.resolution for name in self._with("pass")]
        if self.verdict == "fail":
            return f"{risk} A warm-up that is too short fails too. --kernel tells whether the step is right."
        if not passed:
            return risk
        size = rounded_up(max(passed))
        return (
            f"With {POWER:.0%} power, each pass rules out a shift of {size:g} sd in any coordinate, and a "
            f"change of {percent(size)} in its width. {risk}"
        )

    def _table(self) -> Table:
        checks = self.targets.values()
        by_density = not any(it.gradients for it in checks) and any(it.densities for it in checks)
        rows = []
        for name, it in self.targets.items():
            rates = it.ess_per(it.seconds), 1000 * it.ess_per(it.densities if by_density else it.gradients)
            mixing = f"{it.posterior.draws:,}", _figure(it.posterior.ess), _figure(it.posterior.rhat, ".3f")
            rows.append([name, it.verdict, it.outcome, *mixing, *map(_figure, rates)])
        cost = f"per 1,000 {'densities' if by_density else 'gradients'}"
        title = "The ESS is the worst quantity's. Its rates, in the last two columns, include the warm-up."
        return Table(title, ["target", "verdict", "outcome", "draws", "ESS", "R-hat", "a second", cost], rows)

    def _pictures(self) -> Iterator[Picture]:
        from pyanalysis.validation.posterior.pictures.overview import pictures
        from pyanalysis.validation.posterior.result import CaseCheck, Comparison

        cases = tuple(CaseCheck(name, check.posterior) for name, check in self.targets.items())
        drawn = list(pictures(Comparison(cases, (), self.seed, self.versions)))
        if len(cases) > 1:
            drawn[0].caption = (
                "Each target's worst test. Past the dashed line, the draws are off, through a bug or slow "
                "mixing. The table says which."
            )
        return iter(drawn)


def _figure(value: float, form: str = "") -> str:
    if not math.isfinite(value):
        return "–"
    return format(value, form or (",.0f" if value >= 10 else ".2g"))
