"""Does bridge sampling's standard error match its real scatter, over 200 repeats?"""

import numpy as np

from pyanalysis.backends.runner import Runner
from pyanalysis.backends.stan.sampling import Settings
from pyanalysis.core.seeds import stream
from pyanalysis.models import suite
from pyanalysis.validation.evidence.marginal import integrated
from pyanalysis.validation.stan_targets import our_targets

REPEATS = 200
NAMES = [
    "beta-binomial on jasp-binomial",
    "beta-binomial on Jeffreys prior",
    "dirichlet on foletta",
    "dirichlet on unseen faces",
    "softmax on foletta",
]
runner = Runner()
cases = [case for case in suite() if case.name in NAMES]

print(f"{'case':34}{'stated se':>10}{'scatter':>10}{'ratio':>7}{'worst error / se':>18}")
for i, (case, target) in enumerate(zip(cases, our_targets(cases, runner, Settings()), strict=True)):
    estimates = runner.map(
        lambda j, i=i, target=target: integrated(target, stream(0, i, j)).estimate, range(REPEATS)
    )
    # The scatter is taken about the exact value, so that a bias would show too.
    errors = np.array([e.value for e in estimates]) - case.fair_log_likelihood - case.posterior.log_bf10
    stated = np.array([e.standard_error for e in estimates])
    se, scatter = np.sqrt(np.mean(stated**2)), np.sqrt(np.mean(errors**2))
    print(
        f"{case.name:34}{se:10.5f}{scatter:10.5f}{scatter / se:7.2f}{np.abs(errors / stated).max():18.1f}",
        flush=True,
    )
