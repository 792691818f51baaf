"""Each target's density, gradient, draws and constant, against something that shares no code with it."""

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats

import pyanalysis
from pyanalysis.targets import die, regression
from pyanalysis.targets.catalogue import targets
from pyanalysis.targets.eight_schools import EFFECTS, ERRORS, HEADROOM, LOG_TAUS, _given_tau

each_target = pytest.mark.parametrize("target", targets().values(), ids=targets())
LIMIT = 5  # standard errors: a right target passes it once in 2 million


def schools(mu, log_tau, theta):
    tau = np.exp(log_tau)
    priors = stats.norm.logpdf(mu, 0, 5) + stats.halfcauchy.logpdf(tau, 0, 5) + log_tau
    return priors + np.sum(stats.norm.logpdf(theta, mu, tau) + stats.norm.logpdf(EFFECTS, theta, ERRORS))


def cement(x):
    sigma = np.exp(x[-1])
    priors = stats.invgamma.logpdf(sigma**2, 2, scale=10) + np.log(2 * sigma**2)
    priors += stats.norm.logpdf(x[:-1], 0, 5 * sigma).sum()
    return priors + stats.norm.logpdf(regression.OUTCOME, regression.DESIGN @ x[:-1], sigma).sum()


def dirichlet(x):
    theta = special.softmax(x @ die.BASIS / 10)
    jacobian = (np.diag(theta) - np.outer(theta, theta))[:-1] @ die.BASIS.T / 10
    return (
        stats.dirichlet.logpdf(theta, np.ones(6))
        + np.linalg.slogdet(jacobian)[1]
        + die.COUNTS @ np.log(theta)
    )


def softmax(x):
    sigma, h = np.exp(x[0]), 1000 / 6
    s = sigma / np.sqrt(1 + sigma**2 * h)
    eta = s**2 * h * (die.BASIS @ np.log(die.COUNTS + 0.5)) + s * x[1:]
    priors = (
        stats.halfnorm.logpdf(sigma, 0, 0.5) + x[0] + stats.norm.logpdf(eta, 0, sigma).sum() + 5 * np.log(s)
    )
    return priors + die.COUNTS @ special.log_softmax(eta @ die.BASIS)


NORMALISED = {
    "normal-1": lambda x: stats.norm.logpdf(x).sum(),
    "normal-100": lambda x: stats.norm.logpdf(x).sum(),
    "ill-conditioned": lambda x: stats.norm.logpdf(x, 1, np.geomspace(0.5, 500, 10)).sum(),
    "correlated": stats.multivariate_normal(
        np.linspace(-2, 2, 10), 25 * 0.99 ** abs(np.subtract.outer(range(10), range(10)))
    ).logpdf,
    "funnel": lambda x: stats.norm.logpdf(x[0], 0, 3) + stats.norm.logpdf(x[1:], 0, np.exp(x[0] / 2)).sum(),
    "banana": lambda x: stats.norm.logpdf(x[0], 0, 10) + stats.norm.logpdf(x[1], 0.03 * (x[0] ** 2 - 100)),
    "student-t": stats.multivariate_t(np.zeros(5), df=3).logpdf,
    "skewed": lambda x: stats.loggamma.logpdf(x, [0.5, 1, 2, 4]).sum(),
    "mixture": lambda x: np.log(
        0.75 * stats.norm.pdf(x, -1).prod() + 0.25 * stats.norm.pdf(x, 2, 0.5).prod()
    ),
}
JOINT = {
    "regression": cement,
    "eight-schools": lambda x: schools(x[0], x[1], x[0] + np.exp(x[1]) * x[2:]) + 8 * x[1],
    "eight-schools-centred": lambda x: schools(x[0], x[1], x[2:]),
    "dirichlet": dirichlet,
    "softmax": softmax,
}


@each_target
def test_the_density_is_scipys(target):
    points = target.draw(np.random.default_rng(0), 5)
    constant = target.log_normaliser if target.name in NORMALISED else 0
    expected = [(NORMALISED | JOINT)[target.name](x) for x in points]
    assert target.log_density(points) - constant == pytest.approx(expected, abs=1e-9)


def test_the_posteriors_constants():
    covariance = 5 * (np.eye(13) + 25 * regression.DESIGN @ regression.DESIGN.T)
    marginal = stats.multivariate_t(np.zeros(13), covariance, df=4).logpdf(regression.OUTCOME)
    assert pyanalysis.target("regression").log_normaliser == pytest.approx(marginal, abs=1e-9)

    def scaled(tau):
        normal = stats.multivariate_normal(cov=np.diag(ERRORS**2 + float(tau) ** 2) + 25)
        return 1e13 * normal.pdf(EFFECTS) * 2 / (5 * np.pi * (1 + (tau / 5) ** 2))

    marginal = np.log(mpmath.fp.quad(scaled, [0, 10, 100, 10_000]) / 1e13)
    for name in ("eight-schools", "eight-schools-centred"):
        assert pyanalysis.target(name).log_normaliser == pytest.approx(marginal, abs=1e-8)

    marginal = special.gammaln([6, *(die.COUNTS + 1)]).sum() - special.gammaln(1006)
    assert pyanalysis.target("dirichlet").log_normaliser == pytest.approx(marginal, abs=1e-9)


@pytest.mark.parametrize("name", JOINT)
def test_importance_sampling_gives_the_constant(name):
    """The mean of q ÷ p over the draws is 1, for a q that is narrower than p. That ties draws to constant."""
    target = pyanalysis.target(name)
    draws = target.draw(np.random.default_rng(1), 50_000)
    if name == "eight-schools-centred":  # no normal fits inside its neck
        z = (draws[:, 2:] - draws[:, :1]) / np.exp(draws[:, 1:2])
        flat, log_jacobian = np.hstack([draws[:, :2], z]), -8 * draws[:, 1]
        pilot = pyanalysis.target("eight-schools").pilot
    else:
        flat, log_jacobian, pilot = draws, 0, target.pilot
    q = stats.multivariate_normal(pilot.mean(axis=0), 0.5 * np.cov(pilot.T))
    ratios = np.exp(q.logpdf(flat) + log_jacobian - target.log_density(draws) + target.log_normaliser)
    error = stats.sem(ratios)
    assert abs(ratios.mean() - 1) < LIMIT * error < 0.1


@each_target
def test_the_draws_meet_steins_identity(target):
    """E[f′ + f × gradient] is 0 in each coordinate, and only for draws from this density."""
    draws = target.draw(np.random.default_rng(2), 400_000 // max(target.dimension, 10))
    centre, width = np.median(target.pilot, axis=0), stats.iqr(target.pilot, axis=0)
    z, gradient = (draws - centre) / width, width * target.gradient(draws)
    for wave in np.sin(z) * gradient + np.cos(z), np.cos(z) * gradient - np.sin(z):
        assert np.abs(wave.mean(axis=0) / stats.sem(wave)).max() < LIMIT
    assert abs(np.corrcoef(np.tanh(z[1:, 0]), np.tanh(z[:-1, 0]))[0, 1]) < LIMIT / len(z) ** 0.5


def test_draws_against_known_values():
    rng = np.random.default_rng(3)

    def agrees(values, mean, error=0.0):
        return abs(values.mean() - mean) < LIMIT * np.hypot(stats.sem(values), error)

    for name in ("eight-schools", "eight-schools-centred"):  # posteriordb's, from 10,000 draws
        draws = pyanalysis.target(name).draw(rng, 50_000)
        assert agrees(draws[:, 0], 4.41, 0.033) and agrees(np.exp(draws[:, 1]), 3.60, 0.032)
    beyond = 0.75 * stats.norm.sf(1, -1) + 0.25 * stats.norm.sf(1, 2, 0.5)
    assert agrees(pyanalysis.target("mixture").draw(rng, 50_000)[:, 0] > 1, beyond)


def test_the_cement_data_give_the_published_fit():
    design = np.column_stack([np.ones(13), regression.INGREDIENTS])
    fit = np.linalg.lstsq(design, regression.HEAT)[0]
    assert fit == pytest.approx([62.4054, 1.5511, 0.5102, 0.1019, -0.1441], abs=5e-5)


def test_the_schools_rejection_bound_holds():
    highest = _given_tau(np.linspace(0, 200, 20_001))[0].max()
    assert highest < _given_tau(np.exp(LOG_TAUS))[0].max() + HEADROOM


@each_target
def test_jax_traces_the_density_and_finds_the_same_gradient(target):
    import jax

    points = target.draw(np.random.default_rng(4), 3)

    def everything(x):
        return *jax.vmap(jax.value_and_grad(target.log_density))(x), target.gradient(x)

    with jax.enable_x64(True):
        density, automatic, ours = jax.jit(
            everything, compiler_options={"xla_backend_optimization_level": 0}
        )(points)
    np.testing.assert_allclose(density, target.log_density(points), rtol=1e-10)
    for gradient in (automatic, ours):
        np.testing.assert_allclose(gradient, target.gradient(points), rtol=1e-7, atol=1e-9)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.sampled_from(list(targets().values())),
    st.lists(st.integers(0, 3), max_size=3),
    st.sampled_from([1, 1e3, 1e200]),
)
def test_any_leading_axes_and_no_nan(target, axes, size):
    points = size * np.random.default_rng(5).normal(size=(*axes, target.dimension))
    density, gradient = target.log_density(points), target.gradient(points)
    assert np.shape(density) == tuple(axes) and gradient.shape == points.shape
    assert (density < np.inf).all()
    if size == 1:
        for index in np.ndindex(*axes):
            assert density[index] == pytest.approx(target.log_density(points[index].tolist()))
            assert gradient[index] == pytest.approx(target.gradient(points[index]))


def test_slips():
    assert pyanalysis.target("Eight_Schools_Centered").name == "eight-schools-centred"
    with pytest.raises(pyanalysis.InputError, match=r"no target named 'funel'.*funnel"):
        pyanalysis.target("funel")
    with pytest.raises(pyanalysis.InputError, match=r"shape \(\.\.\., 10\), not \(10, 3\)"):
        pyanalysis.target("funnel").gradient(np.zeros((10, 3)))
