"""The output files of CmdStan and RStan."""

import gzip
import io
import itertools
import math
import re
from pathlib import Path
from typing import Any

import pandas as pd

from pyanalysis.core.errors import InputError
from pyanalysis.draws.chains import Draws, flat_name


def settings_of(file: Path) -> dict[str, str]:
    """The settings that CmdStan writes in comments above the header. Empty for any other file."""
    with io.TextIOWrapper(_opened(file), encoding="utf-8-sig", errors="replace") as lines:
        comments = "".join(itertools.takewhile(lambda line: line[0] == "#" or line.isspace(), lines))
    settings = dict(re.findall(r"#\s*(\w+) ?= ?([\w.+-]+)", comments))
    return settings if "stan_version_major" in settings else {}


def read_stan_csv(file: Path) -> Draws:
    """One chain, without its warm-up."""
    with _opened(file) as stream:
        text = stream.read()
    try:
        table = pd.read_csv(io.BytesIO(text), comment="#", dtype=float, encoding_errors="replace")
    except ValueError as error:
        raise InputError(f"{file.name} is not a whole CmdStan file: {str(error).strip()}") from None
    settings = settings_of(file)
    rows = table.to_numpy()
    if "method" not in settings and "sampler_t" in settings:  # RStan's words for the same
        samples = int(settings["iter"]) - int(settings["warmup"])
        settings |= {"method": "sample", "num_warmup": settings["warmup"], "num_samples": str(samples)}
    if settings.get("method") == "sample":
        thin = int(settings.get("thin", 1))
        warmup, wanted = (math.ceil(int(settings[key]) / thin) for key in ("num_warmup", "num_samples"))
        # The header may promise warm-up rows that were cut out since: the number of rows decides.
        saved_warmup = settings.get("save_warmup") in ("1", "true")
        finished = b"Elapsed Time" in text[-2000:] or (text.endswith(b"\n") and not saved_warmup)
        if len(rows) != warmup + wanted and not (len(rows) == wanted and finished):
            raise InputError(f"{file.name} is cut short or edited: it should hold {wanted:,} draws.")
        rows = rows[len(rows) - wanted :]
    elif settings.get("method") == "variational":
        rows = rows[1:]  # the first row is the mean
    return Draws(tuple(map(bracketed, table.columns)), rows[None])


def _opened(file: Path) -> Any:
    return gzip.open(file) if file.suffix.lower() == ".gz" else file.open("rb")


def bracketed(column: str) -> str:
    variable, *index = column.split(".")
    return flat_name(variable, [int(i) for i in index]) if all(map(str.isdigit, index)) else column
