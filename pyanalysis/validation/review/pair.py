"""One outcome and its replicate: drawing it, feeding it back, and saying what that showed."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from pyanalysis.backends.protocol import DataRefused
from pyanalysis.backends.runner import ProcessFailed
from pyanalysis.backends.stan.density import log_density
from pyanalysis.backends.stan.points import spread_out
from pyanalysis.backends.stan.source.flow import Term, Variable, names
from pyanalysis.backends.stan.source.replicates import why_not_fed_back
from pyanalysis.backends.stan.source.split import at_lines
from pyanalysis.backends.stan.steps import generated
from pyanalysis.core.progress import progress
from pyanalysis.core.verdicts import POWER
from pyanalysis.core.words import counted, rounded_up
from pyanalysis.draws import Draws
from pyanalysis.draws.chains import flat_name
from pyanalysis.draws.rounding import Floats
from pyanalysis.stats.bets import least_error, normal_quantiles
from pyanalysis.validation.parts import Parts
from pyanalysis.validation.review.check import NEVER_GENERATED, Check, evidence_chart, skipped
from pyanalysis.validation.review.data import LeftOut
from pyanalysis.validation.review.feedback import LARGEST_LOG_RATIO, Feedback, Replicate
from pyanalysis.validation.review.nudges import Nudges

EACH = 10
"""Replicates from each point."""
MOST_LOST = 0.1
UNSET_INTEGER = -(2**31)
COARSEST = 2  # standard errors
NUMBERS_DRAWN = 1_000_000
FEWEST_REPLICATES = 100


@dataclass(frozen=True)
class Pair:
    parts: Parts
    outcome: Variable
    replicates: Mapping[Variable, Variable]
    left_out: LeftOut

    @property
    def replicate(self) -> Variable:
        return self.replicates[self.outcome]

    @property
    def terms(self) -> list[Term]:
        return self.parts.split.likelihood_of([self.outcome])

    @property
    def fed(self) -> dict[Variable, Variable]:
        """This one, with any that it is drawn from or shares a term with."""
        uses = self.replicate.assigned.all_uses() | {self.replicate}
        shared = set().union(*(self.parts.split.modelled_by(term.flow) for term in self.terms))
        return {outcome: it for outcome, it in self.replicates.items() if it in uses or outcome in shared}

    def check(
        self, draws: Draws, doubts: Sequence[str], most: int, risk: float, rng: np.random.Generator
    ) -> Check:
        parts, name = self.parts, self.replicate.name
        size = max(1, np.size(parts.whole.data[self.outcome.name]))
        rounds = math.ceil(min(most, max(FEWEST_REPLICATES, NUMBERS_DRAWN / size)) / (2 * EACH))
        bases = spread_out(draws, rounds)
        if reason := why_not_fed_back(parts.split, self.outcome, self.fed) or self._reads_the_outcome(bases):
            return skipped(f"{name} cannot be put in the place of {self.outcome.name}, since {reason}")
        used = set().union(*(term.flow.all_uses("parameters") for term in self.terms))
        nudges = Nudges.of(draws, [parts.split.outline.variables[it] for it in names(used)])
        nudges = nudges.tuned(
            bases.values[0, 0], lambda values: parts.value(self.terms, bases.with_values(values[None]))
        )
        if not nudges.each:
            return skipped(f"no parameter moves the likelihood of {self.outcome.name}")
        pairs = np.array([[base, self._partner(bases, base, nudges, rng)] for base in bases.values[0]])
        drawn = self._drawn(
            bases.with_values(np.repeat(pairs.reshape(2 * len(pairs), -1), EACH, axis=0)[None])
        )
        if np.isnan(drawn[self.outcome.name]).all():
            return Check.of(
                (), [f"{name} is NaN throughout: {NEVER_GENERATED}"], f"{name} could not be tested"
            )
        if flaw := self._flaw(drawn[self.outcome.name]):
            return Check.of(
                [f"{name} (line {self.replicate.line}) {flaw}"],
                (),
                f"{name} was drawn {len(pairs) * 2 * EACH:,} times",
            )

        undecided = parts.split.undecided_of_parameters
        readings = [self.terms, *[[*self.terms, *undecided]] * bool(undecided)]
        tests = []
        for terms in readings:  # a bug must show wherever the undecided terms go
            tests.append(test := Feedback(parts, terms, nudges, risk))
            self._play(test, pairs, drawn)
            if not test.bets.proved_at:
                break
        excuses = [*doubts, *[f"some of {at_lines(undecided)} may be likelihood"] * (len(undecided) > 1)]
        return self._judged(
            min(tests, key=lambda it: (bool(it.bets.proved_at), -len(it.bets.history))), excuses
        )

    def _play(self, test: Feedback, pairs: Floats, drawn: Replicate) -> None:
        with progress(f"Feeding {self.replicate.name} back", len(pairs)) as advance:
            for number, pair in enumerate(pairs):
                sides = np.arange(2 * EACH).reshape(2, EACH) + 2 * EACH * number
                test.play(pair, [[self._as_data(drawn, row) for row in side] for side in sides.tolist()])
                advance(1)
                if test.bets.proved_at:
                    return

    def _judged(self, test: Feedback, excuses: Sequence[str]) -> Check:
        name, count = self.replicate.name, len(test.bets.history)
        summary = f"{counted(count, 'draw')} of {name} were put in the place of {self.outcome.name}"
        charts = [evidence_chart(f"Is {name} drawn from the likelihood?", "Replicates", {name: test.bets})]
        if test.bets.proved_at:
            fault = (
                f"{name} (line {self.replicate.line}) is not drawn from the likelihood "
                f"({at_lines(self.terms)}): {_how(test)}"
            )
            return Check.of(
                [fault] * (not excuses),
                [f"{fault}. That may be no bug, since {it}" for it in excuses[:1]],
                summary,
                charts,
            )

        def gains(error: float) -> Floats:
            return np.exp(np.minimum(normal_quantiles() + error - 0.5, LARGEST_LOG_RATIO)) - 1

        least = least_error(gains, count, test.risk * test.bets.weights.min(), POWER)
        doubts = {
            f"the program could not take {test.lost:,} of {count:,} draws of {name} as data": test.lost
            > MOST_LOST * count,
            f"{counted(count, 'replicate')} can miss a gross error: raise --simulations": least > COARSEST,
        }
        if not any(doubts.values()):
            summary += (
                f", enough to show a parameter that is off by about {rounded_up(least):g} of its standard "
                "error"
            )
        return Check.of((), [doubt for doubt, holds in doubts.items() if holds][:1], summary, charts)

    def _partner(self, bases: Draws, base: Floats, nudges: Nudges, rng: np.random.Generator) -> Floats:
        """One nudge away, and within bounds."""
        moved = rng.permutation(nudges.around(base))
        allowed = np.isfinite(log_density(self.parts.whole, bases.with_values(moved[None, :4])))
        return moved[allowed.argmax()] if allowed.any() else base

    def _drawn(self, points: Draws, data: Replicate | None = None) -> Replicate:
        """By outcome, as (draw, ...). An element that the program never sets is NaN."""
        target = self.parts.whole.switched(unbounded=True).given(data or {})
        found = generated(target, points, [it.name for it in self.fed.values()])
        values = {outcome.name: found.variable(it.name)[0] for outcome, it in self.fed.items()}
        return {name: np.where(value == UNSET_INTEGER, np.nan, value) for name, value in values.items()}

    def _as_data(self, drawn: Replicate, row: int) -> Replicate:
        """Elements that the model leaves out, or that are never drawn, keep their real values."""
        data = {}
        for outcome in self.fed:
            value, real = np.array(drawn[outcome.name][row]), np.asarray(self.parts.whole.data[outcome.name])
            is_kept = np.array(np.isnan(drawn[outcome.name]).all(axis=0))
            is_kept.flat[self.left_out.elements.get(outcome.name, [])] = True
            value = np.where(is_kept, real, value)
            data[outcome.name] = (
                value.astype(int) if outcome.declared.type == "int" and np.isfinite(value).all() else value
            )
        return data

    def _reads_the_outcome(self, points: Draws) -> str | None:
        """Copying a first value is harmless. Predicting each element from the real one before is not."""
        if not self.fed.keys() & set().union(*(it.assigned.all_uses() for it in self.fed.values())):
            return None
        points = points.with_values(np.repeat(points.values[:, :1], EACH, axis=1))
        usual, name = self._drawn(points), self.outcome.name
        if (usual[name] == self.parts.whole.data[name]).all(axis=0).mean() > 0.5:
            return f"it mostly copies {name}"
        try:
            again = [self._drawn(points, self._as_data(usual, row))[name] for row in range(3)]
        except (DataRefused, ProcessFailed):
            again = [np.array(np.inf)]
        is_same = all(np.allclose(it, usual[name], rtol=1e-12, atol=0, equal_nan=True) for it in again)
        return None if is_same else f"it is computed from {name} itself"

    def _flaw(self, values: np.ndarray) -> str | None:
        """One that needs no statistics."""
        unset = np.array(np.isnan(values).all(axis=0))
        unset.flat[self.left_out.elements.get(self.outcome.name, [])] = False
        if unset.any() and self.left_out.is_complete and not self._may_condition():
            first = flat_name(self.replicate.name, (np.argwhere(unset)[0] + 1).tolist())
            return f"is never set at {first}" + f" and {unset.sum() - 1:,} more" * bool(unset.sum() > 1)
        if self.outcome.declared.type == "int" and (np.nan_to_num(values, posinf=0, neginf=0) % 1).any():
            return (
                f"is not drawn from the likelihood: {self.outcome.name} holds whole numbers, and it does not"
            )
        return None

    def _may_condition(self) -> bool:
        """The first values of a series may be predictors alone."""
        densities = [it for term in self.terms for it in term.flow.all_densities()]
        return any(self.outcome in it.arguments.all_uses() for it in densities)


def _how(test: Feedback) -> str:
    *ratios, loose, tight, impossible = test.bets.each + np.log(test.bets.weights)
    best, count = int(np.argmax(ratios)), len(test.nudges.each)
    if impossible > max(ratios[best], loose, tight):
        return "it takes values that the likelihood says are impossible"
    if ratios[best] > 0 or ratios[best] > max(loose, tight):
        # A replicate that scatters too much favours a move in either direction.
        if ratios[(best + count) % (2 * count)] < max(0, ratios[best] / 2):
            return f"it behaves as if {test.nudges.each[best % count].in_words(best < count)}"
        return "it scatters too much"
    return f"it scatters too {'much' if loose > tight else 'little'}"
