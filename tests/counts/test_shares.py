"""Fair shares, against every way in which the dice can fall."""

from collections import Counter
from itertools import product

import pytest

from pyanalysis.core.errors import InputError
from pyanalysis.counts import fair_shares

D6, D20 = range(1, 7), range(1, 21)


@pytest.mark.parametrize(
    ("notation", "dice", "score"),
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
def test_notation_matches_enumeration(notation, dice, score):
    ways = Counter(map(score, product(*dice)))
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
