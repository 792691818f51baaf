"""Time and memory of `check` on 4,000 stored draws, at 10,000 parameters over those at 1,000."""

import resource
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from scipy import stats

import pyanalysis


def measured(kind, count):
    draws = {"x": np.random.default_rng(0).normal(size=(4, 1000, count))}
    references = {
        "SciPy": {"x": stats.norm(np.zeros(count), 1)},
        "a function": lambda rng, size: {"x": rng.normal(size=(size, count))},
    }
    pyanalysis.check({"x": draws["x"][..., 0]}, {"x": stats.norm()})  # loads the libraries
    start = time.process_time()
    result = pyanalysis.check(draws, references[kind], seed=0)
    repr(result)
    seconds, megabytes = (
        time.process_time() - start,
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
    )
    print(f"{count:,} against {kind}: {result.verdict}, {seconds:.1f} s, {megabytes:,.0f} MB", flush=True)
    return seconds, megabytes


if __name__ == "__main__":
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh_process:
        for kind in ("SciPy", "a function"):
            few, many = (np.array(fresh_process.submit(measured, kind, n).result()) for n in (1000, 10_000))
            print("  time {:.1f} times, memory {:.1f} times".format(*many / few))
