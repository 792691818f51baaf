"""`compare`, `fit` and `bridge_sampling` on real CmdStan."""

import json
from dataclasses import replace

import arviz
import cmdstanpy
import numpy as np
import pytest
from scipy import stats

import pyanalysis
from pyanalysis import InputError, RunError
from pyanalysis.backends.runner import Runner
from pyanalysis.backends.stan.sampling import Settings
from pyanalysis.backends.stan.source.gates import Gates
from pyanalysis.backends.stan.toolchain import toolchain
from pyanalysis.draws.readers import read_draws
from pyanalysis.models import suite
from pyanalysis.validation.evidence.bridge import log_integral
from pyanalysis.validation.posterior.scoring.dependence import PAIRS
from pyanalysis.validation.stan_targets import program_target

X = [2.1, 0.4, 1.7, 3.0, 1.2]
NORMAL_DATA = {"N": 5, "x": X, "prior_mean": 0.5, "prior_sd": 2, "noise_sd": 1.5}
FOR_CMDSTANPY = NORMAL_DATA | Gates().data  # it runs our executable, which saves a compile
NORMAL_LOG_MARGINAL = stats.multivariate_normal(np.full(5, 0.5), 1.5**2 * np.eye(5) + 2**2).logpdf(X)
SPARSE = "3,0,0,1,0,9"


def die_data(trouble):
    return {"sides": 3, "N": 4, "y": [1, 2, 2, 3], "alpha": [1, 2, 3], "trouble": trouble}


@pytest.fixture
def normal_model(root, monkeypatch):
    """The same executable, as CmdStanPy's users hold it."""
    monkeypatch.setenv("CMDSTAN", str(toolchain().home))
    target = program_target(root / "examples" / "normal_mean.stan", NORMAL_DATA, Runner(), Settings())
    return target, cmdstanpy.CmdStanModel(exe_file=target.executable.path)


def test_the_whole_suite_passes_at_a_coarse_resolution(root):
    result = pyanalysis.compare(resolution=0.3, seed=0)
    assert result.verdict == "pass", result
    assert result.describe().headline in (root / "README.md").read_text()
    assert [case.name for case in result.cases] == [case.name for case in suite()]
    for case in result.cases:
        assert case.evidence.standard_error < (0.01 if len(case.posterior.quantities) <= 22 else 0.1)
    # The whole budget, and no more, is shared out.
    tested = [quantity for case in result.cases for quantity in case.posterior.tested]
    scores = sum(it.alphas.sum() * getattr(it.joint, "rivals", PAIRS) / PAIRS for it in tested)
    assert 0.0007 < scores + sum(c.evidence.budget for c in result.cases) < 0.001


def test_one_seed_gives_one_result_at_any_jobs():
    one, two, other = (
        pyanalysis.compare("softmax", SPARSE, resolution=0.08, seed=seed, jobs=jobs).to_dict()
        for seed, jobs in [(5, 1), (5, 3), (6, 3)]
    )
    assert one == two
    assert one["cases"] != other["cases"]
    assert one["seed"] == 5 and {"cmdstan", "cmdstanpy", "arviz", "pyanalysis"} <= one["versions"].keys()


def test_a_bayes_factor_with_a_dropped_constant_fails():
    evidence = pyanalysis.compare("dirichlet", "foletta", resolution=0.3, seed=0).cases[0].evidence
    assert evidence.verdict == "pass" and evidence.no_savage_dickey == "several parameters"
    dropped = replace(evidence, estimate=evidence.estimate - np.log(120))
    assert "120 times too small" in dropped.findings[0]
    assert replace(evidence, estimate=np.nan).verdict == "fail"
    assert replace(evidence, standard_error=np.nan).verdict == "inconclusive"


def test_savage_dickey_is_shown_only_where_it_holds():
    near, far = (
        pyanalysis.compare("beta-binomial", d, resolution=0.3, seed=0).cases[0].evidence
        for d in ("58/100", "80/100")
    )
    # About 40 effective draws lie under the kernel at 0.5, so its log is good to about 0.15.
    assert near.savage_dickey == pytest.approx(np.log(0.44414455326433), abs=0.5)
    assert far.savage_dickey is None and "tail" in far.no_savage_dickey


def test_a_saved_fit_opens_in_arviz_and_can_be_judged(tmp_path, cli):
    file = tmp_path / "new folder" / "fit.nc"
    status, out, _ = cli("fit", "softmax", "foletta", "--save", file, "--seed", 0, "--json")
    sigma = json.loads(out)["parameters"]["sigma"]
    assert status == 0 and sigma["mean"] == pytest.approx(0.05221476, abs=5 * sigma["mcse"])
    tree = arviz.from_netcdf(file)
    assert tree.posterior["theta"].shape == (4, 1000, 6) and tree.attrs["seed"] == "0"
    assert cli("compare", "softmax", "foletta", "--draws", file, "--seed", 0)[0] == 0
    assert cli("compare", "softmax", "foletta", "--draws", file, "--resolution", "3%", "--seed", 0)[0] == 3
    assert cli("compare", "dirichlet", "foletta", "--draws", file, "--seed", 0)[0] == 1


@pytest.mark.parametrize(("trouble", "verdict"), [(0, "pass"), (1, "fail")])
def test_a_users_program(users_die, trouble, verdict):
    options = {"stan_data": {"trouble": trouble}, "rename": "p=theta", "resolution": 0.1, "seed": 0}
    assert pyanalysis.compare("dirichlet", SPARSE, prior=2, stan=users_die, **options).verdict == verdict


def test_a_users_program_is_told_what_it_needs(users_die):
    with pytest.raises(InputError, match="cannot fill in: trouble"):
        pyanalysis.compare("dirichlet", SPARSE, stan=users_die)
    with pytest.raises(InputError, match=r"hold p\[1\] to p\[6\].*--rename NAME=theta"):
        pyanalysis.compare("dirichlet", SPARSE, stan=users_die, stan_data={"trouble": 0})
    with pytest.raises(InputError, match="trouble is 9"):
        pyanalysis.compare("dirichlet", SPARSE, stan=users_die, stan_data={"trouble": 9})


@pytest.mark.parametrize(("trouble", "words"), [(2, "under the sofa"), (3, "did not finish in 0.5 s")])
def test_a_crash_or_a_hang_is_one_error(users_die, trouble, words):
    with pytest.raises(RunError, match=words):
        pyanalysis.compare("dirichlet", SPARSE, stan=users_die, stan_data={"trouble": trouble}, timeout=0.5)


def test_our_chain_is_the_one_that_cmdstanpy_draws(normal_model):
    target, model = normal_model
    theirs = model.sample(FOR_CMDSTANPY, chains=1, seed=target.seed, adapt_delta=0.9, sig_figs=12)
    assert target.chain(1, 1000).column("mu")[0] == pytest.approx(theirs.stan_variable("mu"), rel=1e-11)


def test_cmdstanpy_fits_and_their_files_are_judged_without_warm_up(normal_model):
    fit = normal_model[1].sample(FOR_CMDSTANPY, seed=0, save_warmup=True, thin=2, inits={"mu": 500})
    precision = 1 / 4 + 5 / 1.5**2
    exact = {"mu": stats.norm((0.5 / 4 + sum(X) / 1.5**2) / precision, precision**-0.5)}
    from_fit, from_files = (pyanalysis.check(source, exact, seed=0) for source in (fit, fit.csv_files))
    assert from_fit.verdict == from_files.verdict == "pass"
    assert from_files.cases[0].posterior.draws == 2000
    assert from_files.to_frame()["mean"][0] == pytest.approx(from_fit.to_frame()["mean"][0])


def test_cmdstanpys_variational_fit_is_read_without_its_mean(normal_model):
    fit = normal_model[1].variational(FOR_CMDSTANPY, seed=0, require_converged=False)
    assert read_draws(fit).column("mu")[0] == pytest.approx(fit.stan_variable("mu"))


def test_bridge_sampling_restores_what_tilde_drops(root):
    result = pyanalysis.bridge_sampling(root / "examples" / "normal_mean.stan", NORMAL_DATA, seed=0)
    assert result.log_marginal == pytest.approx(NORMAL_LOG_MARGINAL, abs=5 * result.standard_error)
    assert result.standard_error < 0.01 and not result.doubts


def test_bridge_sampling_uses_the_draws_of_a_fit(root, normal_model):
    program = root / "examples" / "normal_mean.stan"
    fit = normal_model[1].sample(FOR_CMDSTANPY, seed=0, iter_sampling=700, save_diagnostics=True)
    result = pyanalysis.bridge_sampling(program, NORMAL_DATA, fit=fit, seed=0)
    assert result.draws == 2800
    assert result.log_marginal == pytest.approx(NORMAL_LOG_MARGINAL, abs=5 * result.standard_error)
    with pytest.raises(InputError, match="does not match"):
        pyanalysis.bridge_sampling(program, NORMAL_DATA | {"prior_sd": 1}, fit=fit)


def test_bridge_sampling_with_constraints_and_rejected_points(users_die, monkeypatch):
    monkeypatch.setattr("pyanalysis.validation.evidence.marginal.WANTED_ERROR", 0.05)  # one run is enough
    whole = np.log(1 / 6 * 2 / 7 * 3 / 8 * 3 / 9)  # each roll's chance given those before
    for trouble, exact in [(0, whole), (4, whole + stats.beta(2, 8).logcdf(0.3))]:
        result = pyanalysis.bridge_sampling(users_die, die_data(trouble), seed=0)
        assert result.log_marginal == pytest.approx(exact, abs=5 * result.standard_error)


def test_bridge_sampling_where_tilde_drops_nothing(users_die):
    coin = {"sides": 2, "N": 3, "y": [1, 2, 2], "alpha": [1, 1], "trouble": 0}
    result = pyanalysis.bridge_sampling(users_die, coin, seed=0)
    assert result.log_marginal == pytest.approx(np.log(1 / 12), abs=5 * result.standard_error)


def test_bridge_sampling_refuses_dropped_terms_that_vary(users_die):
    with pytest.raises(InputError, match="Cannot recover the constants"):
        pyanalysis.bridge_sampling(users_die, die_data(5), seed=0)


def test_the_bridges_standard_error_matches_its_scatter():
    def log_density(x):  # three log-gamma(2) variables, unnormalised, whose integral is Γ(2)³ = 1
        return (2 * x - np.exp(x)).sum(axis=-1)

    rng, repeats = np.random.default_rng(0), 200
    z = []
    for _ in range(repeats):
        points = np.log(rng.gamma(2, size=(4, 250, 3)))
        estimate = log_integral(points, log_density(points), log_density, rng)
        z.append(estimate.value / estimate.standard_error)
    assert abs(np.mean(z)) < 4 / repeats**0.5
    assert np.std(z) == pytest.approx(1, abs=4 / (2 * repeats) ** 0.5)
