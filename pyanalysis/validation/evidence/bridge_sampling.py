"""`bridge_sampling`: the marginal likelihood of any Stan program."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyanalysis.backends.runner import Runner
from pyanalysis.backends.settings import Settings
from pyanalysis.backends.stan.steps import States
from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike
from pyanalysis.core.options import chosen_seed
from pyanalysis.core.results import Description
from pyanalysis.core.seeds import stream
from pyanalysis.core.verdicts import Verdict, verdict_of
from pyanalysis.draws import Draws
from pyanalysis.draws.readers import read_draws
from pyanalysis.draws.stan_csv import settings_of
from pyanalysis.report.result import Result
from pyanalysis.validation.evidence.measure import Measured, measured
from pyanalysis.validation.parts import Parts, split_of
from pyanalysis.validation.stan_targets import program_target, stan_versions

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class MarginalLikelihood(Result):
    name: str
    log_marginal: float
    standard_error: float
    log_prior_mass: float
    """Of the prior as it is written. `log_marginal` is already divided by it. NaN if it is unknown."""
    draws: int
    doubts: tuple[str, ...]
    """Signs of an error that the standard error cannot count."""
    notes: tuple[str, ...]
    seed: int
    versions: dict[str, str]

    @classmethod
    def of(cls, found: Measured, seed: int) -> MarginalLikelihood:
        return cls(
            found.parts.name,
            found.log_marginal,
            found.standard_error,
            float("nan") if found.prior.doubts else found.prior.divisor,
            found.posterior.draws.size,
            tuple(found.doubts),
            tuple(found.notes),
            seed,
            stan_versions(found.parts.whole),
        )

    @property
    def verdict(self) -> Verdict:
        return verdict_of((), self.doubts)

    def describe(self) -> Description:
        if self.doubts:
            headline = (
                f"INCONCLUSIVE: the log marginal likelihood came to {self.log_marginal:.2f}, with no error "
                "to trust."
            )
            return Description(headline, [f"Do not trust it: {doubt}." for doubt in self.doubts])
        estimate = f"{self.log_marginal:.4f} ± {self.standard_error:.4f}"
        headline = f"The log marginal likelihood is {estimate}, by bridge sampling on {self.draws:,} draws."
        return Description(headline, self.notes or ["The prior's mass is 1."])

    def to_dict(self) -> dict[str, Any]:
        return {"verdict": self.verdict} | asdict(self)

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame([self.to_dict()])[["log_marginal", "standard_error", "draws"]]


def bridge_sampling(
    program: Any,
    data: Mapping[str, Any] | PathLike | None = None,
    *,
    fit: Any = None,
    outcome: str | Sequence[str] | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    warmup: int = Settings.warmup,
    adapt_delta: float = Settings.adapt_delta,
    timeout: float = Settings.timeout,
) -> MarginalLikelihood:
    """The log marginal likelihood of a `.stan` file or a CmdStanModel on `data`, with its standard error.

    A CmdStanPy `fit` made with `save_diagnostics=True` lends its draws. Other fits hold no unconstrained
    draws, so the program is sampled again.

    The constants that `~` drops are put back, and the prior's mass is measured and divided out. An improper
    prior is refused. `outcome` names the data that are modelled, where the text does not show them.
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
    fitted = None
    if files := getattr(fit, "diagnostic_files", None):
        fitted = read_draws(fit), Draws.join([States.of(read_draws(file)).coordinates for file in files])
    parts = Parts(target, split_of(target.executable.program, outcome))
    return MarginalLikelihood.of(measured(parts, stream(seed), fitted), seed)
