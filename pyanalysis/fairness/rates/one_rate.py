"""One data set of successes in trials: a die with two faces, and a Beta posterior besides."""

import math
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pyanalysis.counts import Runs
from pyanalysis.fairness import mixture, planned
from pyanalysis.fairness.history import History, history_of_batches, history_of_rolls
from pyanalysis.fairness.hornbeck import STRENGTH, Hornbeck
from pyanalysis.fairness.judged_counts import Judged
from pyanalysis.fairness.priors import LAPLACE, Prior, strength_prior
from pyanalysis.reference import dirichlet
from pyanalysis.reference.beta import Beta
from pyanalysis.reference.margin import Interval
from pyanalysis.reference.numerics import Floats

STRENGTHS = (0.5, 1, 4, 16, 64, 256)


@dataclass(frozen=True)
class Belief:
    """What the data make of one prior."""

    prior: Prior
    posterior: Beta
    hdi: list[Interval]
    chance_below_fair: float
    log_bf10: float
    """This prior's own Bayes factor, not the mixture's."""
    log_hornbeck_factor: float | None

    def to_dict(self) -> dict[str, Any]:
        return {
            "prior": {"name": self.prior.name} | asdict(self.prior.beta),
            "posterior": asdict(self.posterior) | {"mean": self.posterior.mean(), "sd": self.posterior.std()},
            "hdi": self.hdi,
            "chance_below_fair": self.chance_below_fair,
            "log_bf10_under_prior": self.log_bf10,
        }


@dataclass(frozen=True, eq=False, repr=False)
class Drops(Judged[Runs]):
    given_prior: Prior | None = None
    level: float = 0.95

    @cached_property
    def successes(self) -> int:
        return sum(self.data.successes)

    @cached_property
    def trials(self) -> int:
        return sum(self.data.trials)

    @cached_property
    def counts(self) -> Floats:
        return mixture.against_the_rest(self.successes, self.trials)

    @cached_property
    def sequence(self) -> np.ndarray | None:
        # Success is the first of the two faces.
        return None if self.data.sequence is None else (self.data.sequence == 0).astype(np.int8)

    @property
    def fair(self) -> float:
        return float(self.rule.shares[0])

    @property
    def seen(self) -> float:
        return self.successes / self.trials if self.trials else math.nan

    @cached_property
    def interval(self) -> Interval:
        """For the true rate. It needs no prior, and holds together with those of the other data sets."""
        return self.interval_at(1 / self.rule.bar)

    @cached_property
    def interval_alone(self) -> Interval:
        """The interval that `fair` uses."""
        return self.interval_at(self.rule.fair_risk)

    @property
    def excludes_fair(self) -> bool:
        return not self.interval[0] <= self.fair <= self.interval[1]

    @property
    def is_rare_luck(self) -> bool:
        """Whether a planned test would accuse. A few trials can be that, and still give no evidence."""
        return bool(planned.binomial_p_value(self.successes, self.trials, self.fair) <= 1 / self.rule.bar)

    def interval_at(self, risk: float) -> Interval:
        low, high = self.rule.interval(self.successes, self.trials, self.fair, risk)
        return float(low), float(high)

    @cached_property
    def belief(self) -> Belief:
        """Under the given prior, or else the flat one."""
        return self.belief_under(self.given_prior or LAPLACE)

    @cached_property
    def sensitivity(self) -> tuple[Belief, ...]:
        """Under priors that trust the fair rate more and more."""
        return tuple(self.belief_under(Prior.of_strength(size, self.fair)) for size in STRENGTHS)

    @cached_property
    def hornbeck(self) -> Hornbeck:
        """Under the given prior, or else his own."""
        prior = self.given_prior.beta if self.given_prior else strength_prior(STRENGTH, self.fair)
        return Hornbeck(self.trials, self.fair, prior)

    @cached_property
    def log_hornbeck_factor(self) -> float | None:
        return self.hornbeck.log_factor(self.successes)

    @property
    def chance_in_band(self) -> float | None:
        """The posterior mass inside the tolerance, if there is one."""
        if self.rule.tolerance is None:
            return None
        low, high = self.belief.posterior.cdf(self.rule.band(self.fair))
        return float(high - low)

    def belief_under(self, prior: Prior) -> Belief:
        shapes = np.array([prior.beta.a, prior.beta.b])
        posterior = Beta(*(shapes + self.counts))
        return Belief(
            prior=prior,
            posterior=posterior,
            hdi=posterior.hdi(self.level),
            chance_below_fair=float(posterior.cdf(self.fair)),
            log_bf10=float(dirichlet.log_bayes_factor(self.counts, shapes, self.rule.shares)),
            log_hornbeck_factor=Hornbeck(self.trials, self.fair, prior.beta).log_factor(self.successes),
        )

    def likelihood(self, theta: ArrayLike) -> Floats:
        """The likelihood of each rate, scaled to an area of 1 so that it plots beside the densities."""
        return Beta(*(self.counts + 1)).pdf(theta)

    def history(self) -> History | None:
        """The evidence as the trials came in, or else as the runs did."""
        if self.sequence is not None:
            return history_of_rolls(self.rule, self.sequence)
        runs = mixture.against_the_rest(self.data.successes, self.data.trials).astype(np.int64)
        return history_of_batches(self.rule, runs) if len(runs) > 1 else None

    def overview(self) -> dict[str, Any]:
        return super().overview() | {
            "successes": self.successes,
            "trials": self.trials,
            "fair": self.fair,
            "log_hornbeck_factor": self.log_hornbeck_factor,
        }

    def to_dict(self, *, in_full: bool) -> dict[str, Any]:
        brief = self.overview() | {
            "interval": self.interval,
            "left_out": self.data.left_out,
            "order": self.order and self.order.to_dict(),
        }
        if not in_full:
            return brief
        strengths = [
            row.to_dict() | {"log_hornbeck_factor": row.log_hornbeck_factor} for row in self.sensitivity
        ]
        return (
            brief | self.belief.to_dict() | {"chance_in_band": self.chance_in_band, "sensitivity": strengths}
        )
