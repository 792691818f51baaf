"""A calibration in words and tables."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from pyanalysis.core.results import Description, Table
from pyanalysis.core.verdicts import BUDGET, POWER
from pyanalysis.core.words import counted, percent, rounded_up
from pyanalysis.validation.calibration.judge import RankCheck
from pyanalysis.validation.calibration.outcomes import FATES, LOST, Outcomes
from pyanalysis.validation.calibration.quantity import LEVELS
from pyanalysis.validation.wording import MOST_FINDINGS, MOST_QUANTITIES

if TYPE_CHECKING:
    from pyanalysis.validation.calibration.result import Calibration

MOST_NUMBERS = 6


def describe(result: Calibration) -> Description:
    name, outcomes = result.subject.name, result.outcomes
    risk = f"A correct model fails this whole run with probability at most {BUDGET}."
    blocks: list[str | Table] = []
    if result.verdict == "pass":
        headline = f"PASS: {name} is calibrated over {counted(result.simulations, 'simulation')}."
        blocks.append(f"{_ruled_out(result)} {risk}")
    else:
        more = len(result.findings) - MOST_FINDINGS
        first, *others = [
            *result.findings[:MOST_FINDINGS],
            *[counted(more, "more finding")] * (more > 0),
            *result.doubts[:MOST_FINDINGS],
        ]
        headline = f"{result.verdict.upper()}: for {name}, {first}."
        blocks.append(f"Also: {'; '.join(others)}. {risk}" if others else risk)
    if result.simulations < result.asked_for:
        blocks.append(f"The first {result.simulations} fits were all lost, so the run stopped there.")
    if not result.has_log_likelihood:
        blocks.append(
            "The log likelihood was not ranked, so a model that ignores its data would pass. "
            "It is ranked when the program generates a log_lik."
        )
    if result.check.quantities:
        blocks.append(_quantity_table(result.check))
    if factors := result.bayes_factors:
        blocks.append(
            f"Bayes factors ({factors.verdict}): of {counted(len(factors.biased), 'small data set')} from "
            f"both hypotheses, they expect {factors.probabilities.sum():,.0f} ± {factors.doubt**0.5:.0f} "
            f"to be biased, and {factors.biased.sum():,} were."
        )
    if not outcomes.troubled:
        return Description(headline, [*blocks, f"No fit was lost or diverged. The seed was {result.seed}."])
    blocks.append(_trouble_table(outcomes))
    firsts = [numbers[0] for fate in LOST if (numbers := outcomes.numbers(fate))]
    blocks += [f"Simulation {number}: {outcomes.reasons[number]}" for number in firsts]
    blocks.append(f"To get the data of these fits, run again with --seed {result.seed} --save-data FOLDER.")
    return Description(headline, blocks)


def _ruled_out(result: Calibration) -> str:
    check = result.check
    errors = f"posteriors shifted by {rounded_up(check.least_shift):g} sd"
    if math.isfinite(check.least_width_error):
        errors += f" or with an sd off by {percent(rounded_up(check.least_width_error))}"
    if result.bayes_factors:
        errors += f", and Bayes factors off by a factor of {rounded_up(result.bayes_factors.least_factor):g}"
    return f"With {POWER:.0%} power, this rules out {errors}."


def _quantity_table(check: RankCheck) -> Table:
    noise = 100 * 2 * math.sqrt(0.9 * 0.1 / check.fits)
    title = (
        f"Over {counted(check.fits, 'fit')}: the draws' shift in sd, their width over the right width, and "
        f"how often each central interval held the truth (by chance, ± {noise:.2g} points at 90%)."
    )
    shown = list(check.quantities)
    if len(shown) > MOST_QUANTITIES:
        shown = sorted(shown, key=lambda quantity: (not quantity.fault, -quantity.surprise))[:MOST_QUANTITIES]
        title += f" These are the {MOST_QUANTITIES} least uniform of {len(check.quantities):,} quantities."
    rows = [
        [
            quantity.name,
            f"{quantity.shift:+.2f}",
            f"{quantity.width:.2f}" if math.isfinite(quantity.width) else "–",
            *(f"{share:.1%}" for share in quantity.coverage.values()),
            quantity.fault or "ok",
        ]
        for quantity in shown
    ]
    return Table(title, ["quantity", "shift", "width", *(f"{level}%" for level in LEVELS), "tests"], rows)


def _trouble_table(outcomes: Outcomes) -> Table:
    groups = {words: outcomes.numbers(fate) for fate, words in FATES.items() if fate != "ranked"}
    groups["had divergences"] = outcomes.divergent
    rows = [
        [
            words,
            f"{len(numbers):,}",
            percent(len(numbers) / len(outcomes)),
            ", ".join(map(str, numbers[:MOST_NUMBERS])) + ", …" * (len(numbers) > MOST_NUMBERS),
        ]
        for words, numbers in groups.items()
        if numbers
    ]
    return Table("Troubled fits", ["fits that", "count", "share", "simulations"], rows)
