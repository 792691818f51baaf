"""A result that says little unless it is asked for details."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from pyanalysis.report.result import Result

if TYPE_CHECKING:
    from pyanalysis.report.page import Page


@dataclass(frozen=True, eq=False, repr=False)
class Answer(Result):
    details: bool = field(default=False, kw_only=True)
    """Whether its text goes on to the evidence and the other figures. Its report always does."""

    def _page(self) -> Page:
        return replace(super()._page(), description=replace(self, details=True).describe())

    def _repr_html_(self) -> str:
        return super()._page().fragment()
