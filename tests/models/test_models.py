import numpy as np
import pytest
from scipy import stats

from pyanalysis.counts.catalogue import published, published_file
from pyanalysis.models import load_cases, model_named, model_names, suite
from pyanalysis.models.declarations import Declarations

SIMPLEX = "parameters { simplex[K] theta; }"


def filled(model, data, program, **options):
    (case,) = load_cases(model, data, **options)
    declared = Declarations.of(program)
    values = case.model.data_for(declared, case.data)
    return {v.name: np.asarray(values[v.name]).tolist() for v in declared.data if v.name in values}


@pytest.mark.parametrize(
    ("block", "expected"),
    [
        ("int K; array[K] int y;", {"K": 3, "y": [2, 0, 1]}),
        ("int K, N; array[K] int<lower=0, upper=N> y;", {"K": 3, "N": 3, "y": [2, 0, 1]}),
        ("int K; int n; array[n] int rolls;", {"K": 3, "n": 3, "rolls": [1, 1, 3]}),
        ("int T; int K; array [T] int <lower = 1, upper = K> x;", {"T": 3, "K": 3, "x": [1, 1, 3]}),
        ("int K; vector[K] counts; vector[K] alpha;", {"K": 3, "counts": [2, 0, 1], "alpha": [2, 2, 2]}),
        ("int K; array[3] int c; real alpha; real other;", {"K": 3, "c": [2, 0, 1], "alpha": 2}),
    ],
)
def test_ways_to_declare_a_die(block, expected):
    assert filled("dirichlet", "2,0,1", f"data {{ {block} }} {SIMPLEX}", prior=2) == expected


def test_n_may_be_the_number_of_faces():
    program = "data { int N; array[N] int y; } transformed data { int M = 1; } parameters { vector[N] eta; }"
    assert filled("softmax", "5,0,1", program) == {"N": 3, "y": [5, 0, 1]}


@pytest.mark.parametrize(
    ("block", "expected"),
    [
        ("int k; int n; real a; real b;", {"k": 3, "n": 5, "a": 2, "b": 8}),
        ("int m; int<lower=0, upper=m> w; real prior_beta;", {"m": 5, "w": 3, "prior_beta": 8}),
        ("int N; int n;", {"N": 5, "n": 3}),
        ("int N; array[N] int<lower=0, upper=1> y;", {"N": 5, "y": [1, 1, 1, 0, 0]}),
        ("int J; array[J] int y; array[J] int n;", {"J": 2, "y": [1, 2], "n": [2, 3]}),
        ("int foo; int bar;", {}),
    ],
)
def test_ways_to_declare_runs(block, expected):
    assert filled("beta-binomial", "1/2,2/3", f"data {{ {block} }}", prior="2,8") == expected


def test_log_likelihoods_keep_their_constants():
    (runs,) = load_cases("beta-binomial", "3/10,4/9,0/5", stopping="trials,successes,successes")
    expected = stats.binom.logpmf(3, 15, 0.3) + stats.nbinom.logpmf(5, 4, 0.3)
    assert runs.model.log_likelihood(runs.data, {"theta": 0.3}) == pytest.approx(expected)
    (die,) = load_cases("softmax", "3,0,1")
    assert die.fair_log_likelihood == pytest.approx(stats.multinomial.logpmf([3, 0, 1], 4, [1 / 3] * 3))


@pytest.mark.parametrize("name", model_names())
def test_simulated_parameters_follow_the_prior(name):
    model, rng = model_named(name), np.random.default_rng(0)
    simulated = [model.simulate(rng, size=20) for _ in range(2000)]
    prior = model.before_data(simulated[0][1]).draw(rng, 2000)
    for variable, exact in prior.items():
        first = [np.ravel(parameters[variable])[0] for parameters, _ in simulated]
        assert stats.ks_2samp(first, exact.reshape(2000, -1)[:, 0]).pvalue > 1e-4


def test_the_suite_holds_every_published_data_set():
    typed = {name for name in published() if not published_file(name)}  # a file of 95 dice would take minutes
    assert typed <= {case.name.partition(" on ")[2] for case in suite()}
    assert {case.model.name for case in suite("softmax")} == {"softmax"}
