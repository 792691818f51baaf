"""The evidence on each target, and how the worst one's chains changed."""

from collections.abc import Iterator, Mapping

import numpy as np

from pyanalysis.report.plots.canvas import BLUE, GREY, INK, ORANGE, PALE_GREEN, Picture
from pyanalysis.report.plots.labels import number_ticks
from pyanalysis.report.plots.rows import row_picture, verdict_points
from pyanalysis.validation.battery.kernels.changes import BELOW, CUTS
from pyanalysis.validation.battery.kernels.check import KernelCheck
from pyanalysis.validation.battery.kernels.evidence import Evidence

LEAST, MOST = 1e-2, 1e10
BAND = 3.3
"""In standard errors: 1 in 1,000 at each point."""


def pictures(checks: Mapping[str, KernelCheck]) -> Iterator[Picture]:
    weighed = {name: check.evidence for name, check in checks.items() if check.evidence}
    if not weighed:
        return
    name = max(weighed, key=lambda name: weighed[name].log_wealth)
    if len(checks) > 1:
        yield _overview(checks, weighed[name].log_bar)
    yield _change(name, weighed[name], checks[name].verdict == "fail")


def _overview(checks: Mapping[str, KernelCheck], log_bar: float) -> Picture:
    caption = "Past the dashed line, the kernel is shown to be wrong. Stronger evidence is drawn at the edge."
    picture = row_picture("Evidence against the kernel", list(checks), "Evidence", caption)
    logs = [check.evidence.log_wealth if check.evidence else np.inf for check in checks.values()]
    evidence = np.exp(np.clip(logs, np.log(LEAST), np.log(MOST)))
    ax = picture.ax
    verdict_points(ax, evidence, range(len(checks)), [check.verdict for check in checks.values()])
    ax.axvspan(LEAST / 3, np.exp(log_bar), color=PALE_GREEN, lw=0, zorder=0)
    ax.axvline(np.exp(log_bar), color=INK, ls="--", lw=1, label="Limit")
    ax.set(xscale="log", xlim=(LEAST / 3, 3 * MOST))
    picture.add_key()
    return picture


def _change(name: str, evidence: Evidence, is_wrong: bool) -> Picture:
    row, changes, quantities = evidence.plainest[0], evidence.changes, evidence.quantities
    cuts = quantities.centres[row] + quantities.widths[row] * CUTS
    caption = (
        f"The worst quantity on the worst target, over {changes.chains:,} chains. A hump means that the "
        "steps lower it, and a dip that they raise it. The band is a guide: the evidence gives the verdict."
    )
    quantity = quantities.names[row]
    picture = Picture(
        f"What the steps do to {quantity}, on {name}", quantity, "Ends' ECDF − starts' ECDF", caption
    )
    ax, allowed = picture.ax, BAND * np.sqrt(changes.squares[row, BELOW]) / changes.chains
    change = changes.sums[row, BELOW] / changes.chains
    ax.plot(cuts, change, "o-", ms=4, color=ORANGE if is_wrong else BLUE, label="This kernel", zorder=3)
    ax.axhline(0, color=INK, lw=1, ls="--", label="A right kernel")
    ax.fill_between(cuts, -allowed, allowed, fc=PALE_GREEN, ec=GREY, lw=0.4, label="What chance allows")
    number_ticks(ax.xaxis, most=5)
    number_ticks(ax.yaxis, percent=True)
    picture.add_key()
    return picture
