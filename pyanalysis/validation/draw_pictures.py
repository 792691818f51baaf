"""Pictures of draws, for fits and checks alike."""

import math
import warnings
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from pyanalysis.core.words import counted
from pyanalysis.draws import Draws
from pyanalysis.report.plots.canvas import BLUE, COLOURS, DASHES, GREY, INK, ORANGE, Picture
from pyanalysis.report.plots.labels import number_ticks, shortened

BINS = 40
LARGEST = 1e150  # Matplotlib's own arithmetic overflows on axes much longer than this.
MOST_CHAINS, MOST_RANKED, MOST_DOTS = 6, 500, 800


def over_exact(
    draws: Draws, name: str, cdf: Callable[[np.ndarray], np.ndarray], span: tuple[float, float]
) -> Iterator[Picture]:
    """A histogram under the exact shares of the same bins, so that poles and discrete laws draw well too."""
    values = np.clip(draws.column(name).ravel(), -LARGEST, LARGEST)
    ends = np.clip([*span, *np.quantile(values, [0.002, 0.998])], -LARGEST, LARGEST)
    edges = np.unique(np.linspace(ends.min(), ends.max(), BINS + 1))
    if edges.size <= BINS:  # too narrow for floats to divide
        return
    # As in NumPy's histogram, a bin holds its left edge, and the last holds both.
    exact = np.diff(cdf(np.append(np.nextafter(edges[:-1], -np.inf), edges[-1])))
    shown = shortened(name)
    caption = f"{counted(values.size, 'draw')}, in {BINS} equal bins."
    picture = Picture(f"Draws of {shown} over the exact density", shown, "Share in each bin", caption)
    ax = picture.ax
    ax.stairs(
        np.histogram(values, edges)[0] / values.size, edges, fill=True, fc=BLUE, alpha=0.5, label="Draws"
    )
    ax.plot((edges[1:] + edges[:-1]) / 2, exact, color=INK, label="Exact")
    number_ticks(ax.xaxis, most=5)
    number_ticks(ax.yaxis, percent=True)
    picture.add_key()
    yield picture


def ranks(draws: Draws, name: str) -> Iterator[Picture]:
    """ArviZ's rank plot, drawn on our axes so that pyplot keeps no figure."""
    import xarray as xr
    from arviz_plots import PlotCollection, plot_rank

    values = draws.column(name)[:MOST_CHAINS, :: math.ceil(draws.length / MOST_RANKED)]
    chains = range(len(values))
    if len(chains) < 2 or values.min() == values.max():
        return
    caption = (
        "Chains that agree with each other stay near zero, and one that explores a region of its own bows "
        "away. Chains can agree and still all be wrong."
    )
    title = f"Do the chains agree on {shortened(name)}?"
    picture = Picture(title, "Rank among all the draws", "Chain's ECDF − uniform", caption)
    posterior = xr.Dataset(
        {"x": (("chain", "draw"), values)}, {"chain": chains, "draw": range(values.shape[1])}
    )
    target = xr.Dataset(
        {"figure": np.array(picture, dtype=object), "plot": np.array(picture.ax, dtype=object)}
    )
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore", FutureWarning)  # xarray's, about ArviZ
        plot_rank(
            xr.DataTree.from_dict({"posterior": posterior}),
            plot_collection=PlotCollection(
                posterior, xr.DataTree(target), aes={"overlay": ["chain"]}, backend="matplotlib"
            ),
            visuals={"title": False, "xlabel": False, "remove_axis": False},
        )
    # ArviZ marks the result of its own test, which has another error rate and could seem to overrule ours.
    for mark in (*picture.ax.texts, *picture.ax.collections):
        mark.remove()
    for chain, line in enumerate(picture.ax.lines):
        line.set(color=COLOURS[chain], linestyle=DASHES[chain], linewidth=1.3, label=f"Chain {chain + 1}")
    picture.ax.axhline(0, color=GREY, lw=0.8)
    picture.ax.set_ylim(*1.1 * np.array(picture.ax.get_ylim()))
    number_ticks(picture.ax.xaxis, percent=True)
    number_ticks(picture.ax.yaxis, percent=True)
    picture.add_key()
    yield picture


def together(draws: Draws, one: str, other: str) -> Picture:
    x, y = (
        np.clip(draws.column(name).ravel()[:: draws.size // MOST_DOTS + 1], -LARGEST, LARGEST)
        for name in (one, other)
    )
    title = f"How {shortened(one)} and {shortened(other)} go together"
    picture = Picture(title, shortened(one), shortened(other), f"{counted(len(x), 'draw')} of the sampler's.")
    picture.ax.plot(x, y, ".", color=ORANGE, ms=4, alpha=0.5)
    number_ticks(picture.ax.xaxis, most=5)
    number_ticks(picture.ax.yaxis)
    return picture


def divergences(draws: Draws, names: Sequence[str]) -> Iterator[Picture]:
    """Against the first two of `names`, or against time if there is only one."""
    if not draws.divergences:
        return
    diverged = draws.column("divergent__").ravel() != 0
    y = draws.column(names[0]).ravel()
    x = draws.column(names[1]).ravel() if names[1:] else np.tile(np.arange(draws.length), draws.chains)
    caption = (
        f"{draws.divergences:,} of {counted(draws.size, 'draw')} diverged. Where they gather, the sampler "
        "cannot follow the posterior's curvature."
    )
    x_label = shortened(names[1]) if names[1:] else "Draw"
    picture = Picture("Where the sampler diverged", x_label, shortened(names[0]), caption)
    for chosen, label, marker, colour in (
        (~diverged, "Draws", ".", BLUE),
        (diverged, "Divergent", "x", ORANGE),
    ):
        dots = np.flatnonzero(chosen)[:: chosen.sum() // MOST_DOTS + 1]
        points = np.clip([x[dots], y[dots]], -LARGEST, LARGEST)
        picture.ax.plot(
            *points, marker, color=colour, ms=4, alpha=0.35 if marker == "." else 0.9, label=label
        )
    number_ticks(picture.ax.xaxis, most=5)
    number_ticks(picture.ax.yaxis)
    picture.add_key()
    yield picture
