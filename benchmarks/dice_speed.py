"""How long `pyanalysis dice` takes, side by side with importing pandas and scipy.stats.

Run on a quiet machine: .venv/bin/python benchmarks/dice_speed.py [REPEATS]
"""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

REPEATS = int(sys.argv[1]) if len(sys.argv) > 1 else 7
IMPORTS = "import pandas, scipy.stats"
# How many dice of each kind, their faces, and the rolls of each: the shape of a real collection of 95.
COLLECTION = {
    "d4": (13, range(1, 5), 197),
    "d6": (14, range(1, 7), 347),
    "d8": (13, range(1, 9), 517),
    "d10": (13, range(1, 11), 705),
    "d%": (13, range(0, 100, 10), 705),
    "d12": (13, range(1, 13), 908),
    "d20": (16, range(1, 21), 1851),
}


def digits_on_a_line(rng):
    return "".join(map(str, rng.integers(1, 7, 1000))) + "\n"


def long_table(rng):
    rolls = [
        f'"colour{number}","{kind}",{roll}'
        for kind, (dice, faces, each) in COLLECTION.items()
        for number in range(dice)
        for roll in rng.choice(faces, each)
    ]
    return '"obs","set","die","result"\n' + "".join(f"{i},{roll}\n" for i, roll in enumerate(rolls, 1))


def one_roll_a_line(rng):
    return "roll\n" + "\n".join(rng.choice(list("123456"), 10_000_000).tolist()) + "\n"


def seconds(*arguments):
    """Wall time and CPU time of one fresh Python process."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def side_by_side(ours, baseline):
    """Median (wall, CPU) of each, taking turns so that both meet the same load. The first turn warms up."""
    turns = [(seconds(*ours), seconds(*baseline)) for _ in range(REPEATS + 1)][1:]
    return [
        [statistics.median(times) for times in zip(*side, strict=True)] for side in zip(*turns, strict=True)
    ]


def main():
    cases = [
        ("1,000 digits on a line", digits_on_a_line, IMPORTS, 1.5),
        ("95 dice in a long table", long_table, IMPORTS, 3),
        (
            "Ten million rolls, against the imports plus read_csv",
            one_roll_a_line,
            IMPORTS + "; pandas.read_csv({!r})",
            2,
        ),
    ]
    print("| File | dice | Baseline | Ratio | Ratio of CPU time | Target |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name, write, baseline, target in cases:
            path = Path(folder, f"{write.__name__}.csv")
            path.write_text(write(np.random.default_rng(0)))
            (wall, cpu), (base_wall, base_cpu) = side_by_side(
                ["-m", "pyanalysis", "dice", str(path)], ["-c", baseline.format(str(path))]
            )
            ratios = f"{wall / base_wall:.2f} | {cpu / base_cpu:.2f}"
            print(f"| {name} | {wall:.2f} s | {base_wall:.2f} s | {ratios} | ≤ {target} |", flush=True)


if __name__ == "__main__":
    main()
