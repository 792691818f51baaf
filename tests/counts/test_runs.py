"""Successes in trials, from every layout."""

import pytest

from pyanalysis.core.errors import InputError
from pyanalysis.counts import read_dice, read_runs


def totals(reading):
    return {runs.name: (sum(runs.successes), sum(runs.trials)) for runs in reading.items}


@pytest.mark.parametrize(
    "content",
    [
        "n\tk\n12\t6\n11\t7\n16\t8\n",
        "K,N\n6,12\n7,11\n\n8,16\n",
        "n k\n12 6\n11 7\n16 8\n",
        "run,kills,drops\n1,12,6\n2,11,7\n3,16,8\nTotal,39,21\n",
        "n,k\n12,6\n11,7\n16,8\n39,21\n",
        "wins,losses\n6,6\n7,4\n8,8\n",
        "kills,rods\n12,6\n11,7\n16,8\n",
        "6/12\n7 / 11\n8/16\n",
        "6/12, 7/11, 8/16",
    ],
)
def test_a_table_of_runs(saved, content):
    (runs,) = read_runs(saved(content)).items
    assert (runs.trials, runs.successes, runs.sequence) == ((12, 11, 16), (6, 7, 8), None)


@pytest.mark.parametrize(
    "content",
    [
        "10010",
        "HTTHT",
        "1\n0\n0\n1\n0\n",
        "yes\nNo\nno\nYES\nno\n",
        "TRUE,FALSE,FALSE,TRUE,FALSE",
        "drop\nno drop\nno drop\ndrop\nno drop\n",
        "n,success\n1,1\n2,0\n3,0\n4,1\n5,0\n",
        "gold,dropped\n660,1\n726,\n495,\n,\n660,1\n693,\n",
        "My log\nPet?\nyes\nno\nno\nyes\nno\n",
        "gem\nx\n\n\nx\n\n",
        "hit\n1\n0\n\n0\n1\n0\n",
    ],
)
def test_single_trials_keep_their_order(saved, content):
    (runs,) = read_runs(saved(content)).items
    assert (runs.trials, runs.successes, runs.sequence.tolist()) == ((5,), (2,), [1, 0, 0, 1, 0])


@pytest.mark.parametrize("content", ["blazes,rods\n12,6\n11,7\n16,8\n", "12 6\n11 7\n16 8\n"])
@pytest.mark.parametrize("column", [None, [1, 2]])
def test_the_sizes_of_two_columns_do_not_say_which_is_the_trials(saved, offered, content, column):
    ways = {
        counted: options["layout"]
        for options, counted in offered(read_runs, saved(content), column=column)[:3]
    }
    assert ways == {
        "21 successes in 39 trials, in 3 runs": "successes-trials",
        "39 successes in 60 trials, in 3 runs": "successes-failures",
        "21 successes in 60 trials, in 3 runs": "successes-failures",
    }


def test_a_drop_log_asks_which_drop(saved):
    path = saved("Glimmer,PHE,GE,CI,Type\n660,,1,,WC\n726,,,,WC\n495,1,1,,HVT\n660,,,,HVT\n")
    with pytest.raises(InputError, match=r"column='PHE'.*column='GE'"):
        read_runs(path)
    reading = read_runs(path, column=["PHE", "GE", "CI"])
    assert totals(reading) == {"PHE": (1, 4), "GE": (2, 4), "CI": (0, 4)}
    assert "a blank a failure" in reading.summary
    assert totals(read_runs(path, column="PHE", by="Type")) == {"WC": (0, 2), "HVT": (1, 2)}
    assert read_dice(path, column="PHE").items[0].counts == (3, 1)


def test_success_names_a_value(saved):
    loot = saved("chest,loot\n1,Sword\n2,\n3,gem\n4,sword\n5,Unknown\n6,gem\n")
    with pytest.raises(InputError, match="success='Sword'"):
        read_runs(loot)
    (runs,) = read_runs(loot, success="SWORD").items
    assert (runs.successes, runs.trials, runs.left_out) == ((2,), (5,), {"Unknown": 1})
    with pytest.raises(InputError, match="--success swrod is not among"):
        read_runs(loot, success="swrod")


def test_a_face_can_be_the_success(saved):
    assert totals(read_runs(saved("3166254613"), success="6")) == {"trials": (3, 10)}
    assert totals(read_runs(saved("3122254213"), success=6)) == {"trials": (0, 10)}
    assert totals(read_runs(saved("HHHH"), success="t")) == {"trials": (0, 4)}
    assert totals(read_runs("foletta", success=6)) == {"foletta": (186, 1000)}


def test_runs_of_several_players(saved):
    path = saved("player,n,k\nAnn,10,2\nBo,5,5\nAnn,7,1\n")
    assert totals(read_runs(path)) == {"Ann": (3, 17), "Bo": (5, 5)}


def test_a_table_of_runs_is_also_a_two_faced_die(saved):
    (die,) = read_dice(saved("n,k\n12,6\n11,7\n")).items
    assert dict(zip(die.faces, die.counts, strict=True)) == {"success": 13, "failure": 10}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("n,k\n12,6\n5,7\n", "Run 2 has 7 successes in 5 trials"),
        ("n,k\n12,6\n5,\n", "successes in run 2 .* not blank"),
        ("n,k\n12,NaN\n5,1\n", "successes in run 1 .* not 'NaN'"),
        ("n,k\n12.5,6\n5,1\n", "trials in run 1 .* not 12.5"),
        ("3166254613", "success=6"),
    ],
)
def test_bad_runs_are_refused(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_runs(saved(content))
