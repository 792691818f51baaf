"""Effective draws of σ a second on Foletta's counts: our softmax program against the textbook's."""

import time
from pathlib import Path

import numpy as np
from arviz_stats.base import array_stats

from pyanalysis.backends.runner import Runner
from pyanalysis.backends.stan.sampling import Settings
from pyanalysis.core.seeds import stream
from pyanalysis.models import load_cases
from pyanalysis.validation.stan_targets import our_targets, users_targets

REPEATS = 7
runner, cases = Runner(), load_cases("softmax", "foletta")
textbook = Path(__file__).with_name("textbook_softmax.stan")
(ours,) = our_targets(cases, runner, Settings())
(theirs,) = users_targets(textbook, cases, {}, runner, Settings(adapt_delta=0.8))  # Stan's default

speeds = {}
for name, target in {"ours": ours, "textbook": theirs}.items():
    target.sample(stream(0), chains=1, draws=10)  # load the libraries before the clock starts
    runs = []
    for repeat in range(REPEATS):
        start = time.perf_counter()
        draws = target.sample(stream(1, repeat), chains=4, draws=1000)
        runs.append((time.perf_counter() - start, array_stats.ess(draws.column("sigma")), draws.divergences))
    seconds, ess, divergences = np.transpose(runs)
    speeds[name] = np.median(ess / seconds)
    print(
        f"{name:9}{np.median(seconds):6.2f} s, ESS {np.median(ess):5.0f}, {divergences.sum():.0f} divergent"
    )
print(f"ours gives {speeds['ours'] / speeds['textbook']:.0f} times the ESS a second")
