"""The rules in common use, each true where it would reject the draws."""

from collections import defaultdict
from collections.abc import Callable, Mapping

import numpy as np

from pyanalysis.draws import Draws
from pyanalysis.draws.chains import variable_of
from pyanalysis.reference.margin import Margin


class EmpiricalMargin:
    """From so many exact draws that the rules can take it as exact."""

    def __init__(self, draws: np.ndarray) -> None:
        self._ordered = np.sort(draws)

    def mean(self) -> float:
        return float(self._ordered.mean())

    def std(self) -> float:
        return float(self._ordered.std())

    def cdf(self, x: np.ndarray) -> np.ndarray:
        return np.searchsorted(self._ordered, x, side="right") / len(self._ordered)


type Margins = Mapping[str, Margin | EmpiricalMargin]

# Each is written as "not within", so that NaN is a rejection.


def rhat(draws: Draws, margins: Margins) -> bool:
    """Any rank-normalised R-hat above 1.01."""
    from arviz_stats.base import array_stats

    with np.errstate(invalid="ignore", divide="ignore"):
        return not all(array_stats.rhat(draws.column(name)) <= 1.01 for name in margins)


def quarter_sd(draws: Draws, margins: Margins) -> bool:
    """stat_comp_benchmarks: any mean more than 0.25 sd off."""
    return not all(abs(draws.column(name).mean() - m.mean()) <= 0.25 * m.std() for name, m in margins.items())


def pymc_ks(draws: Draws, margins: Margins) -> bool:
    """PyMC's sampler tests: KS on every 5th draw, a variable's p-values combined, p below 0.001."""
    from scipy import stats

    p_values = defaultdict(list)
    for name, margin in margins.items():
        if np.any(draws.column(name) % 1):  # it is no test of whole numbers, and would reject correct ones
            p_values[variable_of(name)].append(
                stats.kstest(draws.column(name).ravel()[::5], margin.cdf).pvalue
            )
    with np.errstate(divide="ignore"):
        return not all(stats.combine_pvalues(each).pvalue >= 0.001 for each in p_values.values())


def five_errors(draws: Draws, margins: Margins) -> bool:
    """Inference Gym: any mean or variance more than five standard errors off."""
    from arviz_stats.base import array_stats

    def close(series: np.ndarray, exact: float) -> bool:
        return abs(series.mean() - exact) <= 5 * array_stats.mcse(series)

    return not all(
        close(x := draws.column(name), margin.mean()) and close((x - x.mean()) ** 2, margin.std() ** 2)
        for name, margin in margins.items()
    )


PEERS: dict[str, Callable[[Draws, Margins], bool]] = {
    "R-hat": rhat,
    "mean within 0.25 sd": quarter_sd,
    "PyMC's KS test": pymc_ks,
    "five standard errors": five_errors,
}
