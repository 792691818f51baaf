"""The CPU time of `review` beside that of `sbc`, on the hierarchical model and its bugs."""

import math
import os
import statistics
import tempfile
from functools import partial

import numpy as np

import pyanalysis
from pyanalysis.backends.runner import Runner
from pyanalysis.backends.settings import Settings
from pyanalysis.backends.stan.programs import users_program, variables_of
from pyanalysis.core.files import shipped
from pyanalysis.core.seeds import stream
from pyanalysis.planted_faults.catalogue import BUGS
from pyanalysis.planted_faults.simulators import hierarchical
from pyanalysis.validation.calibration.result import judged
from pyanalysis.validation.stan_targets import program_target

FILE = shipped("stan") / "bugs" / "hierarchical.stan"
FITS, SIMULATIONS, DATA_SETS = 30, 400, 3
GIVE_UP_AT = 12
"""`sbc` gets this many times the CPU that `review` needed."""


def simulate(switch, rng):
    parameters, data = hierarchical(rng)
    return parameters, {name: int(name == switch) for name in variables_of(PROGRAM)["inputs"]} | data


def cpu(work):
    before = sum(os.times()[:4])
    value = work()
    return sum(os.times()[:4]) - before, value


def fits_to_fail(switch, most):
    """The fewest fits at which `sbc` fails, with hindsight, or None."""
    with tempfile.TemporaryDirectory() as out:
        for count in sorted({min(12, most), most}):
            run = pyanalysis.sbc(
                stan=FILE, simulator=partial(simulate, switch), simulations=count, seed=1, out=out
            )
            names = run.ranker.quantities.names
            for fits in range(2, count + 1):
                if judged(names, run.outcomes.first(fits), [])[0].findings:
                    return fits
    return None


PROGRAM, correct = users_program(FILE), partial(simulate, None)
pyanalysis.review(
    FILE, correct(np.random.default_rng(0))[1], simulations=1, warmup=50, samples=100
)  # loads and compiles
calibrate = partial(pyanalysis.sbc, stan=FILE, simulator=correct, seed=1)
fit = (cpu(lambda: calibrate(simulations=FITS + 1))[0] - cpu(lambda: calibrate(simulations=1))[0]) / FITS
walk = partial(pyanalysis.review, FILE, simulator=correct, seed=1)
simulation = (
    cpu(lambda: walk(simulations=SIMULATIONS + 8))[0] - cpu(lambda: walk(simulations=8))[0]
) / SIMULATIONS
print(
    f"a fit in sbc {1000 * fit:.0f} ms; a simulation with its two on the prior {1000 * simulation:.1f} ms, "
    f"or 1/{fit / simulation:.0f}",
    flush=True,
)

for seed in range(DATA_SETS):
    data = correct(np.random.default_rng(seed))[1]
    target = program_target(FILE, data, Runner(), Settings())
    chain, _ = cpu(partial(target.chain, 1, 1000))
    whole, result = cpu(partial(pyanalysis.review, FILE, data, simulator=correct, seed=seed))
    print(
        f"one chain {chain:.2f} s; a whole review ({result.verdict}) {whole:.1f} s, or {whole / chain:.0f} "
        "times",
        flush=True,
    )

ratios = []
for bug in BUGS:
    if bug.subject == "hierarchical" and not bug.switch.startswith("log_lik"):
        ours, result = cpu(
            partial(pyanalysis.review, FILE, simulator=partial(simulate, bug.switch), seed=1)
            if bug.has_simulator
            else partial(bug.reviewed, stream(1))
        )
        fits = fits_to_fail(bug.switch, math.ceil(GIVE_UP_AT * ours / fit))
        ratios.append(0 if result.verdict != "fail" else fits * fit / ours if fits else GIVE_UP_AT)
        theirs = f"{fits} fits, {ratios[-1]:.1f} times" if fits else f"over {GIVE_UP_AT} times"
        print(f"{bug.name:52}{result.verdict} in {ours:4.1f} s; sbc needs {theirs}", flush=True)
print(f"the median bug: sbc needs {statistics.median(ratios):.1f} times the CPU, or more")
