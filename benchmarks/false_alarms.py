"""How often the posterior check fails correct draws, and how often it catches an sd 5% too small.

Each run is 4 chains of 1,000 draws. To save warm-ups, Stan's long chains are cut into runs.
"""

import sys
from collections import Counter

import numpy as np

from pyanalysis.backends.runner import Runner
from pyanalysis.core.seeds import stream
from pyanalysis.draws import Draws
from pyanalysis.planted_faults import peers, tampering
from pyanalysis.planted_faults.bench import Bench
from pyanalysis.planted_faults.metropolis import metropolis
from pyanalysis.planted_faults.result import Rate
from pyanalysis.validation.posterior import check_posterior

RUNS = int(sys.argv[1]) if len(sys.argv) > 1 else 4000
POWER_RUNS, BLOCK = 1000, 50
runner = Runner()
subjects = Bench(runner).subjects


def from_stan(subject, seed):
    draws = subject.sample(seed, BLOCK * 1000)
    return [draws.with_values(part) for part in np.split(draws.values, BLOCK, axis=1)]


def from_metropolis(step):
    def runs(subject, seed):
        rng, posterior = np.random.default_rng(seed), subject.case.posterior
        start = posterior.draw(rng, 4 * BLOCK)["theta"]
        theta = metropolis(posterior.margins["theta"].logpdf, rng, start, 1000, hastings=True, step=step)
        return [Draws.from_variables({"theta": part}) for part in np.split(theta, BLOCK)]

    return runs


def from_sticky_chains(subject, seed):
    """Exact draws, each held for 20 steps on average."""
    rng = np.random.default_rng(seed)
    exact = subject.case.posterior.draw(rng, BLOCK * 4000)["theta"].reshape(BLOCK * 4, 1000, -1)
    held = np.cumsum(rng.random(exact.shape[:2]) < 0.05, axis=1)
    theta = np.take_along_axis(exact, held[:, :, None], axis=1)
    return [Draws.from_variables({"theta": part}) for part in np.split(theta, BLOCK)]


def tally(title, rows):
    print(f"\n{title}")
    failed = 0
    for row, (name, source) in enumerate(rows):
        subject = subjects[name]

        def block(i, row=row, subject=subject, source=source):
            runs = enumerate(source(subject, stream(1, row, i)))
            checks = (check_posterior(draws, subject.reference, stream(2, row, i, j)) for j, draws in runs)
            return [(check.verdict, check.ess, check.findings[:1]) for check in checks]

        results = [each for part in runner.map(block, range(RUNS // len(rows) // BLOCK)) for each in part]
        verdicts = Counter(verdict for verdict, _, _ in results)
        failed += verdicts["fail"]
        print(f"  {subject.case.name}, median ESS {np.median([r[1] for r in results]):.0f}: {dict(verdicts)}")
        print("".join(f"    {finding}\n" for _, _, found in results for finding in found), end="", flush=True)
    low, high = Rate(failed, RUNS).interval
    print(f"  {failed} of {RUNS:,} failed: {failed / RUNS:.4f} ({low:.4f} to {high:.4f}), budget 0.001")


def power():
    subject = subjects["die"]
    margins = subject.case.posterior.margins

    def block(i):
        runs = [draws.select(list(margins)) for draws in from_stan(subject, stream(3, i))]
        runs = [d.with_values(tampering.scaled(0.95)(d.values, list(margins.values()), None)) for d in runs]
        for j, draws in enumerate(runs):
            yield "pyanalysis", check_posterior(draws, subject.reference, stream(4, i, j)).verdict == "fail"
            yield from ((name, rule(draws, margins)) for name, rule in peers.PEERS.items())
        for j in range(0, BLOCK - 7, 8):
            yield "PyMC's KS test, 32,000 draws", peers.pymc_ks(Draws.join(runs[j : j + 8]), margins)

    results = [
        each for part in runner.map(lambda i: list(block(i)), range(POWER_RUNS // BLOCK)) for each in part
    ]
    print("\nAn sd 5% too small, from 4,000 draws of Foletta's die")
    for rule in dict(results):
        caught = [rejected for name, rejected in results if name == rule]
        print(f"  {rule}: {Rate(sum(caught), len(caught))}")


power()
slow = [
    ("short run", from_metropolis(0.3)),
    ("no successes", from_metropolis(1)),
    ("no successes", from_metropolis(0.3)),
]
tally("Correct draws that mix badly", [*slow, ("die", from_sticky_chains)])
tally(
    "CmdStan's draws", [(name, from_stan) for name in ("slot machine", "no successes", "die", "softmax die")]
)
