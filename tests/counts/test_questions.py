"""Logs with a wrong reading close at hand: each is read rightly, asked about or refused."""

import json
import os
import pty
import random
import subprocess
import sys

import openpyxl
import pandas as pd
import pytest
import xlwt

from pyanalysis import InputError, Question, dice, exact, rate
from pyanalysis.counts import read_dice, read_runs

D6 = random.Random(6).choices(range(1, 7), k=120)
D20 = random.Random(20).choices(range(1, 21), k=120)


def table(header, rows):
    return "".join(",".join(map(str, row)) + "\n" for row in [[header], *rows])


def faces(reading):
    (die,) = reading.items
    return dict(zip(die.faces, die.counts, strict=True))


def test_words_that_resemble_each_other_stay_apart(saved):
    path = saved("rarity\n" + "S\n" * 5 + "SSR\n" * 3 + "R\n" * 12)
    assert faces(read_dice(path)) == {"R": 12, "S": 5, "SSR": 3}
    assert read_runs(path, success="ssr").counted == "3 successes in 20 trials"


def test_roulettes_two_zeros_stay_apart(saved):
    path = saved("".join(f"{pocket}\n" for pocket in random.Random(0).sample(["00", *range(37)], 38)) * 9)
    assert set(faces(read_dice(path, sides=38)).values()) == {9}
    assert dice({"00": 5, "0": 7, "1": 6}, fair="1=1,00=1,0=1").dice[0].data.counts == (6, 5, 7)


@pytest.mark.parametrize(
    ("content", "first"),
    [
        ("0\n7\nBAR\n0\nGem\n0\n" * 5, {"sides": 4}),
        ("stars\n" + "3\n3\n3\n4\n3\n5\n" * 20, {"sides": 3}),
        (table("temperature,shown", [(18 + roll, roll) for roll in D6]), {"column": "shown"}),
        (table("formula,result", [("1d20+5", roll + 5) for roll in D20]), {"fair": "1d20+5"}),
        (table("modifier,result", [(i % 2, roll) for i, roll in enumerate(D20)]), {"column": "result"}),
        (
            table("size,roll", [*((6, roll) for roll in D6), *((20, roll) for roll in D20)]),
            {"column": "roll"},
        ),
        (table("player,roll", [(f"P{i % 9}", D6[i] + D6[-i]) for i in range(90)]), {"fair": "2d6"}),
        ("rolls\n" + '"4,6"\n"5,3"\n"1,2"\n', {"layout": "rolls"}),
        (
            table("formula,result", [("2d20kh1", max(D20[i], D20[-i])) for i in range(90)]),
            {"fair": "2d20kh1"},
        ),
        (table("die,damage", zip(D20, D6, strict=True)), {"column": "die"}),
        ("face,count\n1,9\n2,8\n3,9\n\nface,count\n1,7\n2,8\n3,4\n", {"layout": "tally"}),
    ],
    ids=[
        "symbols",
        "ranks",
        "two columns",
        "formula",
        "modifier",
        "two sizes",
        "totals",
        "decimal comma",
        "keep",
        "numbers under die",
        "two tallies",
    ],
)
def test_the_likeliest_reading_is_offered_first(saved, offered, content, first):
    assert offered(read_dice, saved(content))[0][0] == first


@pytest.mark.parametrize(
    ("content", "counted"),
    [
        (
            table("dice_id,roll_num,result", [(i // 60, i % 60, r) for i, r in enumerate(D6)]),
            "120 rolls of 2 dice",
        ),
        (table("roll,value", [(i % 10 + 1, roll) for i, roll in enumerate(D6)]), "120 rolls of a d6"),
        ('date,rolls,sum\n1/1/21,"4, 6",10\n1/2/21,"5, 3",8\n1/3/21,"1, 2",3\n', "6 rolls of a d6"),
        ("Face,1,2,3,4\nCount,12,9,11,8\nExpected,10,10,10,10\n", "40 rolls of a d4"),
        ("Row Labels,Count of Roll\n1,9\n2,8\n3,7\n4,9\n(blank),\nGrand Total,33\n", "33 rolls of a d4"),
        (table("trial,roll", [*enumerate(D6), ("Mean", 3.5), ("Max", 6)]), "120 rolls of a d6"),
        (json.dumps({"seed": 1, "red": D6, "blue": D6[:99]}), "219 rolls of 2 dice (2 × d6)"),
        ("Sides,6\nSeed,42\n" + table("n,roll", enumerate(D6)) + "\nSixes,5\n", "120 rolls of a d6"),
        (json.dumps({f"id{i}": {"roll": roll} for i, roll in enumerate(D6)}), "120 rolls of a d6"),
        (
            json.dumps({"columns": ["t", "roll"], "data": [*enumerate(D6)]}),
            "120 rolls",
        ),
        (json.dumps({"1": 10, "2": 12, "3": 9, "4": 31}), "62 rolls of a d4"),
        (json.dumps([{"player": "Ann", "pulls": [{"roll": r} for r in D6]}], indent=1), "120 rolls of a d6"),
    ],
    ids=[
        "ids",
        "numbered",
        "pairs",
        "expected",
        "pivot",
        "figures",
        "JSON lists",
        "details",
        "keyed",
        "rows",
        "JSON tally",
        "nested",
    ],
)
def test_a_clear_header_settles_it(saved, content, counted):
    assert read_dice(saved(content)).counted.startswith(counted)


def test_an_items_name_does_not_group_its_rarity(saved):
    path = saved("Name,stars\n" + "Rock,3\nStick,3\nRock,3\nHero,5\n" * 5)
    assert read_runs(path, column="stars", success=5).counted == "5 successes in 20 trials"


def test_several_rows_for_one_kill_are_not_several_kills(saved, offered):
    path = saved(table("kill,item", [(i // 2 + 1, "Bones" if i % 10 else "Pet") for i in range(40)]))
    assert offered(read_runs, path, success="Pet")[0][1] == "4 successes in 20 trials"


def test_a_figure_beside_single_trials_is_not_their_number(saved, offered):
    path = saved(table("kills,win", [(roll, roll % 2) for roll in D20]))
    assert offered(read_runs, path)[0][1].endswith("in 120 trials")


def test_a_count_of_trials_is_no_outcome(saved):
    assert read_runs(saved("Kills: 500\nDrops: 3\n")).counted == "3 successes in 500 trials"


def test_parts_of_the_same_trials_are_offered_one_by_one(saved, offered):
    path = saved("person,same,other,flips\nAnn,51,49,100\nBo,101,99,200\n")
    ways = [counted.partition(",")[0] for _, counted in offered(read_runs, path, by="person")]
    assert ways == ["152 successes in 300 trials", "148 successes in 300 trials"]


@pytest.mark.parametrize("planned", [False, True])
def test_the_evidence_of_columns_of_the_same_rows_is_not_multiplied(saved, planned):
    path = saved("a,b,c\n" + "1,1,1\n" * 39 + "0,0,0\n" * 21)
    one, three = (rate(path, fair=0.5, column=names, planned=planned) for names in ("a", "a,b,c"))
    assert (three.log_evidence, three.trials) == (pytest.approx(one.log_evidence), None)
    assert three.verdict == "undecided" and "39 of 60 for a" in repr(three)
    separate = rate(path, fair=0.5, column="a,b,c", layout="columns")
    assert (separate.log_evidence, separate.trials) == (pytest.approx(3 * one.log_evidence), 180)


def test_a_group_with_no_rolls_is_reported_and_skipped(saved):
    reading = read_dice(saved(table("player,roll", [*(("Ann", roll) for roll in D6), ("Cy", "Unknown")])))
    assert [die.name for die in reading.items] == ["Ann"] and "with no rolls: 'Cy'" in reading.summary


DRAWS = [random.Random(seed).sample(range(1, 50), 6) for seed in range(60)]


@pytest.mark.parametrize(
    ("read", "content", "words"),
    [
        (read_dice, table("a,b,c,d,e,f", DRAWS), "without replacement"),
        (
            read_dice,
            table("numbers,boost", [(" ".join(map(str, sorted(d))), 2) for d in DRAWS[:5]]),
            "lottery",
        ),
        (read_dice, "".join(f"Ann Red:\n{roll}\nSTEALTH (2)\n" for roll in D20), "chat log"),
        (read_dice, "".join(f"[10:15] Bot: Ann got {roll}\n" for roll in D20), "chat log"),
        (read_dice, '{"pulls": [1, 2', "starts as JSON"),
        (read_runs, "bet,win\n1,0\n1,5\n1,0\n", "amounts of money"),
        (read_runs, "pet\n" + "1\nN/A\nN/A\n" * 9, "often holds 'N/A'"),
    ],
    ids=["balls", "draws", "chat", "bot", "JSON", "bets", "N/A"],
)
def test_what_cannot_be_judged_is_refused_with_its_reason(saved, read, content, words):
    with pytest.raises(InputError, match=words):
        read(saved(content))


def test_hidden_sheets_are_not_read_and_unlike_ones_ask(tmp_path, offered):
    book = openpyxl.Workbook()
    book.active.title = "Rolls"
    for sheet, header in (
        (book.active, "roll"),
        (book.create_sheet("Old"), "roll"),
        (book.create_sheet("Cost"), "gold"),
    ):
        for cell in (header, *D6[: 120 if sheet.title == "Rolls" else 30]):
            sheet.append([cell])
    book["Old"].sheet_state = "hidden"
    book.save(path := tmp_path / "dice.xlsx")
    assert offered(read_dice, path) == [
        ({"sheet": "Rolls"}, "120 rolls of a d6"),
        ({"sheet": "Cost"}, "30 rolls of a d6"),
    ]


@pytest.mark.parametrize("suffix", ["ods", "xlsx"])
def test_workbooks_of_each_kind(tmp_path, suffix):
    pd.DataFrame({"roll": D6}).to_excel(path := tmp_path / f"dice.{suffix}")
    assert faces(read_dice(path)) == {face: D6.count(face) for face in range(1, 7)}


def test_an_old_excel_workbook(tmp_path):
    book = xlwt.Workbook()
    for name in ("Shown", "Hidden"):
        sheet = book.add_sheet(name)
        for row, cell in enumerate(["roll", *D6]):
            sheet.write(row, 0, cell)
    sheet.visibility = 1
    book.save(path := str(tmp_path / "dice.xls"))
    assert read_dice(path).counted == "120 rolls of a d6"


def test_a_command_is_offered_only_readings_that_it_can_take(saved):
    with pytest.raises(Question) as asked:
        exact("softmax", saved(table("hand,roll", [(["left", "right"][i % 2], r) for i, r in enumerate(D6)])))
    assert [choice.options for choice in asked.value.choices] == [{"column": "roll"}]


def test_an_offered_command_replaces_the_option_that_was_unclear(saved, cli):
    path = saved("red\nblack\nred\ngreen\nblack\n", name="it's; here.csv")
    status, _, err = cli("dice", "--fair=18:18:1", "--", path)
    assert status == 2 and "dice --fair black=18,red=18,green=1 -- '" in err and "it'\"'\"'s; here" in err


@pytest.mark.parametrize(("typed", "status", "words"), [(b"2\n", 0, "6 rolls of a d6"), (b"\n", 2, "")])
def test_a_terminal_gets_a_numbered_choice(saved, typed, status, words):
    ours, theirs = pty.openpty()
    os.write(ours, typed)
    command = [sys.executable, "-m", "pyanalysis", "dice", saved("1,3\n2,1\n3,6\n4,2\n5,2\n6,5\n")]
    done = subprocess.run(command, stdin=theirs, stderr=theirs, stdout=subprocess.PIPE, text=True)
    shown = os.read(ours, 9999).decode()
    os.close(ours), os.close(theirs)
    assert "1. 19 rolls of a d6" in shown and done.returncode == status and words in done.stdout
