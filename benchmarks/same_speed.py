"""`same` on 10,000 rows: honest rewrites must pass, and slips must fail in less CPU time than two fits."""

import os
from pathlib import Path

import numpy as np

import pyanalysis
from pyanalysis.backends.runner import Runner
from pyanalysis.backends.settings import Settings
from pyanalysis.backends.stan.programs import users_program, variables_of
from pyanalysis.core.seeds import stream
from pyanalysis.validation.stan_targets import program_target

ROWS = 10_000
PROGRAMS = Path(__file__).parents[1] / "tests" / "programs"
CASES = {
    "after.stan": ("dropped_row", "wider_prior", "no_jacobian", "vectorised", "glm", "sufficient", "tilde"),
    "rescaled.stan": ("dropped_row", "no_jacobian", "nothing"),
}

rng = np.random.default_rng(0)
x = rng.normal(size=ROWS)
data = {"N": ROWS, "x": x, "y": 1 + 2 * x + rng.normal(size=ROWS)}
for name in ("before.stan", *CASES):
    zeros = dict.fromkeys(variables_of(users_program(PROGRAMS / name))["inputs"], 0)
    program_target(PROGRAMS / name, zeros, Runner(), Settings())  # compiles

began = sum(os.times()[:4])
program_target(PROGRAMS / "before.stan", data, Runner(), Settings()).sample(stream(0), chains=4, draws=1000)
fit = sum(os.times()[:4]) - began
print(f"one fit of the old program: {fit:.1f} s")

for name, switches in CASES.items():
    for switch in switches:
        inputs = variables_of(users_program(PROGRAMS / name))["inputs"]
        began = sum(os.times()[:4])
        result = pyanalysis.same(
            PROGRAMS / "before.stan", PROGRAMS / name, {it: int(it == switch) for it in inputs} | data, seed=1
        )
        fits = (sum(os.times()[:4]) - began) / fit
        speed = f", a gradient {result.speed_up['gradient']:.1f} times as fast" if result.speed_up else ""
        print(f"{name:15}{switch:13}{result.verdict} by {result.by} in {fits:.2f} fits{speed}", flush=True)
