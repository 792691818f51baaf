"""Draw in batches, look at a few fixed points, and stop as soon as the answer is known."""

import math
from collections.abc import Callable
from itertools import count

import numpy as np
from scipy.special import ndtri

from pyanalysis.core.errors import InputError
from pyanalysis.core.options import Number, number
from pyanalysis.core.seeds import stream
from pyanalysis.core.verdicts import BUDGET, POWER
from pyanalysis.draws import Draws
from pyanalysis.validation.chains import CHAINS, FIRST_LENGTH
from pyanalysis.validation.posterior.judge import COARSEST_RESOLUTION, LEAST_ESS, PosteriorCheck
from pyanalysis.validation.posterior.reference import Reference
from pyanalysis.validation.posterior.run import Run
from pyanalysis.validation.posterior.scores import LOCATION, SHARES

type Sampler = Callable[[np.random.SeedSequence, int], Draws]
"""From a seed and a length to `CHAINS` fresh chains of that length."""

DEFAULT_RESOLUTION = 0.03
FINEST_RESOLUTION = 0.0005  # about 200 million effective draws
LONGEST_CHAIN = 40_000
LARGEST_BATCH = 5_000_000  # numbers held at once

EARLY_LOOKS = (0, 1 / 64, 1 / 16, 1 / 8, 1 / 4, 3 / 8, 1 / 2, 3 / 4)
"""How far along a run is when it looks before the end."""
EARLY_SHARE = 0.025
"""Of the scores' budget, for each early look."""
MOST_DRAWS, DRAWS_WHEN_HOPELESS = 100, 5
"""In multiples of what independent draws would need."""


def check_posterior(
    sampler: Draws | Sampler,
    reference: Reference,
    seed: np.random.SeedSequence,
    *,
    resolution: float | None = None,
    budget: float = BUDGET,
    advance: Callable[[float], None] = lambda share: None,
) -> PosteriorCheck:
    """Fails correct draws with probability at most `budget`. `advance` hears shares that sum to 1."""
    run = Run(reference, stream(seed, 0), budget)
    if isinstance(sampler, Draws):
        failure = run.add(sampler, most_draws=sampler.size)
        advance(1)
        return failure or run.conclude(share=1, wanted=resolution)

    wanted = resolution or DEFAULT_RESOLUTION
    last_share = 1 - EARLY_SHARE * len(EARLY_LOOKS)
    alpha = run.budgets[reference.parameters[0]] * last_share * SHARES[LOCATION]
    ideal = max(((ndtri(POWER) - ndtri(alpha / 2)) / wanted) ** 2, CHAINS * FIRST_LENGTH)
    longest = max(FIRST_LENGTH, min(LONGEST_CHAIN, LARGEST_BATCH // (CHAINS * len(reference.quantities))))
    length, looks, done = FIRST_LENGTH, list(EARLY_LOOKS), 0.0
    most_draws = MOST_DRAWS * ideal + CHAINS * longest
    for batch in count(1):
        if settled := run.add(sampler(stream(seed, batch), length), most_draws=most_draws):
            check = settled
            break
        check = run.look(last_share)
        needed = check.draws * max(min(check.resolution / wanted, 1e3) ** 2, LEAST_ESS / check.ess)
        limit = needed if needed <= MOST_DRAWS * ideal else DRAWS_WHEN_HOPELESS * ideal
        if check.draws >= limit:
            check = run.conclude(last_share, wanted)
            break
        advance(max(check.draws / limit - done, 0))
        done = max(done, check.draws / limit)
        # A batch may pass several looks at once. It then spends their shares together.
        passed, looks = sum(at <= done for at in looks), [at for at in looks if at > done]
        if passed and run.look(passed * EARLY_SHARE).findings:
            check = run.conclude(passed * EARLY_SHARE, wanted)
            break
        # The first batch's ESS is noisy, and its worst quantity overstates the need.
        aim = limit * (0.6 if batch == 1 else 1.03)
        length = min(max(math.ceil((aim - check.draws) / CHAINS), FIRST_LENGTH), longest)
        if check.diverges:  # it cannot pass, and one long spell in a trap would spoil the ESS of a proof
            length = FIRST_LENGTH
    advance(1 - done)
    return check


def chosen_resolution(resolution: Number | None) -> float | None:
    wanted = None if resolution is None else number(resolution, "--resolution")
    if wanted is not None and not FINEST_RESOLUTION <= wanted <= COARSEST_RESOLUTION:
        limits = f"{FINEST_RESOLUTION} to {COARSEST_RESOLUTION}"
        raise InputError(f"--resolution must be from {limits} (0.03 or 3% is usual), not {resolution}.")
    return wanted
