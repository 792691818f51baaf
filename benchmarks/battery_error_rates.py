"""The kernel check's error rates: planted bugs, right kernels, and other people's kernels.

Arguments pick parts. By default they are `bugs right shared`, since `libraries` needs the `test` extra.
"""

import sys
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
from planted_kernels import RIGHT, WRONG, is_caught, sharing_walk

import pyanalysis

EXAMPLES = Path(__file__).parents[1] / "examples"
BUG_RUNS, RIGHT_RUNS, RIGHT_CHAINS, SHARED_RUNS = 20, 250, 500, 25


def bugs():
    print(f"Caught in {BUG_RUNS} runs, with default settings")
    for name, kernel in WRONG.items():
        print(f"  {name:42}{sum(is_caught(kernel, seed) for seed in range(BUG_RUNS)):3}", flush=True)


def right():
    print(
        f"{RIGHT_RUNS} runs each of {RIGHT_CHAINS} chains. Evidence may reach 20 on 5% of the targets at most"
    )
    for place, (name, kernel) in enumerate(RIGHT.items()):
        failed, evidence = 0, []
        for seed in range(place * RIGHT_RUNS, (place + 1) * RIGHT_RUNS):
            result = pyanalysis.battery(kernel, chains=RIGHT_CHAINS, seed=seed)
            failed += result.verdict == "fail"
            evidence += [check.to_dict()["log_evidence"] for check in result.targets.values()]
        reached = np.mean(np.array(evidence) >= np.log(20))
        print(
            f"  {name:42}{failed} failed; {reached:.2%} reached 20, at most {np.exp(max(evidence)):.0f}",
            flush=True,
        )


def shared():
    print(f"Rows that are each right, but share a random number: {SHARED_RUNS} runs on two targets")
    for part in ("uniform", "proposal", "size"):
        kernel, only = partial(sharing_walk, shared=part), ["normal-1", "banana"]
        verdicts = Counter(
            pyanalysis.battery(kernel, only=only, seed=seed).verdict for seed in range(SHARED_RUNS)
        )
        print(f"  {part:10}{dict(verdicts)}", flush=True)


def libraries():
    for kernel in (
        "blackjax.py:nuts",
        "blackjax.py:hmc",
        "blackjax.py:mala",
        "numpyro.py:kernel",
        "emcee.py:kernel",
    ):
        result = pyanalysis.battery(f"{EXAMPLES}/battery_{kernel}", seed=1)
        print(f"  {kernel:20}{result.describe().headline}", flush=True)


for part in (bugs, right, shared, libraries):
    if part.__name__ in (sys.argv[1:] or ("bugs", "right", "shared")):
        part()
