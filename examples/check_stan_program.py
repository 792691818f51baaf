"""Check a Stan program of your own against a posterior that you know."""

from pathlib import Path

from scipy import stats

import pyanalysis

x = [2.1, 0.4, 1.7, 3.0, 1.2]
data = {"N": len(x), "x": x, "prior_mean": 0, "prior_sd": 2, "noise_sd": 1}
program = Path(__file__).with_name("normal_mean.stan")

precision = 1 / 2**2 + len(x) / 1**2
exact = stats.norm(sum(x) / precision, precision**-0.5)

print(pyanalysis.check(program, {"mu": exact}, data=data, seed=1))
print(pyanalysis.bridge_sampling(program, data))
