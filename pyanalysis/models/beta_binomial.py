"""θ ~ Beta(a, b), seen through runs that are binomial, negative binomial or a mix."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.core.options import Number, Numbers, beta_prior, proportion
from pyanalysis.counts import Runs, read_runs
from pyanalysis.models.declarations import Declarations, few_enough_to_list, within_stans_integers
from pyanalysis.models.protocol import Model, Parameters
from pyanalysis.reference.beta import BetaPosterior
from pyanalysis.reference.dirichlet import log_likelihood, log_multinomial_coefficient

_TRIALS = r"n|(n|num)?(trials|total|attempts|flips|tosses|obs)|size"
_SUCCESSES = r"k|y|x|s|z|r|(n|num)?(success(es)?|heads|hits|wins|drops)"
_SHAPES = (r"(prior)?(a|alpha|shape1)(prior|0)?", r"(prior)?(b|beta|shape2)(prior|0)?")


@dataclass(frozen=True)
class BetaBinomial(Model[Runs]):
    name: ClassVar[str] = "beta-binomial"

    prior: Numbers = (1, 1)
    fair: Number = 0.5
    stopping: str | Sequence[str] = "trials"
    """What ended each run, `trials` or `successes`: one word for all the runs, or one a run."""

    read = staticmethod(read_runs)

    def stan_data(self, data: Runs) -> dict[str, Any]:
        within_stans_integers(sum(data.trials))
        return self._totals(data) | dict(zip("ab", beta_prior(self.prior), strict=True))

    def data_for(self, declared: Declarations, data: Runs) -> dict[str, Any]:
        ours = self.stan_data(data)
        if {variable.name for variable in declared.data} == ours.keys():
            return ours
        shapes = zip(_SHAPES, beta_prior(self.prior), strict=True)
        priors = {v.name: shape for name, shape in shapes for v in declared.data if v.is_called(name)}
        return priors | _trials_and_successes(declared, data, taken=set(priors))

    def posterior(self, data: Runs) -> BetaPosterior:
        self._totals(data)  # the answer needs no stopping rule, but a wrong one is still a slip
        successes = sum(data.successes)
        return BetaPosterior(successes, sum(data.trials) - successes, beta_prior(self.prior), self._fair)

    def before_data(self, data: Runs) -> BetaPosterior:
        return BetaPosterior(0, 0, beta_prior(self.prior), self._fair)

    def fair_parameters(self, data: Runs) -> Parameters:
        return {"theta": self._fair}

    def log_likelihood(self, data: Runs, parameters: Parameters) -> np.ndarray:
        trials, successes, awaited, failures = self._totals(data).values()
        # A run that waits ends on a success, so only the trials before that one could come in any order.
        orders = log_multinomial_coefficient(
            [[successes, trials - successes], [max(awaited - 1, 0), failures]]
        )
        theta = np.asarray(parameters["theta"])
        counts = [successes + awaited, trials - successes + failures]
        return log_likelihood(counts, np.stack([theta, 1 - theta], axis=-1)) + orders.sum()

    def simulate(
        self, rng: np.random.Generator, *, size: int, sides: int | None = None, fair: bool = False
    ) -> tuple[Parameters, Runs]:
        if sides is not None or self.stopping != "trials":
            raise InputError("beta-binomial simulates a set number of trials: drop --sides and --stopping.")
        theta = self._fair if fair else rng.beta(*beta_prior(self.prior))
        return {"theta": theta}, Runs("simulated", (size,), (int(rng.binomial(size, theta)),))

    @property
    def _fair(self) -> float:
        return proportion(self.fair, "--fair")

    def _totals(self, data: Runs) -> dict[str, int]:
        given = self.stopping.split(",") if isinstance(self.stopping, str) else self.stopping
        rules = [str(rule).strip().lower() for rule in given]
        if set(rules) - {"trials", "successes"} or len(rules) not in (1, len(data.trials)):
            raise InputError(
                f"--stopping is trials or successes, once or once for each of the {len(data.trials)} runs, "
                f"not {self.stopping!r}."
            )
        n, k = np.array(data.trials, dtype=object), np.array(data.successes, dtype=object)
        waited = (np.array(rules) == "successes") & (k > 0)  # a run with no success did not end at one
        return {
            "trials": sum(n[~waited]),
            "successes": sum(k[~waited]),
            "awaited_successes": sum(k[waited]),
            "failures_while_waiting": sum((n - k)[waited]),
        }


def _trials_and_successes(declared: Declarations, runs: Runs, taken: set[str]) -> dict[str, Any]:
    """The runs as the program declares them: two totals, two arrays of runs, or one 0 or 1 a trial."""
    trials, successes = sum(runs.trials), sum(runs.successes)
    arrays = declared.having(integer=True, sized=True)
    if len(arrays) == 1:
        outcomes = (
            np.arange(few_enough_to_list(trials)) < successes if runs.sequence is None else runs.sequence
        )
        return {arrays[0].size: trials, arrays[0].name: outcomes.astype(int)}
    pair = arrays or [v for v in declared.having(integer=True, sized=False) if v.name not in taken]
    if len(pair) == 2:
        orders = [pair, pair[::-1]]
        bounded = [(n, k) for n, k in orders if k.upper == n.name or n.lower == k.name]
        named = [(n, k) for n, k in orders if n.is_called(_TRIALS) and k.is_called(_SUCCESSES)]
        cased = [(n, k) for n, k in orders if (n.name, k.name) == ("N", "n")]
        for n, k in bounded or named or cased:
            if arrays:
                return {n.size: len(runs.trials), n.name: list(runs.trials), k.name: list(runs.successes)}
            return {n.name: trials, k.name: successes}
    return {}


MODEL = BetaBinomial
