"""Fits a second of `sbc` and of simuk, on the eight schools in PyMC and in NumPyro.

Both run one chain of 500 + 500 at a target acceptance of 0.9, on the same two cores. simuk fits one data set
at a time, so it gets a process on each core. It is timed on its fits alone, after one to warm its caches.
Ours is a whole fresh process, with its start-up, compiling, ranks and verdict.

Run on a quiet machine, after `pip install '.[numpyro,pymc]' simuk`:

    .venv/bin/python benchmarks/sbc_against_simuk.py
"""

import os
import resource
import runpy
import subprocess
import sys
import time
from pathlib import Path

CORES, WARMUP, SAMPLES, ACCEPT = 2, 500, 500, 0.9
OURS, THEIRS = 1000, 8
TARGETS = {"pymc": 10, "numpyro": 2}


def example(library):
    return runpy.run_path(str(Path(__file__).parents[1] / "examples" / f"eight_schools_{library}.py"))


def ours(library):
    import pyanalysis

    it = example(library)
    subject = (
        {"model": it["model"]} if library == "pymc" else {"numpyro": it["eight_schools"], "data": it["DATA"]}
    )
    settings = {"warmup": WARMUP, "samples": SAMPLES, "adapt_delta": ACCEPT}
    pyanalysis.assert_calibrated(**subject, **settings, simulations=OURS, jobs=CORES, seed=1)


def theirs(library):
    """Prints the wall and CPU seconds of a fit."""
    import simuk
    from numpyro.infer import NUTS

    it = example(library)
    if library == "pymc":
        model = it["model"]
        options = {"sample_kwargs": {"tune": WARMUP, "draws": SAMPLES, "chains": 1, "target_accept": ACCEPT}}
    else:
        model = NUTS(it["eight_schools"], target_accept_prob=ACCEPT)
        options = {"sample_kwargs": {"num_warmup": WARMUP, "num_samples": SAMPLES}, "data_dir": it["DATA"]}
    for fits in (1, THEIRS):
        wall, cpu = time.perf_counter(), time.process_time()
        simuk.SBC(
            model, num_simulations=fits, seed=os.getpid() + fits, progress_bar=False, **options
        ).run_simulations()
    print((time.perf_counter() - wall) / THEIRS, (time.process_time() - cpu) / THEIRS)


def side_by_side(way, library, processes):
    command = [sys.executable, __file__, way, library]
    started = [
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) for _ in range(processes)
    ]
    printed = [process.communicate()[0] for process in started]
    assert not any(process.returncode for process in started), command
    return printed


def clocks():
    return time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def main():
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])
    print(
        "| Model | Fits a second: sbc | simuk | Ratio | Target | CPU a fit: sbc | simuk |\n"
        + "|---" * 7
        + "|"
    )
    for library, target in TARGETS.items():
        timed = [[*map(float, text.split()[-2:])] for text in side_by_side("theirs", library, CORES)]
        their_rate, their_cpu = sum(1 / wall for wall, _ in timed), sum(cpu for _, cpu in timed) / CORES
        start = clocks()
        side_by_side("ours", library, 1)
        wall, cpu = ((end - begin) / OURS for begin, end in zip(start, clocks(), strict=True))
        rates = f"{1 / wall:.1f} | {their_rate:.2f} | {1 / wall / their_rate:.1f} | {target}"
        print(f"| {library} | {rates} | {1000 * cpu:.0f} ms | {1000 * their_cpu:.0f} ms |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        {"ours": ours, "theirs": theirs}[sys.argv[1]](sys.argv[2])
    else:
        main()
