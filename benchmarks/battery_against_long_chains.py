"""The kernel check against the five-standard-errors rule on long chains, with the same bugs and gradients.

The rule runs 4 chains on each target, from exact draws, and shares out evenly all the gradients that the
battery spent (densities, for a random walk). It also rejects right kernels on hard targets. So for each kind
of kernel it keeps only the targets on which it rejected the right one in no run.

The argument is the battery's --chains. At its default of 20,000, the long chains take ten times as long.
"""

import sys
from functools import cache
from types import SimpleNamespace

import numpy as np
from planted_kernels import BUGS, WRONG, is_caught

import pyanalysis
from pyanalysis.draws import Draws
from pyanalysis.planted_faults.peers import five_errors
from pyanalysis.targets.catalogue import targets

CHAINS = int(sys.argv[1]) if sys.argv[1:] else 2000
RUNS, LONG_CHAINS = 10, 4
TARGETS = sorted(targets().values(), key=lambda target: target.dimension)


def spent(work):
    before = [target.counts.copy() for target in TARGETS]
    work()
    used = [target.counts - earlier for target, earlier in zip(TARGETS, before, strict=True)]
    return sum(it["gradients"] for it in used), sum(it["densities"] for it in used)


@cache
def length_for(kernel):
    target, rng = TARGETS[0], np.random.default_rng(0)
    a_step = spent(lambda: kernel(target, rng, target.draw(rng, 1)))
    in_all = spent(lambda: pyanalysis.battery(kernel, chains=CHAINS, seed=0))
    unit = 0 if a_step[0] else 1
    return in_all[unit] // (a_step[unit] * LONG_CHAINS * len(TARGETS))


@cache
def moments(target):
    if margins := target.margins():
        means, sds = margins.mean(), margins.std()
    else:
        draws = target.draw(np.random.default_rng(0), 2_000_000)
        means, sds = draws.mean(axis=0), draws.std(axis=0)
    pairs = enumerate(zip(means, sds, strict=True), start=1)
    return {f"x[{i}]": SimpleNamespace(mean=mean.item, std=sd.item) for i, (mean, sd) in pairs}


@cache
def rejections(kernel, target):
    """For each run. They all advance together, as the rows of one array."""
    rng, length = np.random.default_rng([0, *target.name.encode()]), length_for(kernel)
    points = target.draw(rng, RUNS * LONG_CHAINS)
    path = np.empty((length, *points.shape), np.float32)
    with np.errstate(all="ignore"):
        for step in range(length):
            path[step] = points = kernel(target, rng, points)
        runs = np.split(path.swapaxes(0, 1), RUNS)
        return np.array([five_errors(Draws.from_variables({"x": run}), moments(target)) for run in runs])


def rule_catches(name):
    caught = np.zeros(RUNS, bool)
    for target in TARGETS:
        if caught.all():
            break
        news = rejections(WRONG[name], target) & ~caught
        if news.any() and not rejections(BUGS[name][0], target).any():
            caught |= news
    return caught.sum()


counts = []
print(f"Of {RUNS} runs, those caught by the battery and by the rule; then the long chains' length")
for name, kernel in WRONG.items():
    counts.append((sum(is_caught(kernel, seed, CHAINS) for seed in range(RUNS)), rule_catches(name)))
    print(f"  {name:42}{counts[-1][0]:3}{counts[-1][1]:4}{length_for(kernel):9,}", flush=True)
print("Runs caught:", *np.sum(counts, axis=0))
print("Bugs caught in all runs, or all but one:", *(np.array(counts) >= RUNS - 1).sum(axis=0))
for right in dict.fromkeys(kernel for kernel, _ in BUGS.values()):
    alarms = np.any([rejections(right, target) for target in TARGETS], axis=0).sum()
    print(f"With all the targets, the rule rejects the right {right.__name__} in {alarms} runs")
