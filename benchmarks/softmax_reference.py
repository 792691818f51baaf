"""Seconds for the softmax model's log marginal by quadrature, beside one ordinary Stan fit's."""

import time

import numpy as np

import pyanalysis
from pyanalysis.reference.softmax import SoftmaxPosterior

rng = np.random.default_rng(0)


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


pyanalysis.fit("softmax", "foletta")  # load the libraries before the clock starts
for sides in (2, 6, 20, 100):
    shares = [np.full(sides, 1 / sides), rng.dirichlet(np.ones(sides))]
    dice = [rng.multinomial(rolls, each) for rolls in (0, 30, 10**4, 10**8) for each in shares]
    slowest, counts = max((seconds(lambda c: SoftmaxPosterior(c).log_marginal, c), tuple(c)) for c in dice)
    stan = seconds(lambda c: pyanalysis.fit("softmax", np.array(c), layout="tally"), counts)
    print(f"d{sides}: at most {slowest:.2f} s, which is {slowest / stan:.2f} of a Stan fit of that die")
