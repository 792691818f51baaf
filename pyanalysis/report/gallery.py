"""A result's pictures, by title."""

from collections.abc import Iterable

from pyanalysis.core.results import Chart, Description
from pyanalysis.report.plots.canvas import Picture
from pyanalysis.report.plots.chart import draw_chart


class Gallery(dict[str, Picture]):
    """Matplotlib figures by title. A notebook shows them all."""

    def _repr_html_(self) -> str:
        return "".join(picture._repr_html_() for picture in self.values()) or "<p>Nothing to draw.</p>"


def gallery(pictures: Iterable[Picture], description: Description) -> Gallery:
    """The pictures, then the charts in the description."""
    charts = [draw_chart(block) for block in description.blocks if isinstance(block, Chart)]
    found = Gallery()
    for picture in (*pictures, *charts):
        is_repeat = picture.title in found  # two dice may share a name
        found[f"{picture.title} ({len(found) + 1})" if is_repeat else picture.title] = picture
    return found
