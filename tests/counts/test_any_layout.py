"""Known rolls, written into random layouts: the answer is the truth, or a question that offers it."""

import json
import random
import shlex
from collections import Counter

import openpyxl
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pyanalysis import Question
from pyanalysis.counts import read_dice, read_runs

quick = settings(
    derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
seeds = st.integers(0, 2**32).map(random.Random)
formats = st.sampled_from([",", ";", "\t", "|", "json", "jsonl", "xlsx"])
FACES = [
    *(list(range(1, sides + 1)) for sides in (4, 6, 8, 12, 20)),
    ["B", "BB", "BBB", "Cherry"],
    ["S", "SR", "SSR", "R"],
    ["red", "read", "reed", "Rd"],
    ["H", "Hit", "Heal"],
    [0, 7, "BAR", "Gem", "Bell"],
]
# None is a fair die under a name that says nothing: that is a second die, as in `red,blue`.
DECOYS = {
    "temperature": lambda rng, row: rng.randint(17, 24),
    "level": lambda rng, row: rng.randint(1, 6),
    "gold": lambda rng, row: rng.randint(200, 900),
    "roll_num": lambda rng, row: row + 1,
    "rolled by": lambda rng, row: rng.choice(["Ann", "Bo's $HOME"]),
    "reroll": lambda rng, row: rng.randint(0, 1),
    "result type": lambda rng, row: rng.choice(["save", "attack"]),
    "date": lambda rng, row: f"2024-01-{row // 20 + 1:02}",
    "odds": lambda rng, row: round(rng.random(), 3),
    "--it's `x`": lambda rng, row: rng.randint(9, 40),
}
decoys = st.lists(st.sampled_from(list(DECOYS)), max_size=3, unique=True)


def write(folder, columns, form, rng):
    names = rng.sample(list(columns), len(columns))
    rows = [list(row) for row in zip(*(columns[name] for name in names), strict=True)]
    path = folder / "the log"
    if form in ("json", "jsonl"):
        records = [dict(zip(names, row, strict=True)) for row in rows]
        lines = [{"version": 1, "log": records}] if form == "json" else records
        path.write_text("\n".join(map(json.dumps, lines)))
        return path
    rows = [["Game night"], []] * rng.randint(0, 1) + [names, *rows]
    if form == "xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    else:
        path.write_text("".join(form.join(map(str, row)) + "\n" for row in rows))
    return path


def with_decoys(columns, names, rng):
    rows = range(len(next(iter(columns.values()))))
    return columns | {name: [DECOYS[name](rng, row) for row in rows] for name in names}


def rolled(faces, rng):
    """Each face comes up, so that the data do show which die it is."""
    rolls = faces * 2 + rng.choices(faces, k=rng.randint(30, 80))
    return rng.sample(rolls, len(rolls))


def tallies(reading):
    return [Counter(dict(zip(die.faces, die.counts, strict=True))) for die in reading.items]


def rates(reading):
    return [(sum(runs.successes), sum(runs.trials)) for runs in reading.items]


def readings(read, path, **given):
    """The one answer, or what each choice gives."""
    try:
        return [read(path, **given)]
    except Question as question:
        found = [read(path, **given | choice.options) for choice in question.choices]
        assert [one.counted + one.left_out for one in found] == [c.counted for c in question.choices]
        return found


@quick
@given(seeds, formats, st.sampled_from(FACES), st.sampled_from(["roll", "Result", "Wurf", "shown"]), decoys)
def test_one_die_among_decoys(tmp_path, rng, form, faces, heading, others):
    rolls = rolled(faces, rng)
    path = write(tmp_path, with_decoys({heading: rolls}, others, rng), form, rng)
    assert [Counter(rolls)] in map(tallies, readings(read_dice, path))


@quick
@given(seeds, formats, st.sampled_from(FACES[:8]), st.sampled_from(["die", "dice_id", "owner"]), decoys)
def test_a_long_table_among_decoys(tmp_path, rng, form, faces, label, others):
    dice = {name: rolled(faces, rng) for name in ("Ann", "Anna", "An")}
    columns = {label: [n for n in dice for _ in dice[n]], "roll": [r for n in dice for r in dice[n]]}
    path = write(tmp_path, with_decoys(columns, others, rng), form, rng)
    assert [*map(Counter, dice.values())] in map(tallies, readings(read_dice, path))


@quick
@given(
    seeds,
    formats,
    st.sampled_from(FACES[:8]),
    st.sampled_from([("face", "count"), ("symbol", "frequency"), ("Augen", "Anzahl")]),
    st.lists(st.sampled_from(["date", "odds", "gold", "level"]), max_size=1),
)
def test_a_tally_among_decoys(tmp_path, rng, form, faces, header, others):
    tally = Counter(rolled(faces, rng) * rng.choice([1, 9]))
    columns = dict(zip(header, [faces, [tally[face] for face in faces]], strict=True))
    path = write(tmp_path, with_decoys(columns, others, rng), form, rng)
    assert [tally] in map(tallies, readings(read_dice, path))


@quick
@given(
    seeds,
    formats,
    st.sampled_from([("wins", "trials"), ("pets", "kills"), ("rods", "blazes"), ("up", "down")]),
    st.lists(st.sampled_from(["date", "odds", "gold", "level", "roll_num", "result type"]), max_size=1),
)
def test_runs_among_decoys(tmp_path, rng, form, header, others):
    trials = [rng.randint(10, 60) for _ in range(8)]
    successes = [rng.randint(2, n) for n in trials]
    second = [n - k for k, n in zip(successes, trials, strict=True)] if "down" in header else trials
    path = write(
        tmp_path, with_decoys(dict(zip(header, [successes, second], strict=True)), others, rng), form, rng
    )
    assert [(sum(successes), sum(trials))] in map(rates, readings(read_runs, path))


@quick
@given(
    seeds,
    formats,
    st.sampled_from([(1, 0), ("yes", "no"), (1, "")]),
    st.sampled_from(["drop", "pet"]),
    decoys,
)
def test_single_trials_among_decoys(tmp_path, rng, form, pair, heading, others):
    trials = rolled(list(pair), rng)
    columns = {"kill #": range(1, len(trials) + 1), heading: trials}
    path = write(tmp_path, with_decoys(columns, others, rng), form, rng)
    assert [(trials.count(pair[0]), len(trials))] in map(rates, readings(read_runs, path))


@quick
@given(
    seeds, formats, st.sampled_from(FACES[:9]), st.lists(st.sampled_from(["date", "roll_num"]), unique=True)
)
def test_plain_layouts_need_no_question(tmp_path, rng, form, faces, others):
    ann, bo = rolled(faces, rng), rolled(faces, rng)
    plain = [
        ({"roll": ann}, [ann]),
        ({"player": ["Ann"] * len(ann) + ["Bo"] * len(bo), "result": ann + bo}, [ann, bo]),
        ({"face": faces, "count": [*map(ann.count, faces)]}, [ann]),
    ]
    for columns, truth in plain:
        path = write(tmp_path, with_decoys(columns, others, rng), form, rng)
        assert tallies(read_dice(path)) == [*map(Counter, truth)]
    path = write(tmp_path, with_decoys({"wins": [3, 9, 4], "trials": [20, 31, 12]}, others, rng), form, rng)
    assert rates(read_runs(path)) == [(16, 63)]


@settings(quick, max_examples=4)
@given(seeds, formats, st.sampled_from(FACES), decoys)
def test_each_offered_command_runs_and_counts_what_it_said(tmp_path, cli, rng, form, faces, others):
    columns = {"shown": rolled(faces, rng)}
    path = write(tmp_path, with_decoys(columns, ["--it's `x`", "rolled by", *others], rng), form, rng)
    status, out, err = cli("dice", path, "--json")
    lines = err.splitlines()
    assert (status, out) == (2, "") and len(lines) > 3
    for said, command in zip(lines[2::3], lines[3::3], strict=True):
        status, out, _ = cli(*shlex.split(command)[1:])
        counted = said.partition(". ")[2].partition("; left out")[0]
        assert status == 0 and json.loads(out)["read"].startswith(counted)
