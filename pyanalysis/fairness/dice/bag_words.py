"""Several dice: the verdict on them all, then one ranked table."""

import shlex
from collections.abc import Sequence
from dataclasses import replace

from pyanalysis.core.results import Block, Description, Table
from pyanalysis.core.words import counted, percent
from pyanalysis.fairness import wording
from pyanalysis.fairness.dice.collection import Collection
from pyanalysis.fairness.dice.means import differences
from pyanalysis.fairness.dice.one_die import Die
from pyanalysis.fairness.dice.one_die_details import mean_cells
from pyanalysis.fairness.dice.one_die_words import oddest_faces, sightings
from pyanalysis.fairness.judged_counts import LOG_HINT

MOST_ROWS = 20
VAGUE = 0.5  # a spread that could be this large says little
OF_GROUPS = {"biased": "not all fair", "fair": "all fair", "undecided": "undecided"}


def describe_bag(whole: Collection, ranked: Sequence[Die], summary: str, details: bool) -> Description:
    rule, blocks = ranked[0].rule, list[Block]([f"Read {summary}."])
    if whole.groups:
        blocks = [_fairer_group(whole.groups), *blocks, _groups(whole.groups, details)]
    elif column := ranked[0].data.could_group_by:
        blocks.append(f"To compare them by {column}, add --by {shlex.quote(column)}.")
    blocks += [_dice(ranked, details), *_higher_and_lower(ranked)]
    is_excluded = any(die.verdict == "undecided" and die.mean and die.mean.leans for die in ranked)
    blocks += [wording.RANGE_IS_NO_VERDICT] * is_excluded
    streaky = [die.name for die in ranked if die.is_streaky]
    if streaky or (details and any(die.order for die in ranked)):
        blocks.append(wording.order_findings(streaky, rule, "roll"))
    if details:
        blocks += [_standard(whole, ranked), _key(ranked)]
    if near_misses := [die.name for die in ranked if _would_be_accused_alone(die)]:
        blocks.append(
            f"Odd enough to accuse on its own, but not among so many: {wording.names(near_misses)}. "
            "Roll on, or judge such a die alone on fresh rolls."
        )
    go_on = wording.go_on(rule, "rolls") if whole.verdict == "undecided" else ""
    return Description(
        _headline(whole, ranked), [*blocks, f"{go_on} {wording.promise(rule, details)}".strip()]
    )


def _headline(whole: Collection, ranked: Sequence[Die]) -> str:
    dice, rule = f"{whole.size:,} dice", ranked[0].rule
    if whole.verdict == "fair":
        return f"{wording.within(rule).capitalize()}: all {dice}."
    if whole.verdict == "undecided":
        is_odd = whole.log_evidence >= LOG_HINT or any(_is_suspect(die) for die in ranked)
        lead = (
            f"Undecided: some of these {dice} look suspicious, but the rolls cannot prove it."
            if is_odd
            else f"Undecided: these {dice} look normal so far, but the rolls cannot prove them all fair."
        )
        if whole.spread.interval[1] > VAGUE:
            return f"{lead} There are too few to say how uneven they typically are."
        return (
            f"{lead} A typical face is probably within {percent(whole.spread.interval[1])} of its fair share."
        )
    biased = [die.name for die in ranked if die.verdict == "biased"]
    which = (
        f"{len(biased):,} {'is' if len(biased) == 1 else 'are'} shown to be biased: {wording.names(biased)}"
        if biased
        else "The rolls cannot yet say which are at fault"
    )
    if any(die.sightings for die in ranked):
        return f"Biased: these {dice} are not all fair. {which}."
    typical = f"A typical face is about {percent(whole.spread.mean)} off its fair share ({_range(whole)})"
    return f"Biased: these {dice} are not all fair. {which}. {typical}."


def _is_suspect(die: Die) -> bool:
    return die.is_streaky or _would_be_accused_alone(die) or bool(die.mean and die.mean.leans)


def _range(group: Collection) -> str:
    return " to ".join(map(percent, group.spread.interval))


def _groups(groups: Sequence[Collection], details: bool) -> Table:
    ranked = sorted(groups, key=lambda group: (group.verdict != "biased", -group.spread.mean))
    rows = [
        [it.name, f"{it.size:,}", OF_GROUPS[it.verdict], percent(it.spread.mean), _range(it)]
        + [wording.evidence_cell(it.log_evidence, it.p_value)] * details
        for it in ranked[: None if details else MOST_ROWS]
    ]
    columns = ["Group", "Dice", "Verdict", "A typical face is off by", "Probably"]
    title = f"The first {len(rows)} of {len(ranked):,} groups:" if len(rows) < len(ranked) else ""
    return Table(title, columns + ["Evidence" if groups[0].p_value is None else "p-value"] * details, rows)


def _fairer_group(groups: Sequence[Collection]) -> str:
    best = min(groups, key=lambda group: group.spread.interval[1])
    worse = [
        it for it in groups if it.verdict == "biased" and it.spread.interval[0] > best.spread.interval[1]
    ]
    if not worse:
        return "The rolls cannot yet say which group is fairer."
    worst = max(worse, key=lambda group: group.spread.mean)
    return (
        f"Group {best.name} is probably fairer than {wording.names([it.name for it in worse])}: a typical "
        f"face is about {percent(best.spread.mean)} off its share in {best.name}, and "
        f"{percent(worst.spread.mean)} in {worst.name}."
    )


def _would_be_accused_alone(die: Die) -> bool:
    alone = replace(die.rule, among=1, picked_from=1)
    return die.verdict != "biased" and alone.verdict_from(die.log_evidence, die.p_value, False) == "biased"


def _dice(ranked: Sequence[Die], details: bool) -> Table:
    def row(die: Die) -> dict[str, str]:
        cells = {"Die": die.name, "Rolls": f"{die.rolls:,}", "Verdict": wording.verdict_cell(die)}
        cells |= zip(
            ("Average", "If fair", "Could really be"),
            mean_cells(die.mean) if die.mean else [""] * 3,
            strict=True,
        )
        if details:
            evidence = wording.evidence_cell(die.log_evidence, die.p_value)
            cells |= {wording.evidence_title(die.rule): evidence, "Bound": wording.at_most(100 * die.bound)}
        return cells | {"Which way": _which_way(die) if die.verdict == "biased" else ""}

    rows = [row(die) for die in ranked[: None if details else MOST_ROWS]]
    columns = [column for column in rows[0] if any(cells[column] for cells in rows)]
    title = f"The {len(rows)} most suspect (--details and --csv list all):" if len(rows) < len(ranked) else ""
    return Table(title, columns, [[cells[column] for column in columns] for cells in rows])


def _which_way(die: Die) -> str:
    if die.sightings:
        return sightings(die)
    if die.leans:
        return f"rolls {die.leans}"
    return ", ".join(
        f"face {face} {'+' if seen > fair else '-'}{percent(abs(seen / fair - 1))}"
        for face, seen, fair in oddest_faces(die)
    )


def _higher_and_lower(ranked: Sequence[Die]) -> list[str]:
    sentences = []
    for die, others in differences(ranked).items():
        if higher := [it.name for it in others if it.mean and die.mean and it.mean.seen > die.mean.seen]:
            sentences.append(f"{die.name} rolls lower than {wording.names(higher)}")
    if sentences:
        rest = len(sentences) - wording.MOST_NAMED
        more = f" So do {counted(rest, 'more die', 'more dice')}: see --csv." if rest > 0 else ""
        return [f"Shown to differ: {'; '.join(sentences[: wording.MOST_NAMED])}.{more}"]
    return ["No die is shown to roll higher than another."] * any(die.mean for die in ranked)


def _standard(whole: Collection, ranked: Sequence[Die]) -> str:
    rule = ranked[0].rule
    if ranked[0].sightings:
        return "A fair die never shows a face with a share of 0, so one sighting is proof."
    lead = wording.evidence(
        replace(rule, among=1, picked_from=1), whole.log_evidence, whole.p_value, "fair dice"
    )
    needed = f"a p-value of {1 / rule.bar:.2g} or less" if rule.planned else f"odds of {rule.bar:,.0f} to 1"
    if max(rule.among, rule.picked_from) == 1:
        return f"{lead} These are separate experiments, so each die is judged on its own: it takes {needed}."
    return (
        f"{lead} Among so many dice some will look odd by luck, so accusing one die takes {needed}. "
        "Accusations of the collection, its groups and its dice all share that one risk."
    )


def _key(ranked: Sequence[Die]) -> str:
    rule = ranked[0].rule
    sentences = [] if rule.planned else ['"Evidence" is the odds for biased: below 1, it favours fair.']
    sentences.append(
        '"Bound" is the most, in percentage points, by which the chance to roll a number or higher '
        "(or a named "
        "face) could be off."
    )
    if any(die.verdict == "biased" and die.within_tolerance for die in ranked):
        sentences.append(
            f'"Slightly" means that every face is within {percent(rule.tolerance or 0, 4)} of its share.'
        )
    if rule.picked_from == 1:
        sentences.append(
            f"Each bound, and each verdict of fair, holds with {wording.sure(rule)} confidence for "
            "its own die."
        )
    sentences.append(
        "How far a typical face is off is an estimate, with a range that holds 95% of its posterior."
    )
    return " ".join(sentences)
