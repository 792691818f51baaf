"""A calibration in words and tables."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from pyanalysis.core.results import Description, Table
from pyanalysis.core.verdicts import BUDGET, POWER
from pyanalysis.core.words import counted, percent, rounded_up
from pyanalysis.validation.calibration.judge import RankCheck
from pyanalysis.validation.calibration.outcomes import FATES, LOST, Outcomes
from pyanalysis.validation.calibration.rank_tests import LEVELS
from pyanalysis.validation.calibration.tolerance import ToleranceCheck
from pyanalysis.validation.wording import LEARNED_LIKELIHOOD, MOST_FINDINGS, MOST_QUANTITIES

if TYPE_CHECKING:
    from pyanalysis.validation.calibration.result import Calibration

MOST_NUMBERS = 6


def describe(result: Calibration) -> Description:
    outcomes = result.outcomes
    headline, *opening = _opening(result)
    blocks: list[str | Table] = [*opening]
    if result.blame:
        blocks.insert(0, result.blame.reason)
    if result.simulations < result.asked_for:
        blocks.append(f"The first {result.simulations} fits were all lost, so the run stopped there.")
    if result.check.quantities:
        blocks.append(_quantity_table(result.check))
    if result.check.quantities and LEARNED_LIKELIHOOD in result.ranks:
        blocks.append(
            "The learned likelihood catches a method that ignores the data. It scores the parameters against "
            "what a regression on the data predicts for them."
        )
    if constants := result.constants:
        blocks.append(f"Left out as constant: {_some(constants)}.")
    if factors := result.bayes_factors:
        blocks.append(
            f"Bayes factors ({factors.verdict}): {counted(len(factors.biased), 'small data set')} were made "
            f"fair or biased at random. The factors say that {factors.probabilities.sum():,.0f} ± "
            f"{factors.doubt**0.5:.0f} were biased, and {factors.biased.sum():,} really were."
        )
    if not outcomes.troubled:
        return Description(headline, [*blocks, f"No fit was lost or diverged. The seed was {result.seed}."])
    blocks.append(_trouble_table(outcomes))
    firsts = [numbers[0] for fate in LOST if (numbers := outcomes.numbers(fate))]
    blocks += [f"Simulation {number}: {outcomes.reasons[number]}" for number in firsts]
    blocks.append(f"To get the data of these fits, run again with --seed {result.seed} --save-data FOLDER.")
    return Description(headline, blocks)


def _opening(result: Calibration) -> list[str]:
    """The headline, and what it rests on."""
    name, check, over = result.subject.name, result.check, counted(result.simulations, "simulation")
    name = result.settings.named(name)
    risk = f"A correct method fails this whole run {BUDGET:.1%} of the time at most"
    risk += "." if result.ranker.backend.independent else ", if its thinned draws are independent."
    size = _size_of_the_error(check) if isinstance(check, ToleranceCheck) and check.quantities else None
    if result.verdict == "pass":
        if isinstance(check, ToleranceCheck):
            return [
                f"PASS: {name} is within the tolerance. As measured, {size}.",
                f"Over {over}, every shift in sd and every sd's relative error is within the tolerance of "
                f"{check.tolerance:g}: at most {rounded_up(check.at_most):g}, with {POWER:.0%} confidence. "
                + risk,
            ]
        return [
            f"PASS: {name} is calibrated over {over}: its intervals hold the truth as often as they should.",
            f"{_ruled_out(result)} {risk}",
        ]
    if not check.fits:
        return [f"INCONCLUSIVE: for {name}, every fit was lost. {result.outcomes.reasons[1]}"]
    findings = result.findings
    more = len(findings) - MOST_FINDINGS
    first, *others = [
        *([size] if size and not findings else []),
        *findings[:MOST_FINDINGS],
        *[counted(more, "more finding")] * (more > 0),
        *result.doubts[:MOST_FINDINGS],
    ]
    lead = "But" if size and not findings else "Also:"
    opening = [
        f"{result.verdict.upper()}: for {name}, {first}.",
        f"{lead} {'; '.join(others)}. {risk}" if others else risk,
    ]
    if findings and result.settings.is_approximate and result.tolerance is None:
        opening.append(
            "An approximation is always a little off. --tolerance asks whether it is close enough."
        )
    return opening


def _size_of_the_error(check: ToleranceCheck) -> str:
    held = [percent(end(quantity.coverage[90] for quantity in check.quantities), 3) for end in (min, max)]
    return (
        f"the largest error is that {check.largest.in_words}, and 90% intervals hold the truth "
        f"{' to '.join(dict.fromkeys(held))} of the time"
    )


def _some(items: Sequence[object]) -> str:
    return ", ".join(map(str, items[:MOST_NUMBERS])) + ", …" * (len(items) > MOST_NUMBERS)


def _ruled_out(result: Calibration) -> str:
    check = result.check
    errors = f"posteriors shifted by {rounded_up(check.least_shift):g} sd"
    if math.isfinite(check.least_width_error):
        errors += f" or with an sd off by {percent(rounded_up(check.least_width_error))}"
    if result.bayes_factors:
        errors += f", and Bayes factors off by a factor of {rounded_up(result.bayes_factors.least_factor):g}"
    return f"This rules out {errors}: each would have been caught {POWER:.0%} of the time."


def _quantity_table(check: RankCheck) -> Table:
    noise = 100 * 2 * math.sqrt(0.9 * 0.1 / check.fits)
    title = (
        "A right posterior has a shift of 0 sd and a width of 1, and its 90% interval holds the truth 90% of "
        f"the time: over {counted(check.fits, 'fit')}, give or take {noise:.2g} points."
    )
    shown = list(check.quantities)
    if len(shown) > MOST_QUANTITIES:
        shown = sorted(shown, key=lambda quantity: (not quantity.fault, -quantity.surprise))[:MOST_QUANTITIES]
        title += f" These are the {MOST_QUANTITIES} worst of {len(check.quantities):,} quantities."
    found = check.rows()
    rows = [
        [
            quantity.name,
            f"{(row := found[quantity.name])['shift']:+.2f}",
            f"{row['width']:.2f}" if math.isfinite(row["width"]) else "–",
            *(f"{share:.1%}" for share in quantity.coverage.values()),
            row.get("tolerance") or quantity.fault or "ok",
        ]
        for quantity in shown
    ]
    last = "tolerance" if isinstance(check, ToleranceCheck) else "tests"
    return Table(title, ["quantity", "shift", "width", *(f"{level}%" for level in LEVELS), last], rows)


def _trouble_table(outcomes: Outcomes) -> Table:
    groups = {words: outcomes.numbers(fate) for fate, words in FATES.items() if fate != "ranked"}
    groups["had divergences"] = outcomes.divergent
    rows = [
        [
            words,
            f"{len(numbers):,}",
            percent(len(numbers) / len(outcomes)),
            _some(numbers),
        ]
        for words, numbers in groups.items()
        if numbers
    ]
    return Table("Troubled fits", ["fits that", "count", "share", "simulations"], rows)
