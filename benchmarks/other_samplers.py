"""Real fits by PyMC, nutpie and NumPyro, saved as their users save them, under a right and a wrong prior.

They are not dependencies. Run this with a Python that has them, and name the command to judge with:

    python benchmarks/other_samplers.py .venv/bin/pyanalysis
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import arviz
import jax
import numpy as np
import numpyro
import nutpie
import pymc

COUNTS = np.array([3, 0, 0, 1, 0, 9])


def pymc_model(prior):
    with pymc.Model() as model:
        pymc.Multinomial("y", n=COUNTS.sum(), p=pymc.Dirichlet("p", np.full(6, prior)), observed=COUNTS)
    return model


def by_pymc(prior):
    return pymc.sample(
        model=pymc_model(prior), chains=4, random_seed=1, nuts_sampler="pymc", progressbar=False
    )


def by_nutpie(prior):
    return nutpie.sample(nutpie.compile_pymc_model(pymc_model(prior)), chains=4, seed=1, progress_bar=False)


def by_numpyro(prior):
    def model():
        p = numpyro.sample("p", numpyro.distributions.Dirichlet(np.full(6, prior)))
        numpyro.sample("y", numpyro.distributions.Multinomial(int(COUNTS.sum()), p), obs=COUNTS)

    sizes = {"num_warmup": 1000, "num_samples": 1000, "num_chains": 4}
    mcmc = numpyro.infer.MCMC(
        numpyro.infer.NUTS(model), **sizes, chain_method="vectorized", progress_bar=False
    )
    mcmc.run(jax.random.PRNGKey(1))
    return arviz.from_numpyro(mcmc)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for sample in (by_pymc, by_nutpie, by_numpyro):
            for prior in (1.0, 1.5):
                file = Path(folder, f"{sample.__name__}-{prior}.nc")
                sample(prior).to_netcdf(file)
                words = [
                    "compare",
                    "dirichlet",
                    ",".join(map(str, COUNTS)),
                    "--draws",
                    file,
                    "--rename",
                    "p=theta",
                ]
                judged = subprocess.run([sys.argv[1], *words, "--seed", "1"], capture_output=True, text=True)
                print(
                    f"{sample.__name__}, prior {prior}:",
                    (judged.stdout + judged.stderr).split("\n")[0],
                    flush=True,
                )
