"""Every layout of rolls and tallies, as people save and type them."""

import io
import random

import openpyxl
import pytest

from pyanalysis.core.errors import InputError
from pyanalysis.counts import fair_shares, read_dice

ROLLS = [3, 1, 6, 6, 2, 5, 4, 6, 1, 3, 2, 6, 5, 5]
COUNTS = (2, 2, 2, 1, 3, 4)
TALLY = (22, 15, 16, 13, 17, 19)


def lines(template, values=ROLLS, start=1):
    return "".join(template.format(value, i=i) + "\n" for i, value in enumerate(values, start))


def joined(separator, values=ROLLS):
    return separator.join(map(str, values))


def counts_by_name(reading):
    return {die.name: die.counts for die in reading.items}


ONE_DIE = {
    "digits": joined(""),
    "digits on two lines under a title": f"My d6, 3 May\n{joined('', ROLLS[:10])}\n{joined('', ROLLS[10:])}",
    "one a line": lines("{}"),
    "old Mac line ends": joined("\r"),
    "commas": joined(","),
    "spaces": joined("  "),
    "a Python list": str(ROLLS),
    "a title above one line": "My rolls\n\n" + joined(", "),
    "five a line": "Rolls on 3 May\n3 1 6 6 2\n5 4 6 1 3\n2 6 5 5\n",
    "comments that hold numbers": "# bought 2015\n# 3 17 12\n" + lines("{}"),
    "a header": "Roll\n" + lines("{}"),
    "whole numbers with a point": lines("{}.0"),
    "an index": "#,roll\n" + lines("{i},{}"),
    "an index named roll": "Roll,Result\n" + lines("{i},{}"),
    "an index with no header": lines("{i}\t{}"),
    "saved by pandas": ",0\n" + lines("{i},{}", start=0),
    "numbered lines": lines("Roll {i}: {}"),
    "natural ones": lines("{}").replace("1", "Nat1"),
    "dates": lines("{i} Jan 2024;{}"),
    "dates as serial numbers": lines("{i},{}", start=45300),
    "times and spaces": lines("12:30:{i} {}", start=10),
    "a title": "My die,\n,\ndate,roll\n" + lines("2024-01-{i:02},{}"),
    "export details": "Owner,Ann\nRolls,14\n\ndate,roll\n" + lines("2024-01-{i:02},{}"),
    "a row of units": "trial,roll\n(no),(pips)\n" + lines("{i},{}"),
    "a totals row": "trial,roll\n" + lines("{i},{}") + "Total,55\n",
    "a bare sum": lines("{}") + "55\n",
    "a repeated header": "roll\n" + lines("{}", ROLLS[:7]) + "roll\n" + lines("{}", ROLLS[7:]),
    "a modifier and a total": "roll,modifier,total\n" + "".join(f"{r},2,{r + 2}\n" for r in ROLLS),
    "Markdown": "```\n| roll |\n|---|\n" + lines("| {} |") + "```\n",
    "Excel's separator line": "sep=;\nid;roll\n" + lines('"{i}";"{}"'),
    "UTF-16": ("Würfel\r\n" + joined("\r\n")).encode("utf-16"),
    "Windows-1252": ("Dé\r\n" + joined("\r\n")).encode("cp1252"),
}


@pytest.mark.parametrize("content", ONE_DIE.values(), ids=ONE_DIE)
def test_one_die_reads_the_same_in_every_layout(saved, content):
    (die,) = read_dice(saved(content)).items
    assert (die.faces, die.counts, die.left_out) == ((1, 2, 3, 4, 5, 6), COUNTS, {})
    assert [die.faces[position] for position in die.sequence] == ROLLS


TALLIES = {
    "no header": lines("{i},{}", TALLY),
    "a header": "Face;Count\n" + lines("{i};{}", TALLY),
    "another language": "Augen,Anzahl\n" + lines("{i},{}", TALLY),
    "counts first, as from uniq": lines("     {} {i}", TALLY),
    "plurals": lines("{i}s: {}", TALLY),
    "equals signs": lines("{i} = {}", TALLY),
    "a total": "face,count\n" + lines("{i},{}", TALLY) + "Total,102\n",
    "a total with no label": "face,count\n" + lines("{i},{}", TALLY) + ",102\n",
    "percentages": "face,count,expected,%\n" + lines("{i},{},17,16.7", TALLY),
    "sorted by count": "1,22\n6,19\n5,17\n3,16\n2,15\n4,13\n",
    "faces along the top": "1,2,3,4,5,6\n" + joined(",", TALLY),
    "only counts": "count\n" + lines("{}", TALLY),
}


@pytest.mark.parametrize("content", TALLIES.values(), ids=TALLIES)
def test_a_tally_reads_the_same_in_every_layout(saved, content):
    (die,) = read_dice(saved(content)).items
    assert (die.faces, die.counts, die.sequence) == ((1, 2, 3, 4, 5, 6), TALLY, None)


@pytest.mark.parametrize("separator", [",", "\n", " "])
def test_counts_too_large_for_rolls_need_no_option(saved, separator):
    counts = (53222, 52118, 52465, 52338, 52244, 53285)
    assert read_dice(saved(joined(separator, counts))).items[0].counts == counts


@pytest.mark.parametrize(
    "content",
    [
        "face,red,blue\n1,30,5\n2,31,0\n3,32,7\n4,33,8\n",
        "die,1,2,3,4,total\nred,30,31,32,33,126\nblue,5,0,7,8,20\n",
        ",red,blue\n1,30,5\n2,31,0\n3,32,7\n4,33,8\n",
        "Dice test 2\n\ndie 1 2 3 4\nred 30 31 32 33\nblue 5 0 7 8\n",
        "die,face,n\nred,1,30\nred,2,31\nred,3,32\nred,4,33\nblue,1,5\nblue,3,7\nblue,4,8\n",
    ],
)
def test_tallies_of_several_dice(saved, content):
    assert counts_by_name(read_dice(saved(content))) == {"red": (30, 31, 32, 33), "blue": (5, 0, 7, 8)}


def test_a_column_a_die_leaves_out_the_index_and_an_unnamed_sum(saved):
    path = saved("\ufeffRoll,Die 1,Die 2,Both\n1,1,3,4\n2,3,3,6\n3,2,1,3\n4,1,2,3\n5,,2,2\n")
    reading = read_dice(path)
    assert counts_by_name(reading) == {"Die 1": (2, 1, 1), "Die 2": (1, 2, 2)}
    assert "not read: Roll, Both" in reading.summary


def test_fair_sums_choose_the_column_of_totals(saved):
    path = saved("die1,die2,total\n1,2,3\n6,6,12\n2,1,3\n")
    assert counts_by_name(read_dice(path, faces=fair_shares("2d6").faces)) == {"total": (0, 2, *[0] * 8, 1)}


def test_fate_dice_written_as_signs(saved):
    assert read_dice(saved("+\n+\n-\n0\n+\n")).items[0].counts == (1, 1, 3)


def test_rolls_that_cycle_are_no_index(saved):
    assert read_dice(saved("note,roll\n" + lines(",{}", [*range(1, 7)] * 9))).items[0].counts == (9,) * 6


def test_a_long_table_takes_each_size_from_the_name(saved):
    rows = ["white,d4,2", "White,d4,3", "white,d20,7", "grey,d%,0", "grey,d%,90"]
    dice = read_dice(saved("set,die,result\n" + "\n".join(rows))).items
    assert [(die.name, die.faces[-1], die.total) for die in dice] == [
        ("white d4", 4, 2),
        ("white d20", 20, 1),
        ("grey d%", 90, 2),
    ]


def test_names_that_number_the_dice_are_not_sizes(saved):
    header = ",".join(f"D{number}" for number in range(1, 9))
    reading = read_dice(saved(header + "\n" + "".join(joined(",", [roll] * 8) + "\n" for roll in ROLLS)))
    assert [die.counts for die in reading.items] == [COUNTS] * 8


def test_groups_are_asked_for_when_two_columns_could_make_them(saved):
    path = saved("table,hand,roll\n" + lines("felt,left,{}") + lines("wood,right,{}"))
    with pytest.raises(InputError, match=r"column='roll'.*by='table'.*by='hand'"):
        read_dice(path)
    assert counts_by_name(read_dice(path, by="HAND")) == {"left": COUNTS, "right": COUNTS}
    assert read_dice(path, layout="rolls").items[0].total == 28


def test_sums_ask_for_their_dice(saved):
    path = saved("Date,Black,White\n2013-10-03,−4,3\n2013-10-03,4,-2\nNone,0,\n")
    with pytest.raises(InputError, match="fair='4dF'"):
        read_dice(path)
    assert counts_by_name(read_dice(path, faces=fair_shares("4dF").faces)) == {
        "Black": (1, 0, 0, 0, 1, 0, 0, 0, 1),
        "White": (0, 0, 1, 0, 0, 0, 0, 1, 0),
    }


def test_a_play_log_asks_for_its_column_and_reports_what_is_no_face(saved):
    rolls = ["Unknown", *random.Random(1).choices(range(1, 21), k=200), 21, "", "unknown"]
    rows = [f"{i},{['Stealth', 'Attack'][i % 2]},{i % 31},{roll},{i % 3}" for i, roll in enumerate(rolls)]
    path = saved(",Type of Roll,Total Value,Natural Value,# Kills\n" + "\n".join(rows))
    with pytest.raises(InputError, match="Pass column='Natural Value'"):
        read_dice(path)
    reading = read_dice(path, column="natural value")
    assert reading.summary.startswith("200 rolls of a d20")
    assert reading.summary.endswith("blank cells skipped: 1; left out: Unknown (2 times), 21 (1 time)")


def test_a_spreadsheet_with_a_tally_beside_its_rolls(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the die"])
    sheet = book.create_sheet("Rolls")
    for row, roll in enumerate(ROLLS):
        sheet.append([roll, f"{row + 1}s:", COUNTS[row]] if row < 6 else [roll])
    book.save(path := tmp_path / "dice.xlsx")
    with pytest.raises(InputError, match="Pass column='A'"):
        read_dice(path)
    for options in ({"column": "A"}, {"column": [1]}, {"column": "C", "layout": "tally"}):
        reading = read_dice(path, **options)
        assert reading.items[0].counts == COUNTS
        assert "read sheet 'Rolls', not 'Sheet'" in reading.summary


@pytest.mark.parametrize(
    ("content", "totals"),
    [
        (joined(",", TALLY), {"rolls": [6], "tally": [102]}),
        ("1,3\n2,1\n3,6\n4,2\n5,2\n6,5\n", {"rolls": [6], "tally": [19]}),
        ("3,1,6\n6,2,6\n", {"columns": [2, 2, 2], "rolls": [6], "tally": [10, 14]}),
        ("31662 54613 26551", {"rolls": [15], "tally": [112826]}),
    ],
)
def test_two_readings_are_both_named_and_both_available(saved, content, totals):
    path = saved(content)
    with pytest.raises(InputError) as refusal:
        read_dice(path)
    for layout, expected in totals.items():
        assert f"layout={layout!r}" in str(refusal.value)
        assert [die.total for die in read_dice(path, layout=layout).items] == expected


@pytest.mark.parametrize(
    "content", ["HTTHH", "H T t H H", "flip\nH\nT\nT\nh\nH\n", "H,3\nT,2\n", "H,T\n3,2\n"]
)
def test_a_coin_is_a_die_with_two_faces(saved, content):
    (die,) = read_dice(saved(content)).items
    assert dict(zip(die.faces, die.counts, strict=True)) == {"H": 3, "T": 2}


def test_ratios_follow_a_tallys_order_but_the_alphabet_for_rolls(saved):
    tally = read_dice(saved("kind,count\nround,9\nangular,3\ngreen,1\n"), sides=3)
    rolls = read_dice(saved("kind\nround\nround\nangular\ngreen\n"), sides=3)
    assert "in the order 'round', 'angular', 'green'" in tally.summary
    assert "in the order 'angular', 'green', 'round'" in rolls.summary
    assert (tally.items[0].counts, rolls.items[0].counts) == ((9, 3, 1), (1, 1, 2))


def test_sorted_rolls_have_no_order(saved):
    reading = read_dice(saved(lines("{}", sorted(ROLLS * 3))))
    assert reading.items[0].sequence is None
    assert "sorted" in reading.summary


def test_a_line_longer_than_any_table_is_wide(saved):
    (die,) = read_dice(saved(joined(", ", ROLLS * 3000))).items
    assert die.counts == tuple(3000 * count for count in COUNTS)
    assert die.sequence.itemsize == 1


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(lines("{}").encode())))
    assert read_dice("-").items[0].counts == COUNTS


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "is empty"),
        ("# nothing yet\n", {}, "nothing but comments"),
        ("die,face,count\n", {}, "no data below"),
        (random.Random(0).randbytes(3000), {}, "not text"),
        (b"\x7fELF\x02\x01\x01" + bytes(range(32)) * 20, {}, "not text"),
        (b"PK\x03\x04 damaged", {}, "as a workbook"),
        ('roll,note\n1,"cocked\n2,\n', {}, "quotation mark"),
        ("face,count\n1,5\n2,-1\n", {}, "face 2 must be a whole number"),
        ("face,count\n1,5\n2,\n3,4\n", {}, "not blank"),
        ("face;count\n1;987\n2;1.000\n", {}, "thousands"),
        ("face,count\nl,9\n2,8\n3,7\n4,9\n", {}, "lists 'l' but not face 1"),
        ("166,,164,170", {}, "not blank"),
        ("roll\n1.5\n2.5\n3\n", {}, "whole numbers"),
        ("date,total\n2024-01-02,7\n2024-01-03,9\n", {}, "only if --column names it"),
        (lines("{}", range(1, 101)), {}, "only if --column names it"),
        (lines("{}"), {"sides": 4}, "faces are 1 to 4"),
        (joined("") + "x" + joined(""), {}, "letter among the digits"),
        (joined(""), {"sides": 20}, "cannot show 20 faces"),
        ("red,blue\n1,2\n", {"column": "green"}, "There are 'red', 'blue'"),
        ("kind\nround\nround\ngreen\n", {"sides": 4}, "lists every face"),
        (lines("{}"), {"layout": "wide"}, "--layout must be"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_bad_files_are_refused_with_their_cause(saved, content, options, message):
    with pytest.raises(InputError, match=message):
        read_dice(saved(content), **options)


def test_a_file_past_the_limit_is_refused_unread(saved):
    with (path := saved("")).open("wb") as file:
        file.truncate(10**9)
    with pytest.raises(InputError, match="limit of 200 MB"):
        read_dice(path)
