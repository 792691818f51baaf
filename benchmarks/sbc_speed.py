"""Fits a second of `sbc`, side by side with a plain loop over CmdStanPy and with the bare executable.

All fit the Dirichlet model on 100 rolls. Ours is the whole command, with its start-up, ranks and verdict.
The others are timed on their fits alone, which cost the same each, so fewer of them are enough.

Run on a quiet machine: .venv/bin/python benchmarks/sbc_speed.py [SIMULATIONS]
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cmdstanpy
import numpy as np

from pyanalysis.backends.runner import Runner
from pyanalysis.backends.stan.programs import compiled, load_program
from pyanalysis.backends.stan.sampling import DIGITS, Settings
from pyanalysis.backends.stan.toolchain import toolchain
from pyanalysis.models.cases import model_named, stan_file

SIMULATIONS = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
CORES, WARMUP, SAMPLES = 2, 500, 1000
ROUNDS = 3
MODEL = model_named("dirichlet")


def per_fit(fits, work, *arguments):
    """Wall and CPU seconds, with those of child processes."""

    def clocks():
        used = (resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        return np.array([time.perf_counter(), sum(it.ru_utime + it.ru_stime for it in used)])

    start = clocks()
    work(*arguments)
    return (clocks() - start) / fits


def ours(simulations, *options):
    words = ["sbc", "dirichlet", "--simulations", simulations, "--jobs", CORES, "--seed", 1, *options]
    ended = subprocess.run([sys.executable, "-m", "pyanalysis", *map(str, words)], capture_output=True)
    assert ended.stdout, ended.stderr


def loop(model, data_sets, settings):
    for data in data_sets:
        model.sample(data, show_progress=False, **settings).stan_variable("theta")


def bare(executable, files):
    def fit(file):
        method = f"sample num_warmup={WARMUP} num_samples={SAMPLES} adapt delta={Settings.adapt_delta}"
        output = ["output", f"file={file}.csv", "refresh=0", f"sig_figs={DIGITS}"]
        command = [executable, *method.split(), "data", f"file={file}", *output]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)

    with ThreadPoolExecutor(CORES) as threads:
        list(threads.map(fit, files))


def main():
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    (executable,) = compiled([load_program(stan_file(MODEL))], Runner())
    cmdstanpy.disable_logging()
    cmdstanpy.set_cmdstan_path(str(toolchain().home))
    model = cmdstanpy.CmdStanModel(exe_file=executable.path)
    rng = np.random.default_rng(0)
    data = [MODEL.stan_data(MODEL.simulate(rng, size=100)[1]) for _ in range(max(SIMULATIONS // 4, 2))]
    few = data[: len(data) // 2]

    same = {"chains": 1, "iter_warmup": WARMUP, "iter_sampling": SAMPLES}
    same |= {"adapt_delta": Settings.adapt_delta, "sig_figs": DIGITS}
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{i}.json") for i in range(len(data))]
        for file, values in zip(files, data, strict=True):
            cmdstanpy.write_stan_json(str(file), values)
        ways = {
            "bare executable on both cores": (len(files), bare, executable.path, files),
            "sbc": (SIMULATIONS, ours, SIMULATIONS, "--warmup", WARMUP, "--samples", SAMPLES),
            "loop over CmdStanPy": (len(data), loop, model, data, same),
        }
        # These ratios are close to their targets, so the ways take turns and the medians count.
        rounds = [[per_fit(*way) for way in ways.values()] for _ in range(ROUNDS)]
        times = dict(zip(ways, np.median(rounds, axis=0), strict=True))
        times["sbc, its defaults"] = per_fit(SIMULATIONS, ours, SIMULATIONS)
        times["loop over CmdStanPy, its defaults"] = per_fit(len(few), loop, model, few, {})
    start_up, _ = per_fit(1, ours, 1)
    print("| Way | Fits a second | CPU a fit |\n|---|---|---|")
    for name, (wall, cpu) in times.items():
        print(f"| {name} | {1 / wall:.1f} | {1000 * cpu:.1f} ms |")
    alone, same_ours, same_loop, default_ours, default_loop = (wall for wall, _ in times.values())
    print(f"\nThe loop's rate times {same_loop / same_ours:.2f} (target: at least 2).")
    print(f"{alone / same_ours:.0%} of the bare executable's rate (target: at least 70%).")
    print(f"With defaults, {default_ours / default_loop:.2f} of the loop's time (target: at most 0.25).")
    steady = same_ours - start_up / SIMULATIONS
    print(
        f"Those include our {start_up:.1f} s of start-up. Without it, the first two are "
        f"{same_loop / steady:.2f} and {alone / steady:.0%}."
    )


if __name__ == "__main__":
    main()
