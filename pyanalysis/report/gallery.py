"""Which pictures a result has."""

from importlib import import_module

from pyanalysis.core.results import Chart, Result
from pyanalysis.report.plots.canvas import Picture, house_style
from pyanalysis.report.plots.chart import draw_chart

# By name, because importing the classes would load Stan's libraries for the sake of a die.
_MODULES = {
    "Audit": "faults",
    "Calibration": "sbc",
    "Comparison": "compare",
    "DiceResult": "dice",
    "Exact": "exact",
    "Fit": "fit",
    "PlanResult": "plan",
    "RateResult": "rate",
}


class Gallery(dict[str, Picture]):
    """Matplotlib figures by title. A notebook shows them all."""

    def _repr_html_(self) -> str:
        return "".join(picture._repr_html_() for picture in self.values()) or "<p>Nothing to draw.</p>"


def figures(result: Result) -> Gallery:
    """The pictures for this kind of result, then the charts in its description."""
    charts = [draw_chart(block) for block in result.describe().blocks if isinstance(block, Chart)]
    gallery = Gallery()
    for picture in (*leading_pictures(result), *charts):
        is_repeat = picture.title in gallery  # two dice may share a name
        gallery[f"{picture.title} ({len(gallery) + 1})" if is_repeat else picture.title] = picture
    return gallery


def leading_pictures(result: Result) -> list[Picture]:
    """The pictures that stand between a page's verdict and its numbers."""
    if (name := _MODULES.get(type(result).__name__)) is None:
        return []
    with house_style():
        return list(import_module(f"pyanalysis.report.plots.{name}").pictures(result))
