"""Fair shares, against every way in which the dice can fall."""

import json
from collections import Counter
from itertools import product

import pandas as pd
import pytest

from pyanalysis import dice, exact
from pyanalysis.core.errors import InputError
from pyanalysis.counts import fair_shares

D6, D20 = range(1, 7), range(1, 21)


@pytest.mark.parametrize(
    ("notation", "rolled", "score"),
    [
        ("d20", [D20], sum),
        ("D%", [range(1, 101)], sum),
        ("2d6", [D6] * 2, sum),
        ("4dF", [(-1, 0, 1)] * 4, sum),
        ("2d20kh1", [D20] * 2, max),
        ("2d20kl1", [D20] * 2, min),
        ("4d6kh3", [D6] * 4, lambda roll: sum(roll) - min(roll)),
        ("3d6 + 2", [D6] * 3, lambda roll: sum(roll) + 2),
        ("d6-1", [D6], lambda roll: roll[0] - 1),
    ],
)
def test_notation_matches_enumeration(notation, rolled, score):
    ways = Counter(map(score, product(*rolled)))
    fair = fair_shares(notation)
    assert fair.faces == tuple(sorted(ways))
    assert fair.shares == pytest.approx([ways[face] / ways.total() for face in fair.faces])


@pytest.mark.parametrize("ratios", ["9:3:3:1", "9,3,3,1", [9, 3, 3, 1]])
def test_ratios(ratios):
    fair = fair_shares(ratios)
    assert (fair.faces, fair.label) == (None, "9:3:3:1")
    assert fair.shares == pytest.approx([9 / 16, 3 / 16, 3 / 16, 1 / 16])


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("1:0", "positive"),
        ("3", "one ratio a face"),
        ("2d6!", "not dice notation"),
        ("d1", "2 or more sides"),
        ("2d6kh3", "keep from one"),
        ("1000d6", "limit"),
        ("d999999999", "limit"),
        ("50d6kh3", "limit"),
    ],
)
def test_bad_shares_are_refused(value, message):
    with pytest.raises(InputError, match=message):
        fair_shares(value)


SEEN = {"epic": 100, "Common": 600, "rare": 300}
SPEC = {"common": 60, "rare": 30, "epic": 10}


def test_shares_by_name_in_every_form(saved):
    files = [
        "rarity;chance\nCommon;60%\nrare;30%\nepic;10%\nTotal;100%\n",
        "common: 0.6\nrare: 0.3\nepic: 0.1\n",
        json.dumps(SPEC),
    ]
    paths = [saved(content, name=f"odds{number}.txt") for number, content in enumerate(files)]
    for fair in ["common=60, rare=30, epic=10", SPEC, pd.Series(SPEC), *paths, str(paths[0])]:
        (die,) = dice(SEEN, fair=fair).dice
        assert die.data.counts == (600, 300, 100) and die.rule.shares == pytest.approx([0.6, 0.3, 0.1])
    by_name, in_order = exact("dirichlet", SEEN, fair=SPEC), exact("dirichlet", "600,300,100", fair="6:3:1")
    assert by_name.to_dict()["log_bf10"] == pytest.approx(in_order.to_dict()["log_bf10"])


def test_ratios_with_rolled_words_ask_for_the_names(offered):
    rolls = ["red"] * 9 + ["black"] * 8 + ["green"]
    for source in (rolls, pd.Series(rolls).value_counts()):
        assert offered(dice, source, fair="1:18:18")[0][0] == {"fair": "red=18,black=18,green=1"}
    assert dice(rolls, fair="1:1:1").dice[0].rolls == 18


@pytest.mark.parametrize("planned", [False, True])
def test_one_sighting_of_a_face_with_no_share_is_proof(tmp_path, planned):
    fair = "a=1,b=1,c=0"
    clean, caught = (dice(list("ab" * 20 + extra), fair=fair, planned=planned) for extra in ("", "c"))
    assert clean.dice[0].log_evidence == dice(list("ab" * 20)).dice[0].log_evidence
    assert repr(caught).startswith("Biased: face c came up 1 time, with a share of 0.")
    assert (
        caught.to_dict()["dice"][0]["counts"]
        == caught.to_frame()["count"].to_dict()
        == {"a": 20, "b": 20, "c": 1}
    )
    bag = dice(
        pd.DataFrame({"die": ["x"] * 4 + ["y"] * 4, "roll": list("ababbabc")}), fair=fair, planned=planned
    )
    assert [die.verdict for die in bag.dice] == ["undecided", "biased"] and "with a share of 0" in repr(bag)
    for result in (caught, bag):
        result.save_report(tmp_path / "page.html")
        assert "share of 0" in (tmp_path / "page.html").read_text()


@pytest.mark.parametrize(
    ("fair", "message"),
    [
        ("common=6,rare=3", "holds 'epic', for which --fair gives no share"),
        ("common=6,Common=3", "each face once"),
        ("common=6,rare=lots", "share of 'rare' must be a number"),
        ("common=6,rare=-1,epic=1", "below 0"),
        ("odds.csv", "no file 'odds.csv'"),
    ],
)
def test_bad_names_are_refused(fair, message):
    with pytest.raises(InputError, match=message):
        dice(SEEN, fair=fair)
