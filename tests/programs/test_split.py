"""Reading a program's text. Nothing here is compiled."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyanalysis.backends.stan.programs import Program, load_program, users_program, variables_of
from pyanalysis.backends.stan.source.flow import names
from pyanalysis.backends.stan.source.gates import gated
from pyanalysis.backends.stan.source.replicates import replicates_in, why_not_fed_back
from pyanalysis.backends.stan.source.split import Split
from pyanalysis.core.errors import InputError
from pyanalysis.validation.evidence.comparable import refuse_other_outcomes


def program(model, *, functions="", derived="", parameters="", generated=""):
    """The model block's statements are on lines 2, 3, ..."""
    return (
        f"functions {{ {functions} }} data {{ int N; vector[N] x, y, w; array[N] int k; real cap; }} "
        f"transformed data {{ {derived} }} parameters {{ real mu; real<lower=0> s; {parameters} }} model {{\n"
        + "\n".join(model)
        + f"\n}} generated quantities {{ {generated} }}"
    )


def sides(split):
    """A letter for each term: prior, likelihood, or either."""
    return "".join(
        "L" if it in split.likelihood else "P" if it in split.prior else "?" for it in split.outline.terms
    )


PRIOR = "mu ~ normal(0, 1); s ~ exponential(1);"
SPLITS = {
    "a sum of densities": (["target += normal_lpdf(mu | 0, 1) + normal_lpdf(y | mu, s);"], {}, "y", "PL"),
    "a truncation stays": (
        ["target += normal_lpdf(y | mu, s) - N * normal_lccdf(cap | mu, s);"],
        {},
        "y",
        "L",
    ),
    "through an assignment": (
        ["real lp = 0;", "for (n in 1:N) lp += normal_lpdf(y[n] | mu, s);", "target += lp;"],
        {},
        "y",
        "L",
    ),
    "through a condition": (
        ["for (n in 1:N) if (y[n] < cap) y[n] ~ normal(mu, s); else target += normal_lccdf(cap | mu, s);"],
        {},
        "y",
        "LL",
    ),
    "through a continue": (
        ["for (n in 1:N) { if (y[n] < 0) continue; target += -s; }", "y ~ normal(mu, s);"],
        {},
        "y",
        "LL",
    ),
    "through transformed data": (["z ~ normal(mu, s);"], {"derived": "vector[N] z = log(y[k]);"}, "y", "L"),
    "through a tally": (
        ["tally ~ poisson(s);"],
        {"derived": "array[3] int tally = {0, 0, 0}; for (n in 1:N) tally[k[n]] += 1;"},
        "k",
        "L",
    ),
    "through reduce_sum": (
        ["target += reduce_sum(part_lupmf, k, 1, s);"],
        {
            "functions": (
                "real part_lpmf(array[] int it, int a, int b, real s) { return poisson_lupmf(it | s); }"
            )
        },
        "k",
        "L",
    ),
    "through an _lp function": (
        ["fit_lp(mu, 0); fit_lp(y[1], mu);"],
        {"functions": "void fit_lp(real a, real b) { a ~ normal(b, 1); }"},
        "y",
        "PL",
    ),
    "residuals": ([PRIOR, "y - mu ~ normal(0, s);"], {}, "y", "PPL"),
    "a size is no value": (["mu ~ normal(0, size(y));", "y ~ normal(mu, 1);"], {}, "y", "PL"),
    "a Jacobian": (["log(s) ~ normal(0, 1);", "target += -log(s);", "y ~ normal(mu, s);"], {}, "y", "P?L"),
    "censored as parameters": (
        ["high ~ normal(mu, s);", "y ~ normal(mu, s);"],
        {"parameters": "vector<lower=cap>[2] high;"},
        "y",
        "?L",
    ),
    "an array literal": (["{mu, s} ~ normal(0, 1);", "{ y ~ normal(mu, s); }"], {}, "y", "PL"),
    "comments and strings": (
        ["// x ~ normal(0, 1);", 'print("w ~ }"); /* { */ y ~ normal(mu, s) T[0, ];'],
        {},
        "y",
        "L",
    ),
    "a name used twice": (
        ["{ real a = y[1]; a ~ normal(mu, 1); }", "{ real a = mu; a ~ normal(0, 1); }"],
        {},
        "y",
        "LP",
    ),
    "by hand": (["target += -dot_self(y - mu * x);"], {}, "", "?"),
}


@pytest.mark.parametrize(("model", "more", "outcomes", "expected"), SPLITS.values(), ids=SPLITS)
def test_each_term_is_put_on_its_side(model, more, outcomes, expected):
    source = program(model, **more)
    split = Split.of(source)
    assert ("".join(names(split.outcomes)), sides(split), split.doubts) == (outcomes, expected, [])
    # Stan accepts the gates, and they move no line.
    assert variables_of(Program("p.stan", source, "", has_gates=True))["inputs"].keys() == {
        "N",
        *"xywk",
        "cap",
    }
    assert gated(source).count("\n") == source.count("\n")


@pytest.mark.parametrize(
    ("model", "doubt"),
    [
        (["mu ~ normal(mean(y), 1);", "y ~ normal(mu, 1);"], "the prior at line 2 depends on y"),
        (["target += normal_lpdf(y | mu, 1) + 2 * normal_lpdf(mu | 0, 1);"], "line 2 holds both"),
        (["append_row(y, mu) ~ normal(0, s);"], "line 2 holds both"),
    ],
)
def test_a_split_that_is_not_clean_is_doubted(model, doubt):
    assert doubt in Split.of(program(model)).doubts[0]


def test_the_user_names_an_outcome_that_the_text_hides():
    source = program([PRIOR, "target += -dot_self(y - mu * x);"])
    assert sides(Split.of(source, ["y"])) == "PPL"
    with pytest.raises(InputError, match="mu is not"):
        Split.of(source, ["mu"])


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.sampled_from(list(SPLITS.values())),
    st.lists(st.sampled_from([" ", "\n", "\t", " /* ; } ~ */ ", " // {\n"]), min_size=1),
    st.randoms(),
)
def test_layout_changes_nothing(case, gaps, random):
    model, more, outcomes, expected = case
    source = re.sub(
        r'//.*|/\*.*?\*/|"[^"]*"| ',
        lambda it: random.choice(gaps) if it[0] == " " else it[0],
        program(model, **more),
    )
    split = Split.of(source)
    assert ("".join(names(split.outcomes)), sides(split)) == (outcomes, expected)


def test_an_include_moves_no_line(tmp_path):
    (tmp_path / "prior.stan").write_text("// two lines\nmu ~ normal(0, 1);\n")
    (tmp_path / "main.stan").write_text(program(["#include prior.stan", "y ~ normal(mu, s);"]))
    assert [term.line for term in Split.of(users_program(tmp_path / "main.stan").source).outline.terms] == [
        2,
        3,
    ]


def test_a_program_that_cannot_take_gates_goes_without(tmp_path):
    (file := tmp_path / "p.stan").write_text(program([PRIOR], parameters="real pyanalysis_open;"))
    assert users_program(file) == load_program(file)


@pytest.mark.parametrize(
    ("generated", "found"),
    [
        ("array[N] real y_rep = normal_rng(mu * x, s), y_pop_rep = y_rep;", "y_rep"),
        ("array[N] real yrep = normal_rng(x, 1);", "yrep"),
        ("array[N] real y_pred = normal_rng(mu * x, s);", "y_pred"),
        ("array[N] real y_pred = normal_rng(mu * w, s);", None),  # at other predictors
        ("array[N] real y_sim = normal_rng(normal_rng(0, 1) * x, s);", None),  # with a fresh parameter
        ("array[N] real other = normal_rng(mu * x, s);", None),
    ],
)
def test_a_replicate_is_paired_only_when_that_is_certain(generated, found):
    split = Split.of(program(["y ~ normal(mu * x, s);"], generated=generated))
    paired = replicates_in(split, dict.fromkeys(split.outline.variables, (5,)))
    assert [it.name for it in paired.values()] == [found] * bool(found)


@pytest.mark.parametrize(
    ("line", "derived", "reason"),
    [
        ("for (n in 1:N) target += w[n] * normal_lpdf(y[n] | mu, s);", "", "weighted by w"),
        (
            "for (n in 1:N) target += k[n] ? normal_lccdf(y[n] | mu, s) : normal_lpdf(y[n] | mu, s);",
            "",
            "censored",
        ),
        (
            "for (n in 1:N) if (k[n]) y[n] ~ weibull(2, s); else target += -square(y[n] / s);",
            "",
            "k may be part",
        ),
        (
            "for (n in 1:N) if (k[n]) y[n] ~ normal(mu, s); else target += normal_lpdf(0 | mu, s);",
            "",
            "k may be part",
        ),
        ("for (n in 1:N) target += k[n] ? normal_lpdf(y[n] | mu, s) : -s;", "", "k may be part"),
        ("for (n in 1:N) if (k[n]) y[n] ~ normal(mu, s); else y[n] ~ cauchy(mu, s);", "", None),
        ("k ~ bernoulli_logit(mu); for (n in 1:N) if (k[n]) y[n] ~ normal(mu, s);", "", "another outcome, k"),
        ("x ~ normal(mu, 1); y ~ normal(x, s);", "", None),
        ("y ~ normal(mu, s * spread);", "real spread = sd(y);", "summary of y"),
        ("for (n in 1:N) target += normal_lpdf(y[n] | mu * w[n], s) - log1p(w[n] * s);", "", None),
    ],
)
def test_a_likelihood_that_is_no_density_of_the_outcome_takes_no_replicate(line, derived, reason):
    split = Split.of(program([line], derived=derived))
    found = why_not_fed_back(split, split.outline.variables["y"], split.outcomes)
    assert reason in found if reason else found is None


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        (["x ~ normal(mu, s);"], "a models y, and b models x"),
        (["log(y) ~ normal(mu, s);"], "different scales"),
        (["for (n in 2:N) y[n] ~ normal(mu * y[n - 1], s);"], "from element 1 on, and b from element 2"),
        (["log(y) ~ normal(mu, s);", "target += -sum(log(y));"], None),
        (["y[1] ~ normal(0, s);", "y[2:] ~ normal(mu * y[:N - 1], s);"], None),
    ],
)
def test_bayes_factors_need_the_same_outcome(other, reason):
    splits = [("a", Split.of(program(["y ~ lognormal(mu, s);"]))), ("b", Split.of(program(other)))]
    if reason:
        with pytest.raises(InputError, match=reason):
            refuse_other_outcomes(splits)
    else:
        assert refuse_other_outcomes(splits) is None


def test_data_merged_with_imputed_values_may_be_an_outcome():
    model = ["x ~ normal(mu, 1);", "vector[N] whole = y; whole[1] = gap;", "whole ~ normal(mu, s);"]
    split = Split.of(program(model, parameters="real gap;"))
    assert (names(split.outcomes), names(split.perhaps_outcomes)) == (["x"], ["y"])
