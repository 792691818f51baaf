"""How often `sbc` fails a correct model, with exact draws in place of Stan's.

The ranks and verdicts come from the code that `sbc` uses. Ten thousand fresh runs of 1,000 simulations would
take a billion draws, so there are two experiments. The small runs are wholly fresh. Each large run picks
its simulations, and its trials of the Bayes factor, at random from a large pool. The pool's own noise can
only raise the count of alarms, on average.

.venv/bin/python benchmarks/sbc_false_alarms.py [RUNS]
"""

import sys

import numpy as np
from scipy import stats
from scipy.special import expit, xlogy

from pyanalysis.core.seeds import stream
from pyanalysis.core.verdicts import BUDGET
from pyanalysis.models import model_named
from pyanalysis.stats.ranks import DRAWS, rank
from pyanalysis.validation.calibration.bayes_factors import WANTED_DOUBT, trials
from pyanalysis.validation.calibration.outcomes import Outcomes
from pyanalysis.validation.calibration.result import judged

RUNS = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000
ROLLS = 100


def exact_ranks(rng, simulations, sides):
    """Of each face's chance and the log likelihood, under a flat prior. A coin has one free chance."""
    truth = rng.dirichlet(np.ones(sides), simulations)
    counts = rng.multinomial(ROLLS, truth)[:, :, None]
    weights = rng.standard_gamma(1 + counts, (simulations, sides, DRAWS))
    theta = np.concatenate([truth[:, :, None], weights / weights.sum(axis=1, keepdims=True)], axis=2)
    log_likelihood = xlogy(counts, theta).sum(axis=1, keepdims=True)
    values = np.concatenate([theta[:, : 1 if sides == 2 else sides], log_likelihood], axis=1)
    return rank(values[..., 0], values[..., 1:], rng)


def fresh_coins(rng):
    for _ in range(RUNS):
        yield exact_ranks(rng, 100, sides=2), []


def pooled_dice(rng):
    ranks = np.vstack([exact_ranks(rng, 1000, sides=6) for _ in range(300)])
    pool = np.vstack([trials(model_named("dirichlet"), None, stream(1, i)) for i in range(150)])
    doubts = expit(pool[:, 1]) * expit(-pool[:, 1])
    for _ in range(RUNS):
        picked = rng.integers(len(pool), size=2000)
        picked = picked[: np.searchsorted(doubts[picked].cumsum(), WANTED_DOUBT) + 1]
        found = [(bool(biased), log_bf10) for biased, log_bf10 in pool[picked].tolist()]
        yield ranks[rng.integers(len(ranks), size=1000)], found


def fails(ranks, found):
    outcomes = Outcomes.empty(*ranks.shape)
    outcomes.ranks[:], outcomes.fates[:] = ranks, "ranked"
    names = tuple(map(str, range(ranks.shape[1])))
    return any(part.verdict == "fail" for part in judged(names, outcomes, found) if part)


def main():
    experiments = {
        "a coin, 100 simulations, fresh": fresh_coins,
        "a d6 and its Bayes factor, 1,000 simulations, pooled": pooled_dice,
    }
    print("| Runs of | Runs | Alarms | Budget | 95% interval of the rate |\n|---|---|---|---|---|")
    for name, runs in experiments.items():
        alarms = sum(fails(*run) for run in runs(np.random.default_rng(0)))
        low, high = stats.binomtest(alarms, RUNS).proportion_ci()
        print(f"| {name} | {RUNS:,} | {alarms} | {BUDGET * RUNS:g} | {low:.4f} to {high:.4f} |", flush=True)


if __name__ == "__main__":
    main()
