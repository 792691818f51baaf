"""`bridge_sampling`: the marginal likelihood of any Stan program."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pyanalysis.backends.runner import Runner
from pyanalysis.backends.settings import Settings
from pyanalysis.backends.stan.density import unconstrained_points
from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike
from pyanalysis.core.options import chosen_seed
from pyanalysis.core.results import Description
from pyanalysis.core.seeds import stream
from pyanalysis.draws.chains import variable_of
from pyanalysis.draws.readers import read_draws
from pyanalysis.draws.stan_csv import settings_of
from pyanalysis.report.result import Result
from pyanalysis.stats.diagnostics import MOST_DIVERGENT, split_rhat
from pyanalysis.validation.evidence.judge import LARGEST_ERROR
from pyanalysis.validation.evidence.marginal import log_marginal, log_marginal_of_draws
from pyanalysis.validation.stan_targets import program_target, stan_versions

HIGHEST_RHAT = 1.05


@dataclass(frozen=True, repr=False)
class MarginalLikelihood(Result):
    log_marginal: float
    standard_error: float
    draws: int
    doubts: tuple[str, ...]
    """Signs that the draws missed part of the posterior, which the standard error cannot count."""
    seed: int
    versions: dict[str, str]

    def describe(self) -> Description:
        estimate = f"{self.log_marginal:.4f} ± {self.standard_error:.4f}"
        headline = f"The log marginal likelihood is {estimate}, by bridge sampling on {self.draws:,} draws."
        return Description(headline, [f"Do not trust it: {doubt}." for doubt in self.doubts])

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame([self.to_dict()])[["log_marginal", "standard_error", "draws"]]


def bridge_sampling(
    program: Any,
    data: Mapping[str, Any] | PathLike | None = None,
    *,
    fit: Any = None,
    seed: int | None = None,
    jobs: int | None = None,
    warmup: int = Settings.warmup,
    adapt_delta: float = Settings.adapt_delta,
    timeout: float = Settings.timeout,
) -> MarginalLikelihood:
    """The log marginal likelihood of a `.stan` file or a CmdStanModel on `data`, with its standard error.

    A CmdStanPy `fit` made with `save_diagnostics=True` lends its draws. Other fits hold no unconstrained
    draws, so the program is sampled again.

    The constants that `~` drops are put back. What the program never states cannot be: each prior must be
    proper, and one that a parameter's bounds cut short needs its `T[, ]`.
    """
    seed, settings = chosen_seed(seed), Settings(warmup, adapt_delta, timeout)
    file = getattr(program, "stan_file", program)
    if not isinstance(file, str | os.PathLike):
        raise InputError(
            "A fit does not hold its program. Call bridge_sampling('model.stan', data, fit=fit)."
        )
    # The fit's seed made its `transformed data`, so it is part of the model that was fitted.
    stan_seed = int(settings_of(Path(fit.csv_files[0]))["seed"]) if hasattr(fit, "csv_files") else seed
    target = program_target(file, data, Runner(jobs), settings, stan_seed)
    if files := getattr(fit, "diagnostic_files", None):
        points = np.stack([unconstrained_points(read_draws(file)) for file in files])
        draws = read_draws(fit)
        estimate = log_marginal_of_draws(target, draws, points, stream(seed))
    else:
        estimate, draws = log_marginal(target, stream(seed))

    declared = {*target.executable.variables["parameters"], "lp__"}
    sampled = draws.select([name for name in draws.names if variable_of(name) in declared])
    rhat = np.nanmax(split_rhat(sampled.values.transpose(2, 0, 1)))
    doubts = {
        f"R-hat is {rhat:.2f}": rhat > HIGHEST_RHAT,
        f"{draws.divergences:,} draws diverged": draws.divergences > MOST_DIVERGENT * draws.size,
        "the standard error is too large to be exact itself": not estimate.standard_error <= LARGEST_ERROR,
    }
    found = tuple(doubt for doubt, holds in doubts.items() if holds)
    return MarginalLikelihood(
        estimate.value, estimate.standard_error, draws.size, found, seed, stan_versions(target)
    )
