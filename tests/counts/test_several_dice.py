"""Sheets that hold several dice in ways that could be pooled, or read the wrong way round."""

import random

import openpyxl
import pytest

from pyanalysis.core.errors import InputError
from pyanalysis.counts import read_dice, read_runs

DICE = {name: random.Random(name).choices(range(1, 7), k=20) for name in ("red", "blue", "green")}
COUNTS = {name: tuple(map(rolls.count, range(1, 7))) for name, rolls in DICE.items()}


def joined(values, separator=","):
    return separator.join(map(str, values))


def each_die(template, separator):
    return "".join(template.format(name, joined(rolls, separator)) + "\n" for name, rolls in DICE.items())


def counts_by_name(reading):
    return {die.name: die.counts for die in reading.items}


NAMED = {
    "stacked in a column": each_die("{}\n{}", "\n"),
    "with a title, colons and gaps": "Game night\n\n" + each_die("{}:\n{}\n", "\n"),
    "each with a header": each_die("{}\nroll\n{}", "\n"),
    "above a line": each_die("{}\n{}", ", "),
    "above digits": each_die("{}\n{}", ""),
    "above tallies": "".join(
        f"{name}\nface,count\n" + "".join(f"{face},{n}\n" for face, n in enumerate(counts, 1))
        for name, counts in COUNTS.items()
    ),
    "a row a die": each_die("{},{}", ","),
    "a row after a colon": each_die("{}: {}", ", "),
    "a row of digits": each_die("{}: {}", ""),
    "named on the first row only": "die,roll\n" + each_die("{},{}", "\n,"),
}


@pytest.mark.parametrize("content", NAMED.values(), ids=NAMED)
def test_named_dice_stay_apart(saved, content):
    assert counts_by_name(read_dice(saved(content))) == COUNTS


@pytest.mark.parametrize("stacked", [True, False])
def test_named_dice_stay_apart_in_a_workbook(tmp_path, stacked):
    book = openpyxl.Workbook()
    for name, rolls in DICE.items():
        for row in [[cell] for cell in (name, *rolls)] if stacked else [[name, *rolls]]:
            book.active.append(row)
    book.save(path := tmp_path / "dice.xlsx")
    assert counts_by_name(read_dice(path)) == COUNTS


def test_a_number_in_a_rows_name_is_no_roll(saved):
    reading = read_dice(saved(each_die("{} 1,{}", ",")))
    assert counts_by_name(reading) == {f"{name} 1": counts for name, counts in COUNTS.items()}


def test_stacked_dice_keep_their_own_sizes_and_can_be_pooled(saved):
    path = saved(f"d6\n{joined(DICE['red'], '\n')}\nd20\n{joined(DICE['blue'], '\n')}\n")
    assert [len(die.faces) for die in read_dice(path).items] == [6, 20]
    assert read_dice(path, column="A").items[0].total == 40


@pytest.mark.parametrize("header", ["", "roll\n", "My rolls\n", "d6\n"])
def test_a_remark_among_rolls_starts_no_new_die(saved, header):
    path = saved(f"{header}{joined(DICE['red'], '\n')}\noff the table\n{joined(DICE['blue'], '\n')}\n")
    (die,) = read_dice(path).items
    assert (die.total, die.left_out) == (40, {"off the table": 1})


def test_a_column_that_names_what_dropped_keeps_its_blanks(saved):
    path = saved("kill,name\n1,sword\n2,shield\n" + "".join(f"{kill},\n" for kill in range(3, 21)))
    (runs,) = read_runs(path, success="sword").items
    assert (runs.successes, runs.trials) == ((1,), (20,))


@pytest.mark.parametrize("heading", ["{}", "roll {}"])
def test_a_header_that_numbers_each_rows_rolls_asks(saved, heading):
    path = saved(f"die,{joined(map(heading.format, range(1, 21)))}\n" + each_die("{},{}", ","))
    with pytest.raises(InputError, match="by='die', layout='rolls'"):
        read_dice(path)
    assert counts_by_name(read_dice(path, layout="rolls", by="die")) == COUNTS


def test_many_small_tallies_are_not_taken_for_columns_of_rolls(saved):
    path = saved("die,1,2,3,4,5,6\n" + "".join(f"die {i},9,12,8,11,10,{i % 9 + 5}\n" for i in range(30)))
    with pytest.raises(InputError, match="layout='tally'"):
        read_dice(path)
    assert len(read_dice(path, layout="tally").items) == 30


def test_a_few_rolls_that_count_up_by_chance_are_kept(saved):
    assert read_dice(saved("5,1,6\n2,2,6\n4,3,1\n"), layout="rolls").items[0].total == 9


def test_a_tally_in_two_halves_is_not_read_by_half(saved):
    path = saved("Face,Count,Face,Count\n" + "".join(f"{i},50,{i + 10},51\n" for i in range(1, 11)))
    with pytest.raises(InputError, match="Several columns are named 'Face'"):
        read_dice(path)


def test_runs_that_could_be_running_totals_ask(saved):
    path = saved("kills,drops\n100,4\n200,9\n300,15\n")
    with pytest.raises(InputError, match=r"15 successes in 300 trials.*28 successes in 600 trials"):
        read_runs(path)
    assert read_runs(path, column=["kills", "drops"]).items[0].trials == (100, 200, 300)
    assert read_runs(saved("kills,drops\n100,4\n90,9\n300,15\n")).items[0].trials == (100, 90, 300)
