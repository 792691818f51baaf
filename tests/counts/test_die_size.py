"""Which die the values belong to."""

import pandas as pd
import pytest

from pyanalysis.core.errors import InputError
from pyanalysis.counts import read_dice


@pytest.mark.parametrize(
    ("rolls", "faces", "left_out"),
    [
        ([*range(1, 20)] * 9, range(1, 21), {}),
        ([*range(1, 6)] * 9, range(1, 7), {}),
        ([*range(10)] * 9, range(10), {}),
        ([*range(0, 100, 10)] * 9, range(0, 100, 10), {}),
        ([-1, 0, 1] * 9, range(-1, 2), {}),
        ([*range(1, 21)] * 9 + [21], range(1, 21), {"21": 1}),
        ([*range(1, 7)] * 2 + [66], range(1, 7), {"66": 1}),
        ([*range(1, 7)] * 20 + [0, 345, 3.5], range(1, 7), {"0": 1, "345": 1, "3.5": 1}),
        ([*range(1, 7), 7], range(1, 9), {}),
        ([1, 2] * 500 + [3, 4, 5, 6], range(1, 7), {}),
        ([1] * 500 + [6], range(1, 7), {}),
        ([5, 17, 42, 99, 63], range(1, 101), {}),
    ],
)
def test_the_smallest_standard_die_that_fits(rolls, faces, left_out):
    reading = read_dice(rolls, layout="rolls")
    assert (reading.items[0].faces, reading.items[0].left_out) == (tuple(faces), left_out)
    assert "size assumed" in reading.summary


def test_a_given_size_is_not_assumed():
    reading = read_dice([1, 2, 3, 2], layout="rolls", sides=20)
    assert reading.summary == "4 rolls of a d20"
    assert reading.items[0].counts == (1, 2, 1) + (0,) * 17


def test_a_face_listed_with_no_rolls_sets_the_size():
    assert read_dice(dict.fromkeys(range(1, 7), 100) | {7: 0, 8: 0}).items[0].counts[-2:] == (0, 0)


def test_totals_of_two_dice_ask_for_their_dice_and_take_eleven_ratios():
    sums = [a + b for a in range(1, 7) for b in range(1, 7)]
    with pytest.raises(InputError, match=r"fair='2d6'.*sides=12"):
        read_dice(sums * 3, layout="rolls")
    assert read_dice(sums * 3, layout="rolls", sides=12).items[0].counts[0] == 0
    assert read_dice(sums, layout="rolls", sides=11).items[0].faces == tuple(range(2, 13))


def test_totals_ask_even_when_their_rarest_never_came_up():
    totals = [a + b + c for a in range(1, 7) for b in range(1, 7) for c in range(1, 7)]
    with pytest.raises(InputError, match="Pass fair='3d6'"):
        read_dice(totals[1:-1], layout="rolls")


@pytest.mark.parametrize("sides", [6, 8, 12, 20])
def test_a_die_that_never_shows_a_one_is_not_taken_for_totals(sides):
    assert read_dice([*range(2, sides + 1)] * 500, layout="rolls").items[0].counts == (
        0,
        *[500] * (sides - 1),
    )


def test_an_unusual_die_is_not_taken_for_a_d100():
    with pytest.raises(InputError, match="sides=30"):
        read_dice([*range(1, 31)] * 5, layout="rolls")


def test_one_die_of_a_large_bag_may_miss_a_face_by_luck():
    usual, unlucky = [*range(1, 21)] * 10, [*range(1, 9), 1, *range(10, 21)] * 10
    bag = pd.DataFrame({"die": [f"die {n // 200}" for n in range(10_000)], "roll": unlucky + usual * 49})
    assert read_dice(bag).items[0].counts[8] == 0
    with pytest.raises(InputError, match="never 9"):
        read_dice(bag[:200])
