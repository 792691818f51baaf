"""Walks on the posterior and on the prior alone, and what they show together."""

from dataclasses import dataclass, field

from pyanalysis.backends.stan.source.split import at_lines
from pyanalysis.core.words import counted, listed, percent
from pyanalysis.stats.bets import Bets
from pyanalysis.validation.parts import Parts
from pyanalysis.validation.walks.series import Series

MOST_LOST = 0.01
LEAST_MOVING = 0.5
COARSEST_SHIFT = 1.5


@dataclass
class Walks:
    parts: Parts
    posterior: Series
    priors: list[Series]
    """One for each place where the undecided terms may go. Only the first that stands is walked on."""
    no_prior: str | None
    """Why the prior is not walked alone."""
    bounds: Bets
    fixed_outcomes: list[str] = field(default_factory=list)

    @property
    def prior(self) -> Series | None:
        return next((it for it in self.priors if not it.is_refuted), self.priors[0] if self.priors else None)

    @property
    def findings(self) -> list[str]:
        if self.bounds.proved_at:
            reason = next(it.reason for it in self.posterior.lost if it and it.is_out_of_bounds)
            return [f"the simulator draws values that the program's declarations forbid. Stan says: {reason}"]
        if self.prior and self.prior.is_refuted and not self._excuse:
            return [self._against_the_prior(self.prior)]
        if not self.posterior.is_refuted:
            return []
        is_cleared = self.prior and not self.prior.is_refuted
        side = (
            f"likelihood ({at_lines(self.parts.split.likelihood)})"
            if is_cleared
            else "prior or the likelihood"
        )
        return [f"the {side} is not the simulator's: {_effect(self.posterior, is_prior=False)}"]

    @property
    def doubts(self) -> list[str]:
        doubts = []
        if self.prior and self.prior.is_refuted and self._excuse:
            doubts.append(f"{self._against_the_prior(self.prior)}, unless {self._excuse}")
        for series, side in ((self.posterior, "posterior"), (self.prior, "prior")):
            if not series or series.is_refuted or self.findings or doubts:
                continue
            lost = list(filter(None, series.lost))
            if len(lost) > MOST_LOST * series.count:
                doubts.append(
                    f"Stan could not walk from {len(lost):,} of {counted(series.count, 'simulation')}: "
                    f"{lost[0].reason}"
                )
            elif series.moving_share < LEAST_MOVING:
                doubts.append(f"only {percent(series.moving_share)} of the walks on the {side} moved at all")
            elif series.least_shift > COARSEST_SHIFT:
                doubts.append(
                    f"{counted(series.count, 'simulation')} can miss a gross error: raise --simulations"
                )
        return doubts

    @property
    def _excuse(self) -> str | None:
        if len(undecided := self.parts.split.undecided_of_parameters) > 1:
            return f"some of {at_lines(undecided)} are prior and some likelihood"
        if self.fixed_outcomes:
            return (
                "it draws from a posterior on purpose, as the fixed elements of "
                f"{listed(self.fixed_outcomes)} suggest"
            )
        return None

    def _against_the_prior(self, series: Series) -> str:
        split = self.parts.split
        statistic, _, is_clear = series.clearest
        terms = (
            split.priors_of(split.outline.variables[statistic.variable])
            if is_clear and statistic.variable
            else []
        )
        where = f" ({at_lines(terms)})" if terms else ""
        return f"the prior{where} is not the simulator's: {_effect(series, is_prior=True)}"


def _effect(series: Series, *, is_prior: bool) -> str:
    statistic, is_too_high, is_clear = series.clearest
    if is_clear and not statistic.is_spread:
        return f"it puts {statistic.name} too {'high' if is_too_high else 'low'}"
    if is_clear and is_prior:
        return f"it is too {'wide' if is_too_high else 'narrow'} in {statistic.name}"
    if is_clear:
        return (
            f"it puts {statistic.name} too {'far from' if is_too_high else 'close to'} the middle of its "
            "prior"
        )
    is_low = series.bets.each[0] < series.bets.each[len(series.scorer.statistics)]
    return (
        f"it finds the true values {'less' if is_low else 'more'} probable than it should, with no one "
        "variable to blame"
    )
