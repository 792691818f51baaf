"""Typed data, published names and Python objects."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from pyanalysis.core.errors import InputError
from pyanalysis.counts import Runs, Tally, fair_shares, published, read_dice, read_runs

ROLLS = [3, 1, 4, 4, 2, 4, 1]


@pytest.mark.parametrize(
    "source",
    [
        "2,1,1,3",
        " 2, 1, 1, 3 ",
        [2, 1, 1, 3],
        np.array([2.0, 1.0, 1.0, 3.0]),
        {4: 3, "1": 2, 2: 1, 3: 1},
        pd.Series(ROLLS),
        pd.Series([*ROLLS, None], name="roll"),
        pd.Series(ROLLS).value_counts(),
        pd.DataFrame({"roll": ROLLS}, index=pd.date_range("2024-01-01", periods=7)),
        pd.DataFrame({"face": [1, 2, 3, 4], "count": [2, 1, 1, 3]}),
    ],
)
def test_every_kind_of_source_gives_the_same_die(source):
    (die,) = read_dice(source).items
    assert (die.faces, die.counts) == ((1, 2, 3, 4), (2, 1, 1, 3))
    assert {type(number) for number in (*die.faces, *die.counts)} == {int}


def test_a_list_that_could_be_rolls_needs_a_layout():
    with pytest.raises(InputError, match=r"layout='rolls'.*layout='tally'"):
        read_dice(ROLLS)
    assert read_dice(ROLLS, layout="tally").items[0].counts == tuple(ROLLS)
    assert read_dice(ROLLS, layout="rolls").items[0].counts == (2, 1, 1, 3)


@pytest.mark.parametrize("rolls", [20, 37, 100, 500, 2000])
@pytest.mark.parametrize("faces", [range(2), range(1, 7), range(10), range(1, 21), range(1, 101)], ids=str)
def test_a_list_of_rolls_is_never_taken_for_a_many_sided_die(faces, rolls):
    with pytest.raises(InputError, match="layout='rolls'"):
        read_dice(np.random.default_rng(0).choice(faces, rolls))


def test_nor_is_a_list_of_totals_or_one_with_a_typo():
    for rolls in ([a + b for a in range(1, 7) for b in range(1, 7)] * 5, [*ROLLS * 9, 444]):
        with pytest.raises(InputError, match="layout='rolls'"):
            read_dice(rolls)


@pytest.mark.parametrize(("sides", "rolls"), [(6, 20), (20, 1000), (38, 4000), (100, 5000)])
def test_a_list_of_counts_needs_no_layout(sides, rolls):
    counts = np.random.default_rng(0).multinomial(rolls, [1 / sides] * sides)
    assert read_dice(counts).items[0].counts == tuple(counts)


def test_typed_numbers_are_a_tally_but_say_so_if_they_look_like_rolls():
    reading = read_dice(",".join(map(str, ROLLS * 4)))
    assert reading.items[0].counts == tuple(ROLLS * 4) and "--layout rolls" in reading.summary
    assert read_dice("jasp-multinomial").summary == "147 rolls of a d18"


def test_lists_that_cannot_be_a_tally_are_trials():
    assert read_dice(list("HTTHH")).items[0].counts == (3, 2)
    (runs,) = read_runs([0, 1, 1, 0, 1]).items
    assert (runs.successes, runs.trials) == ((3,), (5,))


def test_a_tally_takes_the_faces_of_dice_notation():
    assert read_dice("1,2,1", faces=fair_shares("2d2").faces).items[0].faces == (2, 3, 4)


@pytest.mark.parametrize(
    ("source", "trials", "successes"),
    [
        ("44/300", (300,), (44,)),
        ("6/12,7 / 11", (12, 11), (6, 7)),
        ("5,067/10,000", (10000,), (5067,)),
        ("0/0", (0,), (0,)),
        ("dream-rods", (305,), (211,)),
        ({"yes": 3, "no": 4}, (7,), (3,)),
        (pd.Series([True, False, False]), (3,), (1,)),
        (pd.DataFrame({"n": [12, 11], "k": [6, 7]}), (12, 11), (6, 7)),
    ],
)
def test_every_kind_of_source_gives_runs(source, trials, successes):
    (runs,) = read_runs(source).items
    assert (runs.trials, runs.successes) == (trials, successes)


def test_typed_data_as_dice():
    assert read_dice("44/300").items[0].counts == (44, 256)
    assert read_dice("0,0,0").summary == "0 rolls of a d3"
    assert read_dice("foletta").summary == "1,000 rolls of a d6"


def test_records_come_back_as_they_are():
    tally, runs = Tally("mine", ("a", "b"), (1, 2)), Runs("mine", (5,), (2,))
    assert read_dice(tally).items[0] is tally
    assert read_runs(runs).items[0] is runs


def test_a_file_wins_over_a_published_name(saved, monkeypatch):
    monkeypatch.chdir(saved("1234123", name="foletta").parent)
    assert read_dice("foletta").items[0].total == 7


@pytest.mark.parametrize("entry", published().values(), ids=published())
def test_published_data_fit_their_fair_shares(entry):
    die, *others = read_dice(entry.name).items
    assert others or die.name == entry.name
    assert die.total > 0
    if entry.fair and ":" in entry.fair:
        assert len(fair_shares(entry.fair).shares) == len(die.faces)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("301/300", {}, "cannot exceed"),
        ("-1/300", {}, "not -1"),
        ("1,2.5", {}, "not 2.5"),
        ("1,nan", {}, "not 'nan'"),
        ([1, float("inf")], {}, "not 'inf'"),
        ([1, 10**400], {}, "whole number"),
        ("1,,2", {}, "not blank"),
        ("1,000,1,200", {}, "write 1000"),
        ("1e20,1", {}, "past the limit"),
        ("44", {}, "44/300"),
        ("1," * 2000, {}, "1,000 faces"),
        ("1,2,3", {"sides": 6}, "3 counts"),
        ("1,2,3", {"sides": 1}, "--sides"),
        ("1,2,3", {"sides": 3, "faces": (1, 2)}, "disagrees"),
        ("1,2,3", {"column": "A"}, "leave it out"),
        ("folleta", {}, "no file 'folleta'.*foletta"),
        ("", {}, "no file"),
        (".", {}, "is a folder"),
        ({}, {}, "no rolls"),
        (None, {}, "not this NoneType"),
        (pd.DataFrame(), {}, "empty"),
        (Tally("mine", (1, 2), (1, -2)), {}, "not -2"),
        (Runs("mine", (1,), (2,)), {}, "cannot exceed"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_bad_sources_are_refused_with_their_cause(source, options, message):
    with pytest.raises(InputError, match=message):
        read_dice(source, **options)


def test_typed_data_and_digits_load_nothing_heavy(saved):
    program = (
        "import sys; from pyanalysis.counts import read_dice, read_runs;"
        "read_dice('1,2,3'); read_runs('dream-rods'); read_dice(sys.argv[1]);"
        "print(sorted({'pandas', 'icepool', 'openpyxl'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program, saved("316625")], text=True) == "[]\n"
