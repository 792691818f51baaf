"""The simulator for regression.stan."""

ROWS = 30
COVARIANCE = [[1, 0.95], [0.95, 1]]


def simulate(rng):
    beta = rng.normal(size=2)
    predictors = rng.multivariate_normal([0, 0], COVARIANCE, ROWS, method="cholesky")
    return {"beta": beta}, {"N": ROWS, "X": predictors, "y": rng.normal(predictors @ beta)}
