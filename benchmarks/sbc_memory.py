"""The peak memory and temporary disk of `sbc`, at 1,000 and at 10,000 simulations.

.venv/bin/python benchmarks/sbc_memory.py
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

BYTES_A_UNIT = 1 if sys.platform == "darwin" else 1024  # of ru_maxrss
COMMAND = [sys.executable, "-m", "pyanalysis", "sbc", "beta-binomial", "--seed", "1", "--warmup", "150"]


def bytes_in(folder):
    total = 0
    for parent, _, names in Path(folder).walk():
        for name in names:
            with suppress(FileNotFoundError):  # its fit has just ended
                total += (parent / name).stat().st_size
    return total


def measure(simulations):
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as out:
        run = subprocess.Popen(
            [*COMMAND, "--simulations", str(simulations), "--out", out],
            env=os.environ | {"TMPDIR": scratch},
            stdout=subprocess.PIPE,
            text=True,
        )
        disk = 0
        while not (ended := os.wait4(run.pid, os.WNOHANG))[0]:
            disk = max(disk, bytes_in(scratch))
            time.sleep(0.02)
        verdict = run.stdout.read().partition(":")[0]
        return verdict, ended[2].ru_maxrss * BYTES_A_UNIT, disk, bytes_in(scratch), bytes_in(out)


def main():
    measure(1)  # so that no compile is measured
    print("| Simulations | Verdict | Peak memory | Peak temporary disk | Left behind | --out |")
    print("|---|---|---|---|---|---|")
    peaks = []
    for simulations in (1000, 10_000):
        verdict, memory, *disk = measure(simulations)
        peaks.append(memory)
        sizes = " | ".join(f"{size / 1e3:,.0f} kB" for size in disk)
        print(f"| {simulations:,} | {verdict} | {memory / 1e6:.1f} MB | {sizes} |", flush=True)
    print(f"\nTen times the simulations take {peaks[1] / peaks[0]:.3f} times the memory.")


if __name__ == "__main__":
    main()
