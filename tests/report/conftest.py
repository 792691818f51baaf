"""One result of every kind, made once. Only `sbc` runs Stan."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import pyanalysis
from pyanalysis.draws import Draws
from pyanalysis.models.cases import load_case
from pyanalysis.planted_faults.result import Audit, Rate, Row
from pyanalysis.validation.evidence.judge import EvidenceCheck
from pyanalysis.validation.fit.fit import Fit
from pyanalysis.validation.posterior.result import CaseCheck

ODD_NAMES = ("<script>", "$x^$", "_first", "=1+1", "骰子 🎲", "a very long name " * 12 + "indeed")


def rolls(sides, count, loading=1.0, seed=0):
    weights = np.append(np.ones(sides - 1), loading)
    return 1 + np.random.default_rng(seed).choice(sides, count, p=weights / weights.sum())


def bag(names):
    """The first die is the most loaded."""
    columns = {name: rolls(6, 400, 1 + 2 / (i + 1), seed=i) for i, name in enumerate(names)}
    return pyanalysis.dice(pd.DataFrame(columns), sides=6, layout="columns")


def checked(shift=0.0, diverging=0.0):
    mu = np.random.default_rng(1).normal(shift, size=(4, 500))
    draws = Draws.from_variables({"mu": mu, "divergent__": mu < stats.norm.ppf(diverging)})
    return pyanalysis.check(draws, {"mu": stats.norm()}, seed=1)


def many_cases():
    passed, failed, broken = (made(name).cases[0].posterior for name in ("pass", "fail", "nan"))
    cases = [
        CaseCheck(f"case {i}", passed, EvidenceCheck(exact + 0.01, 0.01, exact, 1e-5, savage_dickey=exact))
        for i, exact in enumerate(np.sinh(np.linspace(-5, 14, 50)))
    ]
    return replace(made("pass"), cases=(*cases, CaseCheck("shifted", failed), CaseCheck("broken", broken)))


def fit():
    case = load_case("softmax", "foletta")
    rng = np.random.default_rng(1)
    return Fit(case, Draws.join([Draws.from_chain(case.posterior.draw(rng, 200)) for _ in range(2)]), 1, {})


def audit():
    def row(name, rejected, runs=20, rules=Audit.rules):
        return Row(
            name, "sampler", 4000, {rule: Rate(rejected // (i + 1), runs) for i, rule in enumerate(rules)}
        )

    faults = row("a stuck chain", 20), row("harmonic mean", 20, rules=Audit.rules[:1])
    return Audit(faults, row("nothing wrong", 1, 1000), {0.01: row("1%", 2), 0.1: row("10%", 20)}, 1, {})


@cache
def made(name):
    return MAKERS[name]()


MAKERS = {
    "d6": lambda: pyanalysis.dice(rolls(6, 1000), layout="rolls"),
    "d100": lambda: pyanalysis.dice(rolls(100, 5000, 3), sides=100, layout="rolls"),
    "2d6": lambda: pyanalysis.dice("20,55,80,120,140,170,150,100,85,50,30", fair="2d6"),
    "95 dice": lambda: bag([f"die {i}" for i in range(95)]),
    "odd names": lambda: bag(ODD_NAMES),
    "rate": lambda: pyanalysis.rate("44/300", fair=0.2, tolerance=0.1),
    "rates": lambda: pyanalysis.rate("dream-rods", "dream-pearls", planned=True),
    "pity": lambda: pyanalysis.rate("76,81,12,77", fair=0.006, guarantee=90, ramp="74:6%"),
    "versus": lambda: pyanalysis.versus("400/2000", "300/2000"),
    "payout": lambda: pyanalysis.payout({"bet": [1, 2] * 30, "win": [0, 0, 4] * 20}, fair=0.9, top_prize=5),
    "plan": lambda: pyanalysis.plan(fair="20%", bias="50%", simulations=100, seed=1),
    "exact": lambda: pyanalysis.exact("beta-binomial", "0/0", prior="0.5,0.5"),
    "fit": fit,
    "pass": checked,
    "fail": lambda: checked(shift=0.5, diverging=0.05),
    "nan": lambda: pyanalysis.check({"mu": np.full((4, 100), np.nan)}, {"mu": stats.norm()}, seed=1),
    "suite": many_cases,
    "sbc": lambda: pyanalysis.sbc("beta-binomial", simulations=40, seed=1, jobs=1),
    "faults": audit,
}


@pytest.fixture
def result_named():
    return made


@pytest.fixture(params=MAKERS)
def any_result(request):
    return made(request.param)
