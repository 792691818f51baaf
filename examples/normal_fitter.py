"""An exact fitter for a normal mean, and the simulator to calibrate it on.

pyanalysis sbc --simulator examples/normal_fitter.py:simulate --fitter examples/normal_fitter.py:fit
"""


def simulate(rng):
    mu = rng.normal(0, 2)
    return {"mu": mu}, {"x": rng.normal(mu, 1, 10)}


def fit(data, rng, size):
    precision = 1 / 2**2 + len(data["x"])
    return {"mu": rng.normal(data["x"].sum() / precision, precision**-0.5, size)}
