"""The whole battery's time, over the time spent in the NumPy HMC kernel that it checks."""

import runpy
import time
from pathlib import Path

import pyanalysis

hmc = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "battery_numpy.py"))["hmc"]
inside = []


def timed(target, rng, points):
    start = time.perf_counter()
    moved = hmc(target, rng, points)
    inside.append(time.perf_counter() - start)
    return moved


battery = pyanalysis.battery  # load the libraries before the clock starts
for seed, chains in enumerate((20_000, 20_000, 2000)):
    inside.clear()
    start = time.perf_counter()
    verdict = battery(timed, chains=chains, seed=seed).verdict
    seconds = time.perf_counter() - start
    ratio, first = seconds / sum(inside), ", with the targets' set-up" * (seed == 0)
    print(f"{chains:,} chains: {verdict} in {seconds:.2f} s, {ratio:.2f} times the kernel's{first}")
