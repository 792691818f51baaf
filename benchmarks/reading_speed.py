"""CPU time of reading large logs and tables of draws, each in a fresh process.

Run: .venv/bin/python benchmarks/reading_speed.py [FOLDER ...]
Each FOLDER is a checkout to measure, so that two versions can be set side by side.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

REPEATS = 3
ROLLS = 10_000_000
PROGRAM = """
import sys, time, pandas
from pyanalysis.{module} import {reader}
start = time.process_time()
{reader}(sys.argv[1])
print(time.process_time() - start)
"""


def files(rng):
    rolls = rng.choice(list("123456"), ROLLS).tolist()
    dice = {"module": "counts", "reader": "read_dice"}
    yield "Ten million rolls, one a line", dice, "roll\n" + "\n".join(rolls) + "\n"
    yield "Ten million digits on one line", dice, "".join(rolls)
    yield "Ten million rolls, with spaces", dice, " ".join(rolls)
    named = "".join(f"d{i % 7}x,{roll}\n" for i, roll in enumerate(rolls))
    yield "Ten million rolls of seven dice", dice, "die,roll\n" + named
    draws = pd.DataFrame(rng.random((400_000, 6)), columns=list("abcdef"))
    text = draws.assign(chain=np.arange(400_000) // 100_000).to_csv(index=False)
    yield "400,000 draws of six parameters", {"module": "draws.readers", "reader": "read_draws"}, text


def seconds(checkout, reader, path):
    command = [sys.executable, "-c", PROGRAM.format(**reader), path]
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    return float(subprocess.check_output(command, env=environment, cwd=checkout))


def main():
    checkouts = [Path(folder).resolve() for folder in sys.argv[1:]] or [Path(__file__).resolve().parents[1]]
    print("| File |", " | ".join(checkout.name for checkout in checkouts), "|")
    print("|---" * (1 + len(checkouts)) + "|")
    with tempfile.TemporaryDirectory() as folder:
        for name, reader, text in files(np.random.default_rng(0)):
            (path := Path(folder, "data.csv")).write_text(text)
            turns = [[seconds(checkout, reader, path) for checkout in checkouts] for _ in range(REPEATS)]
            print(
                f"| {name} |", " | ".join(f"{time:.2f} s" for time in np.min(turns, axis=0)), "|", flush=True
            )


if __name__ == "__main__":
    main()
