"""How often does `review` fail a correct program? Short runs, half on a simulator and half on data.

So few failures say little, so every bet's gains are pooled over the runs too. None may have a mean above 0.
"""

import sys
from collections import Counter, defaultdict
from unittest.mock import patch

import numpy as np

from pyanalysis.core.seeds import stream
from pyanalysis.planted_faults.simulators import SIMULATORS
from pyanalysis.planted_faults.trials import ProgramFault
from pyanalysis.stats.bets import Bets
from pyanalysis.validation.review.check import skipped

RUNS = int(sys.argv[1]) if sys.argv[1:] else 2000
SIMULATIONS, ROWS = 32, 15

verdicts, gains, play = Counter(), defaultdict(list), Bets.play


def recorded(bets, gain):
    gains[model, bets.risk, len(gain)].append(np.nan_to_num(gain, nan=-1))
    play(bets, gain)


# The check of the prior cannot fail, and would double the time.
with (
    patch.object(Bets, "play", recorded),
    patch("pyanalysis.validation.review.run.check_prior", return_value=skipped("")),
):
    for run in range(RUNS):
        model, has_simulator = list(SIMULATORS)[run // 2 % len(SIMULATORS)], run % 2 == 0
        correct = ProgramFault(model, model, None, None, has_simulator, ROWS)
        result = correct.reviewed(stream(1, run), simulations=SIMULATIONS, jobs=1)
        verdicts.update(
            f"{name} {check.verdict}" for name, check in result.checks.items() if check.verdict != "skipped"
        )
        verdicts["failed reviews"] += result.verdict == "fail"
        if result.findings:
            print(run, model, result.findings, flush=True)
        if (run + 1) % 500 == 0 or run + 1 == RUNS:
            pooled = [np.array(rounds) for rounds in gains.values() if len(rounds) >= 1000]
            z = np.concatenate([[], *(it.sum(axis=0) / np.sqrt((it**2).sum(axis=0) + 1e-9) for it in pooled)])
            print(f"{run + 1} runs: {dict(sorted(verdicts.items()))}")
            print(f"  the largest pooled z of {len(z)} bets is {z.max(initial=0):.1f}", flush=True)
