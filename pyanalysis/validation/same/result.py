"""The result of `same`."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from pyanalysis.core.results import Block, Chart, Description, Series, Table
from pyanalysis.core.verdicts import BUDGET, POWER, Verdict, verdict_of
from pyanalysis.core.words import counted, listed, percent, rounded_up
from pyanalysis.draws.chains import by_variable
from pyanalysis.report.result import Result
from pyanalysis.validation.posterior import PosteriorCheck
from pyanalysis.validation.posterior.result import CaseCheck, Comparison
from pyanalysis.validation.same.difference import Agreement
from pyanalysis.validation.same.speed import Speed

if TYPE_CHECKING:
    import pandas as pd

    from pyanalysis.report.plots.canvas import Picture

MOST_SHOWN = 8


@dataclass(frozen=True)
class Posteriors:
    check: PosteriorCheck
    """Of the new program's draws, with the old one's as the reference."""
    names: Sequence[str]
    troubles: Sequence[str]
    """Of the two fits. With any, a difference may be the sampler's."""
    overlap: bool
    """The new draws reach wherever the old ones do."""


@dataclass(frozen=True, repr=False, eq=False)
class Sameness(Result):
    old: str
    new: str
    has_same_parameters: bool
    has_random_data: bool
    densities: Agreement | None
    quantities: Sequence[str]
    """The generated quantities that were compared."""
    differing_quantities: Sequence[str]
    seed: int
    versions: dict[str, str]
    posteriors: Posteriors | None = None
    speeds: Sequence[Speed] = ()
    """The old program's and the new one's. They are not timed once a difference is proved."""

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.findings, self.doubts)

    @property
    def by(self) -> Literal["density", "posterior"]:
        """What the verdict rests on. Densities that agree settle it where a fit is too poor to."""
        posteriors = self.posteriors
        if not posteriors:
            return "density"
        is_settled = (
            self.densities and not self._differences and not self.densities.doubts and posteriors.overlap
        )
        return (
            "density"
            if is_settled and (posteriors.troubles or posteriors.check.verdict == "inconclusive")
            else "posterior"
        )

    @property
    def findings(self) -> list[str]:
        found = [] if self.has_random_data else self._differences
        if (
            self.posteriors
            and self.by == "posterior"
            and not (self.posteriors.troubles or self.has_random_data)
        ):
            found += [f"against the posterior of {self.old}, {it}" for it in self.posteriors.check.findings]
        return found

    @property
    def doubts(self) -> list[str]:
        doubts = list(self.densities.doubts) if self.densities and not self._differences else []
        unproved = [
            *self._differences,
            *(self.posteriors.check.findings if self.posteriors and self.by == "posterior" else ()),
        ]
        if self.has_random_data:
            doubts += [
                f"{it}, though an `_rng` in `transformed data` may only be drawing other numbers"
                for it in unproved[:1]
            ]
        if self.posteriors and self.by == "posterior":
            doubts += self.posteriors.troubles
            doubts += [f"in {self.new}, against {self.old}, {it}" for it in self.posteriors.check.doubts]
        return doubts

    @property
    def resolution(self) -> float | None:
        """By `posterior`, a shift in sd. By `density`, a change in the gap between the log densities."""
        if self.posteriors and self.by == "posterior":
            return self.posteriors.check.resolution
        return self.densities.resolution if self.densities else None

    @property
    def speed_up(self) -> dict[str, float] | None:
        if not self.speeds:
            return None
        old, new = self.speeds
        draws = (
            new.effective_draws_a_second / old.effective_draws_a_second
            if old.effective_draws_a_second
            else math.inf
        )
        return {"gradient": old.seconds_a_gradient / new.seconds_a_gradient, "effective_draws": draws}

    def describe(self) -> Description:
        first, *others = self.findings or self.doubts or [""]
        headline = {
            "pass": f"PASS: {self.new} is the same model as {self.old}, on these data.",
            "fail": f"FAIL: {self.new} is not the same as {self.old}: {first}.",
            "inconclusive": f"INCONCLUSIVE: {first}.",
        }[self.verdict]
        blocks: list[Block] = [f"Also, {'; '.join(others[:4])}."] * bool(others)
        return Description(
            headline, [*blocks, *self._of_densities(), *self._of_posteriors(), *self._of_speed()]
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            **{
                key: getattr(self, key)
                for key in ("verdict", "by", "old", "new", "findings", "doubts", "resolution")
            },
            "point": self.densities and self.densities.point,
            "quantities": list(self.quantities),
            "posterior": self.posteriors and self.posteriors.check.to_dict(),
            "speed": {name: asdict(speed) for name, speed in zip(("old", "new"), self.speeds, strict=False)}
            or None,
            "speed_up": self.speed_up,
            "seed": self.seed,
            "versions": self.versions,
        }

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        speeds = [*map(asdict, self.speeds), {}, {}]
        return pd.DataFrame(
            {"program": name, "verdict": self.verdict, "by": self.by} | speed
            for name, speed in zip((self.old, self.new), speeds, strict=False)
        )

    def _pictures(self) -> Iterator[Picture]:
        from pyanalysis.validation.posterior.pictures.overview import pictures

        if self.posteriors and self.by == "posterior":
            yield from pictures(
                Comparison((CaseCheck(self.new, self.posteriors.check),), (), self.seed, self.versions)
            )

    @property
    def _differences(self) -> list[str]:
        return [*filter(None, [self.densities and self.densities.finding]), *self.differing_quantities]  # type: ignore[list-item]

    def _of_densities(self) -> Iterator[Block]:
        if not (densities := self.densities):
            return
        if densities.point:
            values = listed([f"{name} = {value:.4g}" for name, value in densities.point.items()], MOST_SHOWN)
            gap = f"the gap between the log densities is {densities.size:+.3g} from its usual value"
            yield (
                f"At {values}, {gap if math.isfinite(densities.size) else 'only one of them has a density'}."
            )
        else:
            changed = "" if self.has_same_parameters else "After the change of variables, "
            sentence = (
                f"{changed}at {counted(densities.count, 'point')}, in the posterior and far from it, the "
                "log densities "
                "differ by a constant. Near the posterior, a change of "
                f"{rounded_up(densities.resolution):g} would have shown."
            )
            agreed = f" The generated quantities agree too: {listed(self.quantities)}."
            yield (
                sentence[0].upper()
                + sentence[1:]
                + agreed * bool(self.quantities and not self.differing_quantities)
            )
        near = densities.near
        if np.isfinite(near.gap).any():
            series = [Series("", near.old - np.nanmax(near.old), near.gap - densities.constant, "points")]
            caption = "At posterior draws. For the same model, the points lie on a level line, to rounding."
            yield Chart(
                "The gap between the log densities",
                "Old log density, less its highest",
                "New less old, less the usual gap",
                series,
                caption=caption,
            )

    def _of_posteriors(self) -> Iterator[Block]:
        if not (posteriors := self.posteriors):
            return
        names = listed(list(by_variable(posteriors.names)))
        if self.by == "density":
            yield (
                "The posteriors could not be compared closely: "
                f"{[*posteriors.troubles, *posteriors.check.doubts][0]}."
            )
        elif self.verdict == "pass":
            size = rounded_up(posteriors.check.resolution)
            yield (
                f"The posteriors of {names} agree. With {POWER:.0%} power, that rules out a shift of "
                f"{size:g} sd and a "
                f"change of {percent(size)} in a width; more --samples would see less. The same model fails "
                f"{BUDGET:.1%} of the time at most."
            )
        else:
            yield f"The parameters differ, so the posteriors of {names} were compared."

    def _of_speed(self) -> Iterator[Block]:
        if not (ratios := self.speed_up):
            return
        old, new = self.speeds
        rows = [
            [
                "microseconds a gradient",
                *(f"{1e6 * it.seconds_a_gradient:,.1f}" for it in (old, new)),
                f"{ratios['gradient']:.2f}",
            ],
            [
                "effective draws a second",
                *(f"{it.effective_draws_a_second:,.0f}" for it in (old, new)),
                f"{ratios['effective_draws']:.2f}",
            ],
        ]
        yield Table("Speed on this machine, from one fit of each", ["", self.old, self.new, "speed-up"], rows)
