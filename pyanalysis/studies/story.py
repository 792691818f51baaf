"""A study while it is being told (`Story`), and once it is finished (`Study`)."""

from __future__ import annotations

from dataclasses import dataclass, field
from inspect import cleandoc
from typing import TYPE_CHECKING, Any

import pyanalysis
from pyanalysis.core.results import Block, Chart, Code, Description, Heading, Table, versions
from pyanalysis.core.seeds import stream
from pyanalysis.core.verdicts import Verdict, worst
from pyanalysis.core.words import percent, rounded_up
from pyanalysis.report.result import Result

if TYPE_CHECKING:
    import pandas as pd

    from pyanalysis.validation.posterior.result import Comparison


@dataclass(frozen=True, repr=False)
class Study(Result):
    name: str
    headline: str
    blocks: tuple[Block, ...]
    numbers: dict[str, float]
    """The headline numbers, unrounded."""
    checks: dict[str, Comparison]
    """Each Stan fit, held against its exact answer."""
    seed: int
    versions: dict[str, str]

    @property
    def verdict(self) -> Verdict | None:
        """The worst of the checks, or None for a study that fits nothing in Stan."""
        return worst(check.verdict for check in self.checks.values()) if self.checks else None

    def describe(self) -> Description:
        for check in self.checks.values():
            if check.verdict == self.verdict != "pass":
                return Description(check.describe().headline, (self.headline, *self.blocks))
        return Description(self.headline, self.blocks)

    def to_dict(self) -> dict[str, Any]:
        return {
            "study": self.name,
            "verdict": self.verdict,
            "numbers": self.numbers,
            "checks": {label: check.to_dict() for label, check in self.checks.items()},
            "seed": self.seed,
            "versions": self.versions,
        }

    def to_frame(self) -> pd.DataFrame:
        """One row a headline number."""
        import pandas as pd

        return pd.Series(self.numbers, name="value").rename_axis("number").to_frame()


@dataclass
class Story:
    name: str
    seed: int
    jobs: int
    blocks: list[Block] = field(default_factory=list)
    numbers: dict[str, float] = field(default_factory=dict)
    checks: dict[str, Comparison] = field(default_factory=dict)

    def heading(self, text: str) -> None:
        self.blocks.append(Heading(text))

    def say(self, text: str) -> None:
        """Add paragraphs. Blank lines part them, and other line breaks mean nothing."""
        self.blocks += [" ".join(paragraph.split()) for paragraph in text.split("\n\n")]

    def show(self, block: Table | Chart) -> None:
        self.blocks.append(block)

    def try_it(self, code: str) -> None:
        self.blocks += [Heading("Try it"), Code(cleandoc(code))]

    def record(self, **numbers: float) -> None:
        self.numbers |= {name: float(value) for name, value in numbers.items()}

    def check(self, label: str, model: str, data: Any, *, parameter: str, **options: Any) -> None:
        """Fit a model in Stan, hold it against the exact answer, and say how that went."""
        # Each check gets draws of its own, or two forms of one model would agree only by sharing a seed.
        seed = int(stream(self.seed, len(self.checks)).generate_state(1)[0])
        check = self.checks[label] = pyanalysis.compare(model, data, seed=seed, jobs=self.jobs, **options)
        if check.verdict != "pass":
            self.say(f"Stan's check, {label}. {check.describe().headline}")
            return
        posterior = check.cases[0].posterior
        (fitted,) = (quantity for quantity in posterior.quantities if quantity.name == parameter)
        self.say(f"""Stan's check, {label}: pass. Over {posterior.draws:,} draws the mean of {parameter} is
            {fitted.mean:.4f}, against an exact {fitted.exact_mean:.4f}. The Bayes factor agrees too, and an
            sd that was off by {percent(rounded_up(check.resolution))} would very likely have shown.""")

    def finish(self, headline: str) -> Study:
        used = versions("mpmath")
        for check in self.checks.values():
            used |= check.versions
        return Study(
            self.name,
            " ".join(headline.split()),
            tuple(self.blocks),
            self.numbers,
            self.checks,
            self.seed,
            used,
        )
