"""`fit`: Stan's posterior, with diagnostics and the exact values beside it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyanalysis.backends.runner import Runner
from pyanalysis.backends.settings import Settings
from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike, atomic, destination, saving
from pyanalysis.core.options import chosen_seed, whole
from pyanalysis.core.progress import progress
from pyanalysis.core.results import Description, Table
from pyanalysis.core.seeds import stream
from pyanalysis.core.words import counted, to_precision
from pyanalysis.counts import Source
from pyanalysis.draws import Draws
from pyanalysis.models.cases import Case, load_case
from pyanalysis.report.result import Result
from pyanalysis.validation.chains import CHAINS, FIRST_LENGTH
from pyanalysis.validation.stan_targets import our_targets, stan_versions

if TYPE_CHECKING:
    from xarray import DataTree

    from pyanalysis.report.plots.canvas import Picture

MOST_NUMBERS = 10**8


@dataclass(frozen=True, repr=False, eq=False)
class Fit(Result):
    case: Case
    draws: Draws
    seed: int
    versions: dict[str, str]

    @cached_property
    def datatree(self) -> DataTree:
        """The draws as ArviZ holds them."""
        tree = self.draws.to_datatree()
        tree.attrs.update({"case": self.case.name, "seed": str(self.seed)} | self.versions)
        return tree

    def save(self, path: PathLike) -> None:
        """Write the draws as netCDF, which ArviZ and `compare --draws` read."""
        # HDF5 crashes on a full disk, so it writes to memory and we write the file.
        with atomic(destination(path)) as draft:
            draft.write_bytes(self.datatree.to_netcdf(engine="h5netcdf"))

    def describe(self) -> Description:
        table = self._table
        rows = [
            [
                str(name),
                *(to_precision(row[key], row["exact_sd"]) for key in table.columns[:5]),
                *(f"{row[key]:,.0f}" for key in ("ess_bulk", "ess_tail")),
                f"{row['rhat']:.3f}",
            ]
            for name, row in table.iterrows()
        ]
        columns = ["parameter", "mean", "± MCSE", "exact", "sd", "exact", "bulk ESS", "tail ESS", "R-hat"]
        headline = (
            f"Fitted {self.case.name}: {counted(self.draws.size, 'draw')}, {self.draws.divergences:,} "
            f"divergent, lowest ESS {table['ess_bulk'].min():,.0f}, highest R-hat {table['rhat'].max():.3f}."
        )
        advice = (
            "MCSE is the error of a mean from its draws. ESS is how many independent draws they are worth, "
            "and R-hat is near 1 when the chains agree. For a verdict with known error rates, "
            "run `compare` on the same model and data."
        )
        return Description(
            headline, [f"Read {self.case.summary}.", Table("Posterior", columns, rows), advice]
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "case": self.case.name,
            "draws": self.draws.size,
            "divergences": self.draws.divergences,
            "parameters": self._table.to_dict(orient="index"),
            "seed": self.seed,
            "versions": self.versions,
        }

    def to_frame(self) -> pd.DataFrame:
        return self._table.copy()

    def _pictures(self) -> Iterator[Picture]:
        from pyanalysis.validation.fit.pictures import pictures

        return pictures(self)

    @cached_property
    def _table(self) -> pd.DataFrame:
        from arviz_stats.base import array_stats

        margins = self.case.posterior.margins
        series = self.draws.select(list(margins)).values.transpose(2, 0, 1)
        with np.errstate(invalid="ignore", divide="ignore"):
            columns = {
                "mean": series.mean(axis=(1, 2)),
                "mcse": array_stats.mcse(series),
                "exact_mean": [margin.mean() for margin in margins.values()],
                "sd": series.std(axis=(1, 2), ddof=1),
                "exact_sd": [margin.std() for margin in margins.values()],
                "ess_bulk": array_stats.ess(series),
                "ess_tail": array_stats.ess(series, method="tail", prob=(0.05, 0.95)),
                "rhat": array_stats.rhat(series),
            }
        return pd.DataFrame(columns, index=list(margins))


def fit(
    model: str,
    data: Source,
    *,
    chains: int = CHAINS,
    samples: int = FIRST_LENGTH,
    save: PathLike | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    warmup: int = Settings.warmup,
    adapt_delta: float = Settings.adapt_delta,
    timeout: float = Settings.timeout,
    **options: Any,
) -> Fit:
    """Stan's posterior, as `chains` chains of `samples` draws. `options` are as in `exact`."""
    seed, runner, settings = chosen_seed(seed), Runner(jobs), Settings(warmup, adapt_delta, timeout)
    chains, samples = whole(chains, "--chains", least=2, most=256), whole(samples, "--samples", least=10)
    file = None if save is None else destination(save)
    case = load_case(model, data, **options)
    parameters = list(case.posterior.margins)
    if chains * samples * len(parameters) > MOST_NUMBERS:
        raise InputError(f"A fit holds at most {MOST_NUMBERS:,} numbers. Ask for fewer --samples.")
    (target,) = our_targets([case], runner, settings)
    with progress("Sampling", chains) as advance:
        draws = target.sample(stream(seed), chains=chains, draws=samples, advance=advance)
    kept = draws.select([*parameters, *(name for name in draws.names if name.endswith("__"))])
    result = Fit(case, kept, seed, stan_versions(target))
    if file:
        with saving(result):
            result.save(file)
    return result
