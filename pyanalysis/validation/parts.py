"""A user's program on its data, with the means to run its prior and its likelihood apart."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from pyanalysis.backends.protocol import DataRefused
from pyanalysis.backends.runner import ProcessHung
from pyanalysis.backends.stan.density import log_density
from pyanalysis.backends.stan.points import of_variables, read_columns
from pyanalysis.backends.stan.programs import Program
from pyanalysis.backends.stan.sampling import ALL_DIGITS, Target, chain_ids
from pyanalysis.backends.stan.source.flow import Term, Variable, names
from pyanalysis.backends.stan.source.split import Split
from pyanalysis.core.errors import RunError
from pyanalysis.core.progress import progress
from pyanalysis.core.words import listed
from pyanalysis.draws import Draws
from pyanalysis.draws.rounding import Floats
from pyanalysis.validation.chains import CHAINS

NO_OUTCOME = "no data stand left of a `~` or a `|`, so the outcome is unknown: name it with --outcome"


def split_of(program: Program, outcomes: str | Sequence[str] | None) -> Split:
    if not program.has_gates:
        raise RunError(
            f"pyanalysis cannot put its switches into {program.name}, though Stan accepts the program. "
            "Unless a name in it starts with pyanalysis_, that is a fault in pyanalysis."
        )
    return Split.of(program.source, [outcomes] if isinstance(outcomes, str) else outcomes or ())


@dataclass(frozen=True, eq=False)
class Parts:
    whole: Target
    split: Split

    @property
    def name(self) -> str:
        return self.whole.executable.program.name

    @property
    def parameters(self) -> list[str]:
        return list(self.whole.executable.variables["parameters"])

    def given(self, data: Mapping[str, Any]) -> Self:
        return replace(self, whole=self.whole.given(data))

    def only(self, terms: Iterable[Term], standing_in: Collection[Variable] = ()) -> Target:
        return self.whole.switched(open=self.split.gates(terms, standing_in).open, quiet=True)

    def value(self, terms: Iterable[Term], points: Draws) -> Floats:
        """What these terms add to the log density. NaN at a point that is out of bounds."""
        with np.errstate(invalid="ignore"):
            return log_density(self.only(terms), points) - log_density(self.only([]), points)

    def fit(self, seed: np.random.SeedSequence, length: int, *, more: Collection[str] = ()) -> Draws:
        """The parameters alone, as other variables can outnumber them a thousandfold.

        A chain that runs out of time, as one may from a bad start, is left out unless they all do.
        """
        target, kept = self.whole.switched(quiet=not more), {*self.parameters, *more, "lp__", "divergent__"}
        with progress(f"Fitting {self.name}", CHAINS) as advance:

            def chain(chain_id: int) -> Draws | ProcessHung:
                with target.workspace() as folder:
                    try:
                        target.run_chain(folder, chain_id, length, f"sig_figs={ALL_DIGITS}")
                    except ProcessHung as hung:
                        return hung
                    finally:
                        advance(1)
                    return read_columns(folder / "output.csv", kept, length)

            chains = target.runner.map(chain, chain_ids(seed, CHAINS))
        finished = [it for it in chains if isinstance(it, Draws)]
        if not finished and isinstance(chains[0], ProcessHung):
            raise chains[0]
        return Draws.join(finished)

    def doubts(self, draws: Draws) -> list[str]:
        """Those of the text, and else those that the numbers at these few draws raise."""
        split, points = self.split, of_variables(draws, self.parameters)
        if split.doubts or not split.outcomes:
            return list(split.doubts)
        rest = [*split.prior, *split.undecided]
        prior, whole = log_density(self.only(rest), points), log_density(self.whole, points)
        if not np.allclose(prior + self.value(split.likelihood, points), whole, rtol=1e-10, atol=1e-8):
            return ["the prior and the likelihood do not add up to the program's density"]
        others = {
            it.name: np.flip(self.whole.data[it.name]) + 1 for it in split.outcomes if self._is_plain(it)
        }
        try:
            moved = log_density(self.only(rest).switched(unbounded=True).given(others), points)
        except DataRefused:
            return []
        has_moved = np.isfinite(moved) & (moved != prior)
        return [f"the prior moves when {listed(names(split.outcomes))} does"] * bool(has_moved.any())

    def _is_plain(self, outcome: Variable) -> bool:
        return (
            isinstance(self.whole.data.get(outcome.name), np.ndarray)
            and outcome not in self.split.outline.sizes
        )
