"""What games, bots and classes export: the right reading is taken, or is among the first few offered."""

import json
import random
from collections import Counter

import pytest

from pyanalysis import InputError
from pyanalysis.counts import read_dice, read_runs

TALLY = (27, 23, 21, 19, 22, 13, 19, 16)


def rolled(sides, rolls, name=""):
    return random.Random(f"{sides}{name}").choices(range(1, sides + 1), k=rolls)


def table(header, *columns, separator=","):
    return "\n".join([header, *(separator.join(map(str, row)) for row in zip(*columns, strict=True))])


def json_lines(records):
    return "\n".join(map(json.dumps, records))


@pytest.mark.parametrize("end", ["", "\ntotal 160\n"])
@pytest.mark.parametrize("mark", [" - ", "-", " – ", " -> ", " x"])
def test_a_tally_typed_with_dashes(saved, mark, end):
    text = "".join(f"{face}{mark}{count}\n" for face, count in enumerate(TALLY, start=1))
    assert read_dice(saved(text + end)).items[0].counts == TALLY


def test_formulas_name_the_die_of_natural_rolls_but_not_of_totals(saved):
    rows = [(f"1d{k}+{n % 3 + 1}", r, r + n % 3 + 1) for k in (20, 6) for n, r in enumerate(rolled(k, 120))]
    path = saved(table("Formula,Dice,Total", *zip(*rows, strict=True)))
    dice = read_dice(path, column="Dice", by="Formula").items
    assert [(die.name, len(die.faces), die.total) for die in dice] == [("d20", 20, 120), ("d6", 6, 120)]
    with pytest.raises(InputError, match="other dice differ"):
        read_dice(path, column="Total", by="Formula")


@pytest.mark.parametrize("margin", ["", ","])
def test_a_first_word_that_comes_once_is_not_dropped_unasked(saved, offered, margin):
    path = saved("".join(f"{margin}{word}\n" for word in ["jackpot", *["cherry", "bar", "lemon"] * 5]))
    assert [counted[:8] for _, counted in offered(read_dice, path)] == ["15 rolls", "16 rolls"]
    assert read_runs(path, success="jackpot").counted == "1 success in 16 trials"


def test_columns_under_names_that_say_nothing_are_not_accused_unasked(saved, offered):
    a, b, c = (rolled(6, 90, name) for name in "abc")
    assert len(read_dice(saved(table("GW,NOVA,VH", a, b, c))).items) == 3
    assert len(read_dice(saved(table("red,blue", a, b))).items) == 2
    for text in (table("mine,mood", a, b), table("mine,yours,mood", a, b, [1, 3, 3, 3, 4, 6] * 15)):
        assert ({"column": "mine"}, "90 rolls of a d6") in offered(read_dice, saved(text))


def test_draws_may_count_as_losses_or_not_at_all(saved, offered):
    ways = offered(read_runs, saved("wins,draws,losses\n3,1,4\n5,2,2\n4,0,6\n"))
    assert [counted.partition(",")[0] for _, counted in ways] == [
        "12 successes in 27 trials",
        "12 successes in 24 trials",
    ]


def test_remarks_after_rolls_hide_none_of_them(saved, offered):
    remarks = ["", " hit the goblin for 8", "", " nice one, Bo", ""] * 12
    path = saved("".join(f"{roll}{remark}\n" for roll, remark in zip(rolled(20, 60), remarks, strict=True)))
    assert offered(read_dice, path)[0] == ({"column": "A"}, "60 rolls of a d20")
    lines = [" ".join(map(str, rolled(20, 10, str(line)))) for line in range(12)]
    reading = read_dice(saved("\n".join(lines) + " then pizza\n"))
    assert (reading.counted, reading.items[0].left_out) == ("120 rolls of a d20", {"then pizza": 1})


def test_a_gacha_log_offers_its_rarest_rank_first_and_no_codes(saved, offered):
    ranks = [3] * 170 + [4] * 25 + [5] * 5
    pulls = [{"gacha_type": 301 + n % 2, "item_id": 1000 + n % 37, "rank": r} for n, r in enumerate(ranks)]
    ways = offered(read_runs, saved(json_lines(pulls)))
    assert ways[0] == ({"column": "rank", "success": 5}, "5 successes in 200 trials")
    assert {options["column"] for options, _ in ways} == {"rank"}


def test_several_drops_of_one_kill_are_one_trial(saved, offered):
    kills = [
        {"killCount": n, "drops": [{"name": "Bones"}, {"name": "Ore" if n % 20 else "Head"}]}
        for n in range(1, 61)
    ]
    options, counted = offered(read_runs, saved(json_lines(kills)))[0]
    assert (options["success"], counted) == ("Head", "3 successes in 60 trials")


def test_offers_name_their_groups_and_players_can_be_taken_together(saved, offered):
    path = saved(table("Player,Red,Yellow", ["Ann", "Bo"] * 40, rolled(6, 80, "r"), rolled(6, 80, "y")))
    ways = {options["by"]: counted for options, counted in offered(read_dice, path)}
    assert ways == {"Player": "160 rolls of 4 dice (4 × d6)", "none": "160 rolls of 2 dice (2 × d6)"}


def test_lists_in_a_cell_and_records_within_records(saved):
    spins = [{"reels": ["bar", "bell", "bar"]}, {"reels": ["fig", "bell", "bar"]}] * 3
    assert read_dice(saved(json_lines(spins))).items[0].counts == (9, 6, 3)
    rolls = rolled(20, 100)
    messages = [{"rolls": [{"terms": [{"results": [{"result": r}]}, {"number": 4}]}]} for r in rolls]
    (die,) = read_dice(saved(json.dumps(messages))).items
    assert Counter(dict(zip(die.faces, die.counts, strict=True))) == Counter(rolls)


def test_a_footnote_does_not_block_a_table(saved):
    text = "Pupil,1,2,3,4\nAmy,31,25,28,36\nBen,30,33,27,30\nClass total,61,58,55,66\n\nNote: Ben was late\n"
    assert read_dice(saved(text), by="none").items[0].counts == (61, 58, 55, 66)


def test_decimal_commas_are_no_rolls(saved, offered):
    heights = [f"{10 + n % 9},{n % 10}" for n in range(60)]
    path = saved(table("Höhe;Augen", heights, rolled(6, 60), separator=";"))
    assert offered(read_dice, path) == [({"column": "Augen"}, "60 rolls of a d6")]


@pytest.mark.parametrize(
    "line",
    [
        "2025-05-01T10:00:20Z INFO loot chest={} roll={}",
        "2025-05-01 10:00:20,123 n={} roll={}",
        "id={} roll={}",
    ],
)
def test_a_programs_log_of_keys_and_values(saved, line):
    rolls = rolled(6, 60)
    (die,) = read_dice(saved("\n".join(line.format(*pair) for pair in enumerate(rolls)))).items
    assert (die.sequence + 1).tolist() == rolls


@pytest.mark.parametrize("line", ["red={} {} {}", "10:00,{},{},{},mod=3 dc=15"])
def test_an_equals_sign_alone_makes_no_such_log(saved, line):
    rolls = rolled(6, 90)
    text = "\n".join(line.format(*rolls[at : at + 3]) for at in range(0, 90, 3))
    assert sum(die.total for die in read_dice(saved(text), layout="rolls").items) == 90


def test_the_outcome_may_end_a_logged_line(saved):
    lines = (f"10:00:00 INFO chest={n} dropped {'rare' if n % 4 == 0 else 'common'}" for n in range(40))
    assert read_dice(saved("\n".join(lines)), fair="common=3,rare=1").items[0].counts == (30, 10)


@pytest.mark.parametrize("nothing", [{"rarity": None}, {"rarity": "null"}, {}])
def test_a_table_that_drops_nothing_is_not_read_as_whole(saved, nothing):
    drops = [{"rarity": "common"}, nothing, {"rarity": "rare"}, {"rarity": "common"}] * 20
    file = saved(json_lines({"id": number} | drop for number, drop in enumerate(drops)))
    with pytest.raises(InputError, match="blank or null in 20 of 80"):
        read_dice(file, fair="common=2,rare=1")
    assert read_dice(file, fair="common=2,rare=1,none=1").items[0].counts == (40, 20, 20)


def test_a_cheered_first_roll_is_no_header(saved):
    rolls = [20, *rolled(20, 200)]
    (die,) = read_dice(saved("\n".join("NAT 20!" if roll == 20 else str(roll) for roll in rolls))).items
    assert (die.sequence + 1).tolist() == rolls
