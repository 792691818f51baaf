"""Wall time of each command through the shell, make and Python, on small, large and tenfold inputs.

Each ratio is to `python -c "import pandas, scipy.stats"`, the least that a script of one's own would pay.
Name commands to time only those. Programs must already be compiled: run `make compare` first.
"""

import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[1]
COMMAND = str(Path(sys.executable).with_name("pyanalysis"))
rng = np.random.default_rng(11)


def die(sides, rolls):
    return ",".join(map(str, rng.multinomial(rolls, rng.dirichlet(np.full(sides, 300)))))


def written(name, header, rows, form):
    np.savetxt(Path(FOLDER, name), rows, fmt=form, delimiter=",", header=header, comments="")
    return f"{FOLDER}/{name}"


def draws(size):
    header = ",".join(f"theta.{face}" for face in range(1, 7))
    return written(f"draws-{size}.csv", header, rng.dirichlet([4, 1, 1, 2, 1, 10], size), "%.8g")


def jobs():
    """A label, the command, its arguments and its options."""
    yield "", "--help", [], {}
    yield "a misspelt option", "compare", ["--resolutoin"], {}
    yield "a bad value", "compare", ["dirichlet", "3,-1"], {}
    yield "", "doctor", [], {}
    for label, tally in {"d8, 700 rolls": die(8, 700), "d100, 1e7 rolls": die(100, 10**7)}.items():
        yield label, "dice", [tally], {}
        yield label, "exact", ["softmax", tally], {}
        yield label, "fit", ["softmax", tally], {}
    yield "Foletta's die", "compare", ["softmax", "foletta"], {}
    yield "d12, 3,000 rolls", "compare", ["dirichlet", die(12, 3000)], {}
    for size in (4000, 40_000, 400_000):
        yield f"{size:,} stored draws", "compare", ["dirichlet", "3,0,0,1,0,9"], {"draws": draws(size)}
    for dice in (100, 1000):
        rolls = np.column_stack([np.repeat(np.arange(dice), 500), rng.integers(1, 21, dice * 500)])
        yield f"{dice:,} d20s", "dice", [written(f"bag-{dice}.csv", "die,roll", rolls, "%d")], {}
    yield "17 of 410", "rate", ["17/410"], {"fair": "5%"}
    trials = written("trials.csv", "drop", rng.random(10**6) < 0.05, "%d")
    yield "a million trials", "rate", [trials], {"fair": "5%"}
    yield "400 and 300 of 2,000", "versus", ["400/2000", "300/2000"], {}
    yield "d6", "plan", [], {"sides": 6, "bias": "20%"}
    yield "d20, to show it fair", "plan", [], {"sides": 20}
    simple, fast, spread, visits = (
        str(ROOT / "examples" / f"visits{it}")
        for it in ("_poisson.stan", "_poisson_fast.stan", ".stan", ".json")
    )
    yield "40 rows", "review", [simple, visits], {}
    yield "40 rows", "same", [simple, fast, visits], {}
    yield "two programs", "evidence", [simple, spread, visits], {}
    yield "1,000 simulations", "sbc", ["dirichlet"], {}
    yield "", "study", ["casino"], {}
    yield "the whole suite", "compare", [], {}


def interfaces(name, arguments, options):
    flags = [f"--{key}={value}" for key, value in options.items()]
    yield "shell", [COMMAND, name, *arguments, *flags]
    if name in ("exact", "fit", "compare", "dice", "sbc"):
        keys = ["DATA"] if name == "dice" else ["MODEL", "DATA"]
        variables = [f"{key}={value}" for key, value in zip(keys, arguments, strict=False)]
        yield "make", ["make", "-s", "-C", ROOT, name, *variables, f"ARGS={shlex.join(flags)}"]
    if name in ("review", "same", "evidence"):
        yield (
            "make",
            ["make", "-s", "-C", ROOT, name, f"MODEL={' '.join(arguments[:-1])}", f"DATA={arguments[-1]}"],
        )
    yield (
        "Python",
        [sys.executable, "-c", f"import pyanalysis; print(pyanalysis.{name}(*{arguments}, **{options}))"],
    )


def seconds(command, *, succeeds=True):
    """The best of three for what is quick, and one run for the rest."""
    times = []
    while len(times) < 3 and sum(times) < 2:
        start = time.perf_counter()
        run = subprocess.run(command, capture_output=True, text=True)
        times.append(time.perf_counter() - start)
        assert (run.returncode == 0) == succeeds, run
    return min(times)


with tempfile.TemporaryDirectory() as FOLDER:
    baseline = seconds([sys.executable, "-c", "import pandas, scipy.stats"])
    print(f"Baseline: {baseline:.2f} s\n")
    print("| Command | Input | Shell | Ratio | make | Python |\n|---|---|---|---|---|---|")
    for label, name, arguments, options in jobs():
        if sys.argv[1:] and name not in sys.argv[1:]:
            continue
        is_error = label.startswith("a ") and name == "compare"
        shell_only = is_error or name == "--help" or label == "the whole suite"
        ways = list(interfaces(name, arguments, options))[: 1 if shell_only else 3]
        took = {way: seconds(command, succeeds=not is_error) for way, command in ways}
        shell, make, python = (
            f"{took[way]:.2f} s" if way in took else "" for way in ("shell", "make", "Python")
        )
        print(
            f"| `{name}` | {label} | {shell} | {took['shell'] / baseline:.1f} | {make} | {python} |",
            flush=True,
        )
