"""A case is a model with its data: from a user's arguments, or from a row of the suite."""

import csv
import inspect
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

from pyanalysis.core.errors import InputError, Question
from pyanalysis.core.files import shipped
from pyanalysis.counts import Source, fair_shares, published, published_fair
from pyanalysis.models.protocol import Model
from pyanalysis.reference.margin import Posterior


@dataclass(frozen=True, eq=False)
class Case:
    name: str
    model: Model[Any]
    data: Any
    summary: str
    """What was read, in a line."""

    @cached_property
    def posterior(self) -> Posterior:
        return self.model.posterior(self.data)

    @cached_property
    def fair_log_likelihood(self) -> float:
        return float(self.model.log_likelihood(self.data, self.model.fair_parameters(self.data)))


def model_names() -> list[str]:
    return sorted(file.stem.replace("_", "-") for file in shipped("stan").glob("*.stan"))


def stan_file(model: Model[Any]) -> Path:
    return shipped("stan") / f"{model.name.replace('-', '_')}.stan"


def model_named(name: str, **options: Any) -> Model[Any]:
    """A model with its options. An option that is None keeps its default."""
    kind = _kind(name)
    return kind(**_accepted(options, kind, kind.name))


def load_cases(name: str, source: Source, **options: Any) -> list[Case]:
    """One case for each data set in `source`. `options` are the model's and its reader's."""
    kind = _kind(name)
    own = inspect.signature(kind).parameters
    if options.get("fair") is None and (fair := published_fair(source)):
        if "fair" in own:
            options["fair"] = fair
        elif len(set(fair_shares(fair).shares)) > 1:
            raise InputError(f"The fair value of {source} is {fair}, but the shares of {name} are equal.")
    model = model_named(name, **{key: value for key, value in options.items() if key in own})
    for_reader = {key: value for key, value in options.items() if key not in own}
    try:
        reading = model.read(source, **_accepted(for_reader, model.read, kind.name))
    except Question as question:
        raise question.keeping(lambda choice: "fair" in own or "fair" not in choice.options) from None
    several = len(reading.items) > 1
    return [
        Case(f"{kind.name} on {item.name if several else _title(source)}", model, item, reading.summary)
        for item in reading.items
    ]


def load_case(name: str, source: Source, **options: Any) -> Case:
    try:
        case, *others = load_cases(name, source, **options)
    except Question as question:
        raise question.keeping(lambda choice: choice.data_sets == 1) from None
    if others:
        raise InputError(f"This takes one data set, and there are several: {case.summary}. Pick a --column.")
    return case


def suite(only: str | None = None) -> list[Case]:
    """One case for each row of data/suite.csv, or for the rows of one model."""
    cases = []
    with (shipped("data") / "suite.csv").open(encoding="utf-8") as rows:
        for row in csv.DictReader(rows):
            name, model, source = row.pop("name"), row.pop("model"), row.pop("data")
            if only is not None and _kind(only).name != model:
                continue
            # A file in the working folder must not stand in for a published data set.
            if entry := published().get(source):
                source, row["fair"] = entry.data, row["fair"] or entry.fair
            case = load_case(model, source, **{key: value or None for key, value in row.items()})
            cases.append(Case(f"{model} on {name}", case.model, case.data, case.summary))
    return cases


def _kind(name: str) -> type[Model[Any]]:
    spelled = str(name).lower().replace("_", "-")
    if spelled not in model_names():
        hint = " A program of your own goes after --stan." if spelled.endswith(".stan") else ""
        raise InputError(f"There is no model {name!r}. Choose from {', '.join(model_names())}.{hint}")
    return import_module(f"pyanalysis.models.{spelled.replace('-', '_')}").MODEL


def _accepted(options: dict[str, Any], taker: Any, model: str) -> dict[str, Any]:
    given = {key: value for key, value in options.items() if value is not None}
    for key in given.keys() - inspect.signature(taker).parameters.keys():
        raise InputError(f"--{key} does not apply to the {model} model.")
    return given


def _title(source: Source) -> str:
    text = (
        Path(source).name if isinstance(source, Path) else source if isinstance(source, str) else "your data"
    )
    return "standard input" if text == "-" else text if len(text) <= 40 else f"…{text[-39:]}"
