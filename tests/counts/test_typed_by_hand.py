"""Logs as people type them, which have a wrong reading close at hand."""

import openpyxl
import pytest

from pyanalysis import dice, rate
from pyanalysis.core.errors import InputError
from pyanalysis.counts import read_dice, read_runs

ROLLS = [12, 5, 20, 1, 7, 8, 3, 19, 14, 2, 11]


def faces(reading):
    (die,) = reading.items
    return dict(zip(die.faces, die.counts, strict=True))


def totals(reading):
    return {runs.name: (sum(runs.successes), sum(runs.trials)) for runs in reading.items}


@pytest.mark.parametrize("options", [{}, {"sides": 20}, {"sides": 20, "layout": "rolls"}])
@pytest.mark.parametrize(
    "content",
    [
        "Mon: 12 5 20 1 7 8\nTue: 3 19 14 2 11\n",
        "Mon: 12 5 20\nTue: 1 7 8 3 19 14 2\nWed: 11\n",
        "3 Jan: 12, 5, 20, 1, 7, 8\n10 Jan: 3, 19, 14, 2, 11\n",
        "Day 1 (3 Jan)\n12 5 20 1 7 8\n\nDay 2 (10 Jan)\n3, 19, 14, 2, 11\n",
        "12 5 20 1 7 8\n3, 19, 14, 2, 11\n",
    ],
)
def test_rows_from_several_days_are_one_die(saved, content, options):
    (die,) = read_dice(saved(content), **options).items
    assert [die.faces[position] for position in die.sequence] == ROLLS


def test_ragged_rows_of_named_dice_stay_apart(saved):
    reading = read_dice(saved("red: 12 5 20 1 7 8\nblue: 3 19 14 2 11\nred: 100\n"), sides=100)
    assert {die.name: die.total for die in reading.items} == {"red": 7, "blue": 5}


def test_a_number_that_could_end_a_name_or_be_a_roll_asks(saved):
    with pytest.raises(InputError, match=r"`Ann: 4`.*`Ann 4:`"):
        read_dice(saved("Ann 4, 6, 6, 5, 2, 3, 5\nBo 1, 5\n"))


def test_a_tally_for_each_day_is_not_taken_for_rolls(saved):
    reading = read_dice(saved("Mon: 166 166 164 157 161 186\nTue: 150 150 150 150 150 150\n"))
    assert [die.total for die in reading.items] == [1000, 900]


@pytest.mark.parametrize("content", ["Heads,52\nTails,48\nFlips,100\n", "Flips: 100\nHeads: 52\nTails: 48\n"])
def test_a_total_under_any_name_is_no_face(saved, content):
    assert faces(read_dice(saved(content))) == {"Heads": 52, "Tails": 48}
    assert list(totals(read_runs(saved(content))).values()) == [(52, 100)]


def test_a_sum_among_other_words_asks(saved):
    path = saved("Seite;Anzahl\nKopf;52\nZahl;48\nGesamt;100\n")
    with pytest.raises(InputError, match=r"sides=2 .100 rolls.*sides=3 .200 rolls"):
        read_dice(path)
    with pytest.raises(InputError, match=r"rename it Total.*layout='tally'"):
        read_runs(path, success="Kopf")
    assert faces(read_dice(path, sides=2)) == {"Kopf": 52, "Zahl": 48}
    assert faces(read_dice(path, sides=3))["Gesamt"] == 100


def test_a_total_under_any_name_is_no_run(saved):
    path = saved("day,kills,drops\nMon,55,2\nTue,40,1\nGesamt,95,3\n")
    assert totals(read_runs(path)) == {"trials": (3, 95)}


@pytest.mark.parametrize(
    ("content", "success", "typed"),
    [
        ("kc,item\n120,Pet\n340,Visage\n395,Pet\n800,Pet\n", "Pet", "3/800"),
        ("800,Pet\n395,Pet\n340,Visage\n120,Pet\n", "Pet", "3/800"),
        ("at,item\n120,Pet\n340,Visage\n800,Jar\n", "Pet", "1/800"),
        ("kill,pet\n120,yes\n340,yes\n800,yes\n", None, "3/800"),
        ("drop,kc\n1,120\n2,340\n3,395\n4,800\n", None, "4/800"),
        ("kc,item\n120,Pet\n800,Pet\n", "Pet", "2/800"),
        ("kc\n120\n340\n395\n800\n", None, "4/800"),
    ],
)
def test_a_log_of_drops_only_asks(saved, offered, content, success, typed):
    options, _ = offered(read_runs, saved(content), success=success)[0]
    (runs,) = read_runs(saved(content), success=success, **options).items
    assert f"{sum(runs.successes)}/{sum(runs.trials)}" == typed


def test_a_log_of_every_trial_may_have_a_rising_column(saved, offered):
    path = saved("xp,pet\n120,no\n340,yes\n800,no\n")
    assert offered(read_runs, path) == [({"column": "pet"}, "1 success in 3 trials")]


def test_rows_of_different_names_are_not_pooled_unasked(saved):
    path = saved("Item,Quantity,Kills\nPet,2,500\nVisage,1,500\nHead,9,500\n")
    with pytest.raises(InputError, match=r"by='Item'.*column=\['Quantity', 'Kills'\]"):
        read_runs(path)
    assert totals(read_runs(path, by="Item")) == {"Pet": (2, 500), "Visage": (1, 500), "Head": (9, 500)}
    assert totals(read_runs(path, column=["Kills", "Quantity"])) == {"trials": (12, 1500)}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Heads\nH\nTails\nT\nheads\n" * 4, {"Heads": 12, "Tails": 8}),
        ("yes\nY\nno\nN\nno\n" * 4, {"no": 12, "yes": 8}),
        ("red\ngreen\nblue\n" * 6 + "bleu\nG\n", {"bleu": 1, "blue": 6, "G": 1, "green": 6, "red": 6}),
        ("A\nAB\nB\nO\n" * 3, {"A": 3, "AB": 3, "B": 3, "O": 3}),
    ],
)
def test_only_the_spellings_of_a_known_pair_are_one_face(saved, content, expected):
    assert faces(read_dice(saved(content))) == expected


def test_a_rare_word_that_keeps_coming_is_likelier_a_face(saved):
    with pytest.raises(InputError, match=r"sides=3.*sides=2"):
        read_dice(saved(("red\nblack\n" * 18 + "green\n") * 10))


def test_a_rare_word_asks(saved):
    path = saved("red\ngreen\nblue\n" * 30 + "oops\n")
    with pytest.raises(InputError, match=r"slip.*sides=3.*sides=4"):
        read_dice(path)
    assert read_dice(path, sides=3).items[0].left_out == {"oops": 1}
    assert faces(read_dice(path, sides=4))["oops"] == 1


@pytest.mark.parametrize(
    "content",
    [
        "<html>\n<body>\n" + "<p>3</p>\n<br>\n" * 9,
        "def f(x):\n    return g(x)\n" * 5,
        "We rolled the new die all night and it came up 6\nbut nobody at the table wrote down more than 2\n",
        "Dear Ann\nthanks\nfor\nthe dice\nBo\n",
    ],
)
def test_prose_markup_and_code_are_refused(saved, content):
    with pytest.raises(InputError, match="not rolls or counts"):
        read_dice(saved(content))


@pytest.mark.parametrize("label", ["Run", "Kill", "Versuch"])
@pytest.mark.parametrize("words", [("DROP!", "no drop"), ("1", "0")])
def test_numbered_lines_are_an_index_and_a_value(saved, label, words):
    path = saved("".join(f"{label} {n}: {words[n % 4 != 1]}\n" for n in range(1, 13)))
    assert list(totals(read_runs(path)).values()) == [(3, 12)]


def test_colons_make_a_tally_that_may_omit_a_face(saved):
    assert read_dice(saved("1: 12\n2: 9\n3: 11\n5: 14\n6: 10\n")).items[0].counts == (12, 9, 11, 0, 14, 10)


def test_sheets_that_are_laid_out_alike_are_a_die_each(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["see the next sheets"])
    for name, rolls in {"Red": ROLLS, "Blue": ROLLS[:9]}.items():
        sheet = book.create_sheet(name)
        for cell in ("Result", *rolls):
            sheet.append([cell])
    book.save(path := tmp_path / "dice.xlsx")
    assert {die.name: die.total for die in read_dice(path).items} == {"Red": 11, "Blue": 9}


def test_two_bare_numbers_are_shown_their_slash():
    with pytest.raises(InputError, match="44/300"):
        rate("44", "300", fair="20%")


def test_the_fair_mean_is_never_rounded_away():
    assert "where a fair die's is 10.5." in " ".join(repr(dice(ROLLS, layout="rolls", details=True)).split())
