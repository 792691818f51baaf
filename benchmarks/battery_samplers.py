"""The manual's table: five samplers on every target. Arguments pick samplers by name."""

import os
import runpy
import sys
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

import pyanalysis
from pyanalysis.backends.runner import Runner
from pyanalysis.backends.settings import Settings
from pyanalysis.targets import die, eight_schools, regression
from pyanalysis.targets.catalogue import targets
from pyanalysis.targets.shapes import Normal
from pyanalysis.validation.stan_targets import program_target

HERE, RESOLUTION, WARMUP = Path(__file__).parent, 0.2, 1000


@cache
def program(target):
    size, origin = target.dimension, np.zeros(target.dimension)
    centre, precision = origin, np.eye(size)
    if isinstance(target, Normal):
        centre, precision = target.margins().mean(), target.gradient(origin) - target.gradient(precision)
    data = {"which": list(targets()).index(target.name) + 1, "D": size, "centre": centre}
    data |= {"precision": (precision + precision.T) / 2, "is_diagonal": int(target.name != "correlated")}
    data |= {"design": regression.DESIGN, "outcome": regression.OUTCOME, "counts": die.COUNTS}
    data |= {"effects": eight_schools.EFFECTS, "errors": eight_schools.ERRORS, "basis": die.BASIS.T}
    return program_target(HERE / "battery.stan", data, Runner(1), Settings())


def stan(target, rng, size):
    """NUTS at Stan's defaults. The warm-up is saved so that its gradients count."""
    method = ["sample", f"num_samples={size}", f"num_warmup={WARMUP}", "save_warmup=1"]
    with program(target).workspace() as folder:
        program(target).run(folder, [*method, f"id={rng.integers(1, 2**30)}"], "sig_figs=12")
        table = pd.read_csv(folder / "output.csv", comment="#")
    target.count_gradients(table["n_leapfrog__"].sum())
    return {"x": table.filter(regex=r"^x\.")[WARMUP:], "diverging": table["divergent__"][WARMUP:]}


def cells(sampler):
    seconds = Counter()

    def timed(target, rng, size):
        start = sum(os.times()[:4])
        draws = sampler(target, rng, size)
        seconds[target.name] += sum(os.times()[:4]) - start
        return draws

    for name, check in pyanalysis.battery(sampler=timed, resolution=RESOLUTION, seed=1).targets.items():
        rates = 1000 * check.ess_per(check.gradients or check.densities), check.ess_per(seconds[name])
        figures = " / ".join(f"{float(f'{rate:.2g}'):,g}" for rate in rates)
        yield figures if check.verdict == "pass" else check.outcome.removesuffix(" here")


columns = {}
for name in sys.argv[1:] or ("stan", "blackjax", "numpyro", "numpy", "emcee"):
    if name == "stan":
        for target in targets().values():
            program(target)  # compile before the clock starts
    sampler = (
        stan if name == "stan" else runpy.run_path(f"{HERE.parent}/examples/battery_{name}.py")["sampler"]
    )
    columns[name] = list(cells(sampler))
print("Effective draws for 1,000 gradients (emcee: densities), and for a second of CPU")
for row in zip(["Target", *targets()], *([name, *column] for name, column in columns.items()), strict=True):
    print("|", " | ".join(row), "|")
