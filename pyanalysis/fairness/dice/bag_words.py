"""Several dice in one ranked table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from pyanalysis.core.results import Description, Table
from pyanalysis.core.words import percent
from pyanalysis.fairness import wording
from pyanalysis.fairness.dice.one_die import Die
from pyanalysis.fairness.dice.one_die_words import leanings, sightings
from pyanalysis.fairness.rule import RISK


def describe_bag(ranked: Sequence[Die], summary: str) -> Description:
    blocks: list[str | Table] = [f"Read {summary}.", _standard(ranked), _table(ranked), _key(ranked)]
    if near_misses := [die.name for die in ranked if _would_be_accused_alone(die)]:
        blocks.append(
            f"Odd enough to accuse on its own, but not among so many: {wording.names(near_misses)}. "
            "Roll on, or judge such a die alone on fresh rolls."
        )
    if any(die.order for die in ranked):
        streaky = [die.name for die in ranked if die.order and die.order.depends_on_last_roll]
        blocks.append(wording.order_findings(streaky, "roll"))
    return Description(_headline(ranked), blocks)


def _headline(ranked: Sequence[Die]) -> str:
    verdicts = Counter(die.verdict for die in ranked)
    biased = [die.name for die in ranked if die.verdict == "biased"]
    lead = (
        f"Biased: {len(biased):,} of {len(ranked):,} dice ({wording.names(biased)})."
        if biased
        else f"None of the {len(ranked):,} dice is shown to be biased."
    )
    if verdicts["fair"]:
        lead += f" {wording.within(ranked[0].rule).capitalize()}: {verdicts['fair']:,}."
    if bounds := [die.bound for die in ranked if die.verdict == "undecided"]:
        least, most = wording.at_most(100 * min(bounds)), wording.at_most(100 * max(bounds))
        points = (
            f"{most} percentage points" if least == most else f"{least} to {most} percentage points, by die"
        )
        lead += (
            f" Undecided: {len(bounds):,}, where no {_subject(ranked)}'s chance is off by more than {points}."
        )
    return lead


def _would_be_accused_alone(die: Die) -> bool:
    return die.verdict != "biased" and bool(replace(die.rule, among=1, picked_from=1).is_biased(die.counts))


def _standard(ranked: Sequence[Die]) -> str:
    rule = ranked[0].rule
    needed = (
        f"a p-value of {1 / rule.bar:.2g} or less" if rule.planned else f"evidence of {rule.bar:,.0f} to 1"
    )
    condition = "provided that the rolls were planned" if rule.planned else "however often you look"
    suspects = round(rule.bar * RISK)
    if suspects == 1:
        return (
            f"These are separate experiments, so each is judged on its own. It takes {needed} to say biased, "
            f"which accuses a fair die at most {percent(RISK)} of the time, {condition}."
        )
    return (
        f"Among {suspects:,} dice some will look odd by luck, so it takes {needed} to say biased. The chance "
        f"that any fair die is accused is then at most {percent(RISK)}, {condition}."
    )


def _table(ranked: Sequence[Die]) -> Table:
    rows = [
        [
            die.name,
            f"{die.counts.size:,}",
            f"{die.rolls:,}",
            wording.verdict_cell(die),
            "proof" if die.sightings else wording.evidence_cell(die.log_evidence, die.p_value),
            wording.at_most(100 * die.bound),
            _which_way(die) if die.verdict == "biased" else "",
        ]
        for die in ranked
    ]
    columns = [
        "Die",
        "Faces",
        "Rolls",
        "Verdict",
        wording.evidence_title(ranked[0].rule),
        "Bound",
        "Which way",
    ]
    shown = len(columns) if any(row[-1] for row in rows) else -1
    return Table("", columns[:shown], [row[:shown] for row in rows])


def _which_way(die: Die) -> str:
    if die.sightings:
        return sightings(die)
    return ", ".join(
        f"face {face} {'+' if seen > fair else '-'}{percent(abs(seen / fair - 1))}"
        for face, seen, fair in leanings(die)
    )


def _key(ranked: Sequence[Die]) -> str:
    rule = ranked[0].rule
    sentences = [] if rule.planned else ['"Evidence" is the odds for biased: below 1, it favours fair.']
    sentences.append(
        f'"Bound" is the most, in percentage points, by which any {_subject(ranked)}\'s chance could be off.'
    )
    if any(die.verdict == "biased" for die in ranked):
        sentences.append('"Which way" is how much too often or too seldom a face came up.')
    if any(die.verdict == "biased" and die.within_tolerance for die in ranked):
        sentences.append(
            f'"Slightly" means that every face is within {percent(rule.tolerance or 0, 4)} of its share.'
        )
    if rule.picked_from == 1:
        sentences.append(
            f"Each bound, and each verdict of fair, holds with {wording.SURE} confidence for its own die."
        )
    return " ".join(sentences)


def _subject(dice: Sequence[Die]) -> str:
    numbered = [die.is_numbered for die in dice]
    return "target number" if all(numbered) else "target number or named face" if any(numbered) else "face"
