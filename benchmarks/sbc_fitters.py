"""How often `sbc` fails an exact conjugate fitter, and how often it passes wrong ones.

For the false alarms, each real run of `sbc` is cut into many short ones, which are judged apart. They share
only their learned likelihood, and every simulation is fresh.

.venv/bin/python benchmarks/sbc_fitters.py [RUNS]
"""

import runpy
import sys
from collections import Counter
from functools import partial
from pathlib import Path

from scipy import stats

import pyanalysis
from pyanalysis.core.verdicts import BUDGET
from pyanalysis.validation.calibration.judge import RankCheck

RUNS = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000
SHORT, PIECES, WRONG_RUNS = 40, 100, 20
EXAMPLE = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "normal_fitter.py"))
sbc = partial(pyanalysis.sbc, simulator=EXAMPLE["simulate"], jobs=1)


def prior(data, rng, size):
    return {"mu": rng.normal(0, 2, size)}


def narrow(data, rng, size):
    mean = data["x"].sum() / (1 / 4 + len(data["x"]))
    return {"mu": mean + 0.85 * (EXAMPLE["fit"](data, rng, size)["mu"] - mean)}


def main():
    print("| Fitter | Runs of 1,000 simulations | Verdicts |\n|---|---|---|")
    for name, fitter in {"exact": EXAMPLE["fit"], "the prior": prior, "sd 15% too small": narrow}.items():
        verdicts = Counter(sbc(fitter=fitter, seed=seed).verdict for seed in range(WRONG_RUNS))
        print(f"| {name} | {WRONG_RUNS} | {dict(verdicts)} |", flush=True)

    verdicts = Counter()
    for seed in range(RUNS // PIECES):
        result = sbc(fitter=EXAMPLE["fit"], simulations=SHORT * PIECES, seed=1000 + seed)
        pieces = result.outcomes.ranks.reshape(PIECES, SHORT, -1)
        verdicts.update(RankCheck.of(list(result.ranks), ranks, BUDGET).verdict for ranks in pieces)
    low, high = stats.binomtest(verdicts["fail"], RUNS).proportion_ci()
    print(f"\nThe exact fitter, in {RUNS:,} runs of {SHORT}: {dict(verdicts)}.")
    print(f"The budget is {BUDGET * RUNS:g}, and the rate's 95% interval {low:.4f} to {high:.4f}.")


if __name__ == "__main__":
    main()
