"""What must hold for any data."""

from collections import Counter

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pyanalysis.core.errors import InputError
from pyanalysis.counts import read_dice, read_runs

quick = settings(
    derandomize=True,
    max_examples=100,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
separators = st.sampled_from([",", ";", "\t", ", ", " "])
line_ends = st.sampled_from(["\n", "\r\n", "\r"])


def table(rows, separator, line_end="\n"):
    return "".join(separator.join(map(str, row)) + line_end for row in rows)


@quick
@given(st.lists(st.integers(1, 20), min_size=1, max_size=40), separators, line_ends)
def test_numbered_rolls_come_back_in_order(saved, rolls, separator, line_end):
    text = table([("trial", "roll"), *enumerate(rolls, start=1)], separator, line_end)
    (die,) = read_dice(saved(text), sides=20).items
    assert die.counts == tuple(rolls.count(face) for face in range(1, 21))
    assert die.sequence is None or [die.faces[position] for position in die.sequence] == rolls


@quick
@given(st.lists(st.integers(0, 10**9), min_size=2, max_size=20), separators)
def test_a_tally_comes_back_from_a_file_and_from_text(saved, counts, separator):
    path = saved(table([("face", "count"), *enumerate(counts, start=1)], separator))
    assert read_dice(path, sides=len(counts)).items[0].counts == tuple(counts)
    assert read_dice(",".join(map(str, counts))).items[0].counts == tuple(counts)


@quick
@given(
    st.lists(st.tuples(st.integers(0, 999), st.integers(0, 999)).map(sorted), min_size=1, max_size=9),
    separators,
)
def test_runs_come_back(saved, runs, separator):
    rows = [(number, k, n) for number, (k, n) in enumerate(runs, start=1)]
    (read,) = read_runs(saved(table([("run", "k", "n"), *rows], separator))).items
    assert [list(run) for run in zip(read.successes, read.trials, strict=True)] == runs


@quick
@given(st.lists(st.sampled_from([7, 21, 66, 0, -3, "Unknown", "oops", 2.5]), max_size=3))
def test_no_value_is_dropped_silently(saved, slips):
    cells = [3, 1, 6, 2, 5, 4] * 30 + slips
    (die,) = read_dice(saved(table([["roll"], *([cell] for cell in cells)], ","))).items
    assert die.counts == (30,) * 6
    assert die.left_out == Counter(map(str, slips))


@settings(quick, max_examples=300)
@given(
    st.lists(st.lists(st.integers(1, 20), min_size=1, max_size=12), min_size=2, max_size=6).filter(
        lambda rows: len(set(map(len, rows))) > 1
    ),
    st.sampled_from(["Mon Tue Wed Thu Fri Sat", "red blue green white black grey", "Ann Bo Ann Bo Cy Bo"]),
    st.sampled_from([": ", ":", ",", " ", "\t"]),
    separators,
    st.sampled_from(["", "My rolls\n"]),
    st.sampled_from([None, "rolls"]),
)
def test_ragged_labelled_rows_are_counted_in_full_or_refused(
    saved, rows, names, mark, separator, title, layout
):
    lines = [name + mark + table([row], separator) for name, row in zip(names.split(), rows, strict=False)]
    try:
        dice = read_dice(saved(title + "".join(lines)), sides=20, layout=layout).items
    except InputError:
        return
    rolls = [roll for row in rows for roll in row]
    counts = [sum(die.counts[face] for die in dice) for face in range(20)]
    assert counts == [rolls.count(face) for face in range(1, 21)]


CELLS = [
    0,
    1,
    2,
    3,
    6,
    150,
    -1,
    2.5,
    "",
    "H",
    "T",
    "n",
    "k",
    "roll",
    "face",
    "count",
    "die",
    "Total",
    "?",
    "1/2",
]


@settings(quick, max_examples=300)
@given(
    st.lists(st.lists(st.sampled_from(CELLS), min_size=1, max_size=4), max_size=6),
    separators,
    st.sampled_from([read_dice, read_runs]),
    st.sampled_from([None, "rolls", "tally", "columns"]),
)
def test_any_table_is_read_or_refused_in_one_line(saved, rows, separator, read, layout):
    try:
        line = read(saved(table(rows, separator)), layout=layout).summary
    except InputError as error:
        line = str(error)
    assert len(line.splitlines()) == 1
