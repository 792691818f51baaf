"""How long `dice`, `plan` and `payout` take, side by side with importing pandas and scipy.stats.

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
import pandas as pd

REPEATS = int(sys.argv[1]) if len(sys.argv) > 1 else 3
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


def bag(rng):
    names = np.repeat([f"die {number}" for number in range(1000)], 200)
    return pd.DataFrame({"die": names, "roll": rng.integers(1, 21, names.size)}).to_csv(index=False)


def spins(rng, size=1_000_000):
    bets = rng.choice([0.2, 0.5, 1, 2, 5], size)
    wins = (bets * rng.choice([0, 1, 2, 5, 20, 100], size, p=[0.729, 0.15, 0.08, 0.03, 0.008, 0.003])).round(
        2
    )
    log = {"spin": range(size), "bet": bets, "win": wins, "balance": np.cumsum(wins - bets).round(2)}
    return pd.DataFrame(log).to_csv(index=False)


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
    and_reading = IMPORTS + "; pandas.read_csv({!r})"
    cases = [
        ("1,000 digits on a line", digits_on_a_line, "dice {}", IMPORTS, 1.5),
        ("95 dice in a long table", long_table, "dice {}", IMPORTS, 3),
        ("A bag of 1,000 d20s", bag, "dice {}", IMPORTS, 2),
        ("The same as JSON", bag, "dice {} --json", IMPORTS, 2),
        ("A plan for a d6", None, "plan --sides 6 --bias 20%", IMPORTS, 2),
        ("Ten million rolls, against the imports plus read_csv", one_roll_a_line, "dice {}", and_reading, 2),
        ("A million spins, against the same", spins, "payout {} --fair 92% --top-prize 100", and_reading, 2),
    ]
    print("| Case | Ours | Baseline | Ratio | Ratio of CPU time | Target |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name, write, command, baseline, target in cases:
            path = Path(folder, "data.csv")
            path.write_text(write(np.random.default_rng(0)) if write else "")
            (wall, cpu), (base_wall, base_cpu) = side_by_side(
                ["-m", "pyanalysis", *(word.format(path) for word in command.split())],
                ["-c", baseline.format(str(path))],
            )
            ratios = f"{wall / base_wall:.2f} | {cpu / base_cpu:.2f}"
            print(f"| {name} | {wall:.2f} s | {base_wall:.2f} s | {ratios} | ≤ {target} |", flush=True)


if __name__ == "__main__":
    main()
