"""What the pictures show."""

import io
from dataclasses import dataclass, replace

import matplotlib
import numpy as np
import pytest
from scipy import stats

import pyanalysis
from pyanalysis.core.results import Chart, Code, Description, Heading, Mark, Series, Shade
from pyanalysis.report.plots.labels import shortened
from pyanalysis.report.result import Result
from pyanalysis.validation.calibration.judge import RankCheck

CHART = Chart(
    "Costs in $ and $^",
    "Size",
    "Cost",
    [
        Series("_line", [1, 10, 100], [1, 2, np.inf], low=[0.5, 1, 2], high=[2, 3, 4]),
        Series("points", [1, 10], [2, 3], "points", low=[1, 2], high=[3, 4]),
        Series("bars", [2, 3], [2, 3], "bars"),
    ],
    shades=[Shade("usual", 2, 5)],
    marks=[Mark("limit", y=3)],
    log_x=True,
)


@dataclass(frozen=True, repr=False)
class Story(Result):
    def describe(self):
        return Description(
            "A story.", [Heading("Start"), "Before.", CHART, "After.", Code("if a < b:\n  go()")]
        )

    to_dict = to_frame = None


def drawn(picture, label):
    (artist,) = (child for child in picture.ax.get_children() if child.get_label() == label)
    return artist


def stays_in_band(picture):
    curve = drawn(picture, "Draws").get_xydata()[1:-1]
    return drawn(picture, "What chance allows").get_paths()[0].contains_points(curve).all()


def test_a_chart_is_drawn_in_place_and_skipped_by_the_terminal():
    html = Story()._repr_html_()
    places = [html.index(part) for part in ("<h2>Start", "Before.", "<svg", "After.", "a &lt; b:\n  go()")]
    assert places == sorted(places)
    assert repr(Story()) == "A story.\n\nStart\n=====\n\nBefore.\n\nAfter.\n\n    if a < b:\n      go()"


def test_a_chart_keeps_all_its_labels():
    (picture,) = Story().plot().values()
    key = {text.get_text().strip() for text in picture.legends[0].get_texts()}
    assert key == {"_line", "points", "bars", "usual", "limit"}
    assert ">Costs in $ and $^<" in picture.svg()
    assert picture.ax.get_xscale() == "log"


def test_a_fair_die_is_drawn_inside_its_tolerance():
    result = pyanalysis.dice([900] * 6)
    (die,) = result.dice
    low, high = die.bands[0]
    assert die.verdict == "fair" and die.faces_together.intervals.max() > high
    ends = np.array(next(iter(result.plot().values())).ax.collections[0].get_segments())[..., 1]
    assert ends.shape == (6, 2) and low < ends.min() and ends.max() < high


def test_a_loaded_face_has_a_shape_of_its_own(result_named):
    faces = result_named("d100").plot()["The die, after 5,000 rolls: biased"]
    loaded, rest = drawn(faces, "Too often"), drawn(faces, "Seen, and could be")
    assert list(loaded.get_xdata()) == [99]
    assert loaded.get_marker() != rest.get_marker()


def test_the_evidence_ends_where_the_verdict_stands(result_named):
    result = result_named("d6")
    line = drawn(result.plot()["The evidence as the rolls came in"], "Evidence")
    assert line.get_xydata()[-1] == pytest.approx([1000, result.dice[0].log_evidence])


@pytest.mark.parametrize("planned", [False, True])
def test_only_biased_dice_lie_past_the_bar(planned):
    ranking = pyanalysis.dice(planned=planned).plot()["The 4 dice, ranked"]
    assert (
        drawn(ranking, "Undecided").get_xdata().max()
        < np.log(20)
        < drawn(ranking, "Biased").get_xdata().min()
    )


def test_the_posterior_of_a_rate_is_its_beta_density(result_named):
    picture = result_named("rate").plot()["Prior, likelihood and posterior"]
    x, y = drawn(picture, "Posterior, 95% shaded").get_data()
    assert y == pytest.approx(stats.beta(45, 257).pdf(x))
    shaded = picture.ax.collections[0].get_paths()[0].vertices[:, 0]
    assert np.ptp(stats.beta(45, 257).cdf(shaded)) == pytest.approx(0.95, abs=0.005)


def test_a_pass_stays_inside_every_limit(result_named):
    pictures = result_named("pass").plot()
    assert stays_in_band(pictures["How far mu strays from exact"])
    assert drawn(pictures["Every test"], "Location").get_xdata().max() < 1
    assert "Do the chains agree on mu?" not in pictures


def test_a_failure_shows_its_error_its_ranks_and_its_divergences(result_named):
    result = result_named("fail")
    pictures = result.plot()
    assert not stays_in_band(pictures["How far mu strays from exact"])
    assert drawn(pictures["Every test"], "Location").get_xdata().min() > 1
    assert drawn(pictures["Do the chains agree on mu?"], "Chain 4").get_xdata().max() == pytest.approx(
        1, 0.01
    )
    marks = drawn(pictures["Where the sampler diverged"], "Divergent").get_xdata()
    assert len(marks) == result.cases[0].posterior.divergences > 0


def test_the_band_allows_for_a_reference_made_of_draws():
    def normal(rng, size):
        return {"mu": rng.normal(size=size)}

    result = pyanalysis.check(normal, normal, resolution=0.008, seed=1)
    assert result.verdict == "pass"
    assert stays_in_band(result.plot()["How far mu strays from exact"])


def test_a_failure_with_nothing_to_draw_says_so(result_named):
    pictures = result_named("nan").plot()
    assert pictures == {} and "Nothing to draw" in pictures._repr_html_()


def test_the_suite_puts_its_failures_first(result_named):
    names = [label.get_text() for label in result_named("suite").plot()["All 52 cases"].ax.get_yticklabels()]
    assert names[:2] == ["shifted", "broken"] and len(names) == 52


def test_low_ranks_make_a_hump_above_the_band(result_named):
    ranks = np.random.default_rng(1).integers(0, 70, size=(300, 1))
    result = replace(result_named("sbc"), check=RankCheck.of(["mu"], ranks, 0.001))
    picture = result.plot()["Are the ranks of mu uniform?"]
    band = drawn(picture, "What chance allows").get_paths()[0].vertices[:, 1]
    assert result.check.quantities[0].fault == "too high"
    assert drawn(picture, "mu").get_ydata().max() > band.max() > 0


def test_a_discrete_law_lines_up_with_its_draws():
    draws = np.random.default_rng(1).binomial(4, 0.5, size=(4, 1000))
    result = pyanalysis.check({"k": draws}, {"k": stats.binom(4, 0.5)}, seed=1)
    picture = result.plot()["Draws of k over the exact density"]
    seen = drawn(picture, "Draws").get_data().values
    assert drawn(picture, "Exact").get_ydata() == pytest.approx(seen, abs=0.03)


def test_a_rare_false_alarm_is_not_rounded_away(result_named):
    cells = result_named("faults").plot()["Which rule catches which fault"].ax.texts
    assert [cell.get_text() for cell in cells if cell.get_position()[0] == 0] == ["100", "100", "1"]


def test_plots_leave_no_global_state(result_named):
    from matplotlib import pyplot

    with matplotlib.rc_context({"font.size": 30}):
        pictures = result_named("fit").plot()
        assert pictures._repr_html_().count("<svg") == len(pictures) == 3
        assert matplotlib.rcParams["font.size"] == 30
    assert pyplot.get_fignums() == []
    png = io.BytesIO()
    pictures["Draws of sigma over the exact density"].savefig(png, format="png")
    assert png.getvalue().startswith(b"\x89PNG")


def test_a_long_name_keeps_both_its_ends():
    assert shortened("the blue die from the second set, number 12", 20) == "the blue d…number 12"
