"""Which pictures to show, and those that hold draws against the reference."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import ndtri

from pyanalysis.core.words import counted
from pyanalysis.draws import Draws
from pyanalysis.report.plots.canvas import BLUE, GREY, INK, ORANGE, PALE_GREEN, Picture
from pyanalysis.report.plots.labels import number_ticks, shortened
from pyanalysis.validation import draw_pictures
from pyanalysis.validation.posterior.judging.quantity import QuantityCheck
from pyanalysis.validation.posterior.pictures import allowances, bayes_factors
from pyanalysis.validation.posterior.scoring.dependence import Pair
from pyanalysis.validation.posterior.scoring.scores import LOCATION, NULL_VARIANCES
from pyanalysis.validation.wording import LOG_TOTALS

if TYPE_CHECKING:
    from pyanalysis.validation.posterior.result import CaseCheck, Comparison

WIDEST_Z = 3.3


def pictures(result: Comparison) -> Iterator[Picture]:
    if len(result.cases) == 1:
        (case,) = result.cases
        yield from _against_reference(case)
        yield from allowances.of_quantities(case.posterior)
        yield from bayes_factors.of_case(case)
        yield from _trouble(case)
        return
    yield allowances.of_cases(result.cases)
    yield from bayes_factors.of_cases(result.cases)
    worst = allowances.worst_first(result.cases)[0]
    for picture in (*_against_reference(worst), *_trouble(worst)):
        picture.caption = f"For {shortened(worst.name, 60)}, the worst case. {picture.caption}"
        yield picture


def _against_reference(case: CaseCheck) -> Iterator[Picture]:
    check = case.posterior
    if check.quantities and check.preview:
        quantity = _telling_first(case)[0]
        if check.suspects and check.suspects[0].joint:
            yield from _dependence(check.suspects[0], check.preview)
            return
        low, high = quantity.scale.quantiles([-WIDEST_Z, WIDEST_Z])
        span = float(low), float(high)
        yield from draw_pictures.over_exact(check.preview, quantity.name, quantity.scale.cdf, span)
        yield _ecdf_difference(quantity)


def _trouble(case: CaseCheck) -> Iterator[Picture]:
    check = case.posterior
    if check.verdict != "pass" and check.quantities and check.preview:
        least_mixed = sorted(check.quantities, key=lambda it: (it.name in LOG_TOTALS, -it.rhat))
        yield from draw_pictures.ranks(check.preview, least_mixed[0].name)
        yield from draw_pictures.divergences(
            check.preview, [quantity.name for quantity in _telling_first(case)]
        )


def _telling_first(case: CaseCheck) -> list[QuantityCheck]:
    """Failures first and parameters before the log likelihood, as in the verdict's own words."""
    return sorted(
        case.posterior.quantities,
        key=lambda it: (not it.is_suspect, it.name in LOG_TOTALS, -it.excess.max()),
    )


def _dependence(quantity: QuantityCheck, preview: Draws) -> Iterator[Picture]:
    if isinstance(quantity.joint, Pair):
        yield draw_pictures.together(preview, *quantity.joint.names)
    yield _ecdf_difference(quantity)


def _ecdf_difference(quantity: QuantityCheck) -> Picture:
    exact = quantity.exact_cdf
    difference = quantity.ours.totals.cdf - exact
    variance = quantity.standard_errors[LOCATION] ** 2 / NULL_VARIANCES[LOCATION]
    reach = -ndtri(quantity.alphas.min() / 2) * np.sqrt(exact * (1 - exact) * variance)
    caption = (
        f"All {counted(quantity.ours.totals.size, 'draw')}. A dip means too high and a hump too low. "
        "A dip and then a hump means too narrow, and the reverse too wide. The band is a guide: the tests "
        "give the verdict."
    )
    title = f"How far {shortened(quantity.name)} strays from exact"
    picture = Picture(title, "Exact quantile", "Draws' ECDF − exact CDF", caption)
    ax = picture.ax
    ax.plot(exact, difference, color=ORANGE if quantity.is_suspect else BLUE, label="Draws", zorder=3)
    ax.axhline(0, color=INK, lw=1, ls="--", label="Exact")
    ax.fill_between(exact, -reach, reach, fc=PALE_GREEN, ec=GREY, lw=0.4, label="What chance allows")
    number_ticks(ax.xaxis, percent=True)
    number_ticks(ax.yaxis, percent=True)
    picture.add_key()
    return picture
