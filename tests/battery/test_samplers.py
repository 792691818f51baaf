import os
import subprocess
import sys
from functools import partial

import numpy as np
import pytest

import pyanalysis

quick = partial(pyanalysis.battery, only="banana", resolution=0.3, seed=0)


def exact(target, rng, size):
    return target.draw(rng, size)


def sticky(draws, spell):
    return draws[np.arange(len(draws)) // spell]


def in_turns(draws, walkers, spell):
    """As a flattened ensemble: neighbours are independent, and each walker is sticky."""
    step, walker = np.divmod(np.arange(len(draws)), walkers)
    return draws[step // spell * walkers + walker]


def without_neck(target, rng, size):
    draws = target.draw(rng, 2 * size)
    return draws[draws[:, 0] > -1][:size]


@pytest.mark.parametrize(
    ("name", "sampler", "outcome"),
    [
        ("skewed", exact, "right"),
        ("banana", lambda *them: 1.2 * exact(*them), "wrong"),
        ("normal-1", lambda *them: 100 + sticky(exact(*them), 8), "wrong"),
        ("banana", lambda *them: np.nan * exact(*them), "wrong"),
        ("banana", lambda target, rng, size: exact(target, np.random.default_rng(0), size), "wrong"),
        ("banana", lambda *them: sticky(exact(*them), 300), "could not mix here"),
        ("banana", lambda *them: 0 * exact(*them), "could not mix here"),
        ("funnel", without_neck, "wrong"),
        ("funnel", lambda *them: sticky(without_neck(*them), 8), "could not mix here"),
        ("funnel", lambda *them: in_turns(without_neck(*them), 20, 8), "could not mix here"),
    ],
)
def test_wrong_is_kept_apart_from_slow(name, sampler, outcome):
    result = quick(sampler=sampler, only=name)
    assert result.targets[name].outcome == outcome and outcome in repr(result)
    assert result.verdict == {"right": "pass", "wrong": "fail"}.get(outcome, "inconclusive")


def test_what_the_draws_cost(tmp_path):
    def counted(target, rng, size):
        draws = exact(target, rng, size)
        target.gradient(np.stack([draws] * 3))
        return draws

    def reported(target, rng, size):
        target.count_gradients(7 * size)
        return {"x": exact(target, rng, size), "diverging": np.zeros(size, bool)}

    for sampler, each in (counted, 3), (reported, 7):
        row = quick(sampler=sampler).to_frame().iloc[0]
        assert row.gradients == each * row.draws and row.ess_per_gradient == row.ess / row.gradients
    result = quick(sampler=exact, only="banana,normal-1")
    assert result.targets["banana"].gradients is None
    assert "the worst case" in result.save_report(tmp_path / "page.html").read_text()


def test_bad_input():
    with pytest.raises(pyanalysis.InputError, match=r"shape \(1000, 2\), and gave the shape \(2, 1000\)"):
        quick(sampler=lambda *them: exact(*them).T)
    with pytest.raises(pyanalysis.InputError, match="go with --kernel"):
        quick(sampler=exact, steps=3)


def test_check_knows_the_targets():
    funnel, check = pyanalysis.target("funnel"), partial(pyanalysis.check, resolution=0.3, seed=0)
    assert check(lambda rng, size, **_: funnel.draw(rng, size), "funnel").verdict == "pass"
    assert check(without_neck, funnel).verdict == "fail"
    with pytest.raises(pyanalysis.InputError, match="no target named 'funel'"):
        check(funnel.draw, "funel")


def test_the_examples(root):
    """In a process of their own, since JAX's turn on double precision. The benchmarks run the rest."""
    script = """
import pyanalysis
for name in "blackjax.py:mala", "emcee.py:kernel":
    pyanalysis.assert_battery(kernel=f"battery_{name}", only="skewed", chains=2000, seed=0)
"""
    quickly = os.environ | {"XLA_FLAGS": "--xla_backend_optimization_level=0"}
    subprocess.run([sys.executable, "-c", script], cwd=root / "examples", env=quickly, check=True)
