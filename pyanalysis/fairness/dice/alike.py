"""Dice with the same faces, judged in one set of arrays, so that a thousand cost little more than one."""

from dataclasses import dataclass
from functools import cached_property

from pyanalysis.fairness import anytime, lean, mixture
from pyanalysis.fairness.play import Chances, target_chances
from pyanalysis.fairness.rule import Flags, Rule
from pyanalysis.reference.numerics import Floats


@dataclass(frozen=True, eq=False)
class Alike:
    """Every array has one row a die. `Die` says what each means."""

    rule: Rule
    counts: Floats

    @cached_property
    def uneven_factors(self) -> Floats:
        """The log Bayes factor of each of the mixture's priors."""
        return mixture.log_fair_factors(self.counts, mixture.priors(self.rule.shares))

    @cached_property
    def lean_factors(self) -> Floats | None:
        """The log wealth of each bet on low or high rolls."""
        rule = self.rule
        if rule.values is None:
            return None
        return lean.log_factors(self.counts, rule.shares, rule.values, rule.direction)

    @cached_property
    def log_bf10(self) -> Floats:
        return mixture.log_mean(self.uneven_factors)

    @cached_property
    def log_evidence(self) -> Floats:
        return self.rule.log_evidence(self.counts)

    @cached_property
    def p_value(self) -> Floats:
        return self.rule.p_value(self.counts)

    @cached_property
    def within_tolerance(self) -> Flags:
        return self.rule.is_within_tolerance(self.counts)

    @cached_property
    def faces_together(self) -> Chances:
        faces = self.rule.shares.size
        return self._faces(self.rule.interval_risk / (faces if faces > 2 else 1))  # a coin has one event

    @cached_property
    def faces_alone(self) -> Chances:
        return self._faces(self.rule.fair_risk)

    @cached_property
    def targets(self) -> Chances:
        return target_chances(self.rule, self.counts)

    @cached_property
    def mean_intervals(self) -> Floats:
        assert self.rule.values is not None
        return anytime.mean_interval(self.counts, self.rule.values, 1 / self.rule.bar)

    def _faces(self, risk: float) -> Chances:
        return Chances.of(self.rule, self.counts, self.counts.sum(axis=-1), self.rule.shares, risk)
