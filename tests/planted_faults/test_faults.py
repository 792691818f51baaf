import pytest
from scipy import stats

import pyanalysis
from pyanalysis.backends.runner import Runner
from pyanalysis.core.seeds import stream
from pyanalysis.planted_faults import peers
from pyanalysis.planted_faults.bench import Bench
from pyanalysis.planted_faults.catalogue import BUGS, FAULTS, SUBTLEST
from pyanalysis.planted_faults.result import Rate
from pyanalysis.planted_faults.trials import OURS


@pytest.fixture(scope="module")
def bench():
    return Bench(Runner())


@pytest.mark.parametrize(
    "fault", [f for f in FAULTS if f not in (SUBTLEST, *BUGS)], ids=lambda fault: fault.name
)
def test_each_fault_is_caught(bench, fault):
    # A fault may slip through one run in twenty, so it gets three.
    outcomes = (fault.trial(bench, stream(0, run)) for run in range(3))
    mixes_badly = fault.name in ("a stuck chain", "textbook centred softmax")
    assert any(outcome.rejected[OURS] or (mixes_badly and outcome.inconclusive) for outcome in outcomes)


def test_each_peer_passes_correct_draws_and_rejects_what_it_is_for(bench):
    die = bench.subjects["die"]
    draws, margins = die.sample(stream(0)), die.case.posterior.margins
    for rule in peers.PEERS.values():
        moved = draws.values.copy()
        moved[: 1 if rule is peers.rhat else 4, :, 0] += 0.01
        assert (rule(draws, margins), rule(draws.with_values(moved), margins)) == (False, True)


def test_the_table_counts_catches_and_false_alarms():
    audit = pyanalysis.faults(only="copies", runs=2, seed=0)
    assert audit.faults[0].rates[OURS] == Rate(2, 2) and audit.caught("mean within 0.25 sd") == 0
    assert audit.false_alarms.rates[OURS] == Rate(0, 20)


@pytest.mark.parametrize("hits", [0, 7, 20])
def test_intervals_match_scipy(hits):
    assert Rate(hits, 20).interval == pytest.approx(stats.binomtest(hits, 20).proportion_ci())
