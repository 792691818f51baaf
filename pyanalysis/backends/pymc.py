"""A PyMC model, compiled once with its observed values left open.

It samples as `pymc.sample` would: by nutpie where it can, and otherwise by PyMC's own step methods.
"""

import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from typing import Any

import cloudpickle
import numpy as np
import pymc as pm
import pytensor
import pytensor.tensor as pt
from pymc.initial_point import make_initial_point_fn
from pymc.logprob.utils import replace_rvs_by_values
from pymc.pytensorf import collect_default_updates, extract_obs_data, reseed_rngs
from pymc.sampling.mcmc import assign_step_methods, instantiate_steppers

from pyanalysis.backends.protocol import Backend, DataRefused, Declared, FitFailed, Profile, Simulator, Values
from pyanalysis.backends.settings import Settings
from pyanalysis.core.errors import InputError
from pyanalysis.core.results import versions
from pyanalysis.core.seeds import integer_seed
from pyanalysis.core.users_code import users_code
from pyanalysis.draws import Draws
from pyanalysis.draws.chains import DIVERGENT

LOG_LIKELIHOOD = "log_lik__"
MOST_REDRAWS = 10_000
_UNCOMPILED = "FAST_COMPILE"  # for functions that run once a fit

type Chain = Callable[[Values, int, int], dict[str, Any]]
"""From data, a seed and a number of draws, to arrays of (draw, ...) by name."""


@dataclass(frozen=True, eq=False)
class PyMCBackend(Backend):
    model: pm.Model
    settings: Settings

    @property
    def name(self) -> str:
        return self.model.name or "the PyMC model"

    def profile(self) -> Profile:
        model = self.model
        if not model.free_RVs:
            raise InputError("The PyMC model has no free variables, so there is nothing to sample.")
        declared = Declared(
            tuple(rv.name for rv in model.observed_RVs),
            tuple(rv.name for rv in model.free_RVs),
            {variable.name: variable.ndim > 0 for variable in model.deterministics},
            LOG_LIKELIHOOD if model.observed_RVs or model.potentials else None,
        )
        sampler = "nutpie" if self._uses_nutpie else "pymc"
        return Profile(
            {"pymc sampler": sampler} | self.settings.identity, versions("pymc", sampler), declared
        )

    def simulator(self) -> Simulator:
        model = _copied(self.model)
        if model.potentials or not model.observed_RVs:
            why = "a Potential" if model.potentials else "no observed variable"
            raise InputError(f"The PyMC model has {why}, so it cannot draw its own data. Give a simulator.")
        truths, outcomes = [*model.free_RVs, *model.deterministics], model.observed_RVs
        # A transform such as `ordered` cuts the prior down, and gives NaN for a draw that it rules out.
        transformed = [
            transform.forward(rv, *rv.owner.inputs)
            for rv in model.free_RVs
            if (transform := model.rvs_to_transforms[rv])
        ]
        outputs = [
            *truths,
            *outcomes,
            pt.any([np.array(False), *(pt.isnan(t).any() for t in transformed)]),
        ]
        with users_code("Compiling the PyMC model"):
            draw = pytensor.function([], outputs)  # uncompiled, NumPy would refuse a count held as a float
        generators = list(collect_default_updates(outputs))

        def simulate(rng: np.random.Generator) -> tuple[Values, Values]:
            for _ in range(MOST_REDRAWS):
                reseed_rngs(generators, int(rng.integers(2**62)))
                with np.errstate(all="ignore"):
                    *values, ruled_out = draw()
                if not ruled_out:
                    return _named(truths, values[: len(truths)]), _named(outcomes, values[len(truths) :])
            raise ValueError("its transforms rule out nearly all of its prior, so it needs a simulator")

        return simulate

    def prepare(self) -> None:
        with users_code("Compiling the PyMC model"):
            _ = self._chain, self._evaluate

    def fit(self, data: Values, seed: np.random.SeedSequence, size: int, thin: int = 1) -> Draws:
        self._swap_in(data)
        with users_code("PyMC", raises=FitFailed), np.errstate(all="ignore"), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # warm-up overflows as a matter of course
            arrays = self._chain(data, integer_seed(seed), size * thin)
        return Draws.from_chain({name: np.asarray(array)[::thin] for name, array in arrays.items()})

    def values_at(self, data: Values, seed: np.random.SeedSequence, parameters: Values) -> Draws:
        self._swap_in(data)
        with users_code("PyMC", raises=FitFailed), np.errstate(all="ignore"):
            values = self._evaluate(
                *(np.asarray(parameters[rv.name], rv.dtype) for rv in self._open.free_RVs)
            )
        return Draws.from_chain(_named(self._open.deterministics, [np.asarray(it)[None] for it in values]))

    @property
    def _uses_nutpie(self) -> bool:
        return bool(find_spec("nutpie")) and not self.model.discrete_value_vars

    @cached_property
    def _open(self) -> pm.Model:
        """A copy whose observed values can be swapped, and which records its log likelihood."""
        model = _copied(self.model)
        for rv in model.observed_RVs:
            observed = np.asarray(extract_obs_data(model.rvs_to_values[rv]), rv.dtype)
            shared = pytensor.shared(observed, f"{rv.name} observed", shape=observed.shape)
            model.rvs_to_values[rv], model.values_to_rvs[shared] = shared, rv
        terms = [pm.logp(rv, model.rvs_to_values[rv], warn_rvs=False) for rv in model.observed_RVs]
        total = pt.as_tensor(sum((term.sum() for term in (*terms, *model.potentials)), 0.0)).copy()
        total.name = LOG_LIKELIHOOD
        model.deterministics.append(total)
        model.add_named_variable(total)
        return model

    @cached_property
    def _swappable(self) -> dict[str, Any]:
        model = self._open
        shared = {variable.name: variable for variable in model.data_vars if hasattr(variable, "set_value")}
        return shared | {rv.name: model.rvs_to_values[rv] for rv in model.observed_RVs}

    def _swap_in(self, data: Values) -> None:
        for name, value in data.items():
            if (shared := self._swappable.get(name)) is None:
                raise InputError(f"The PyMC model's data are {', '.join(self._swappable)}, and not {name}.")
            if np.shape(value) != (shape := shared.get_value(borrow=True).shape):
                raise DataRefused(f"The PyMC model's {name} has the shape {shape}, not {np.shape(value)}.")
            shared.set_value(np.asarray(value, shared.dtype))

    @cached_property
    def _evaluate(self) -> Callable[..., list[np.ndarray]]:
        model = self._open
        inputs = {rv: rv.type() for rv in model.free_RVs}
        outputs = replace_rvs_by_values(model.deterministics, rvs_to_values={**model.rvs_to_values, **inputs})
        return pm.compile([*inputs.values()], outputs, mode=_UNCOMPILED, on_unused_input="ignore")

    @cached_property
    def _chain(self) -> Chain:
        return self._by_nutpie() if self._uses_nutpie else self._by_steps()

    def _by_nutpie(self) -> Chain:
        import nutpie

        model, settings = self._open, self.settings
        compiled = nutpie.compile_pymc_model(model)
        names = [variable.name for variable in (*model.free_RVs, *model.deterministics)]

        def chain(data: Values, seed: int, draws: int) -> dict[str, Any]:
            given = compiled
            for name, value in data.items():
                with suppress(KeyError):  # nothing that was compiled uses it
                    given = given.with_data(**{self._swappable[name].name: value})
            options = {"tune": settings.warmup, "target_accept": settings.adapt_delta, "progress_bar": False}
            tree = nutpie.sample(
                given, draws=draws, chains=1, cores=1, seed=seed, save_warmup=False, **options
            )
            arrays = {name: tree.posterior[name].values[0] for name in names}
            return arrays | {DIVERGENT: tree.sample_stats["diverging"].values[0]}

        return chain

    def _by_steps(self) -> Chain:
        model, settings = self._open, self.settings
        given, chosen = assign_step_methods(model)
        options = {"nuts": {"target_accept": settings.adapt_delta}} if pm.NUTS in chosen else {}
        step = instantiate_steppers(model, given, chosen, step_kwargs=options)
        step = pm.CompoundStep(step) if isinstance(step, list) else step
        untuned = step.sampling_state
        continuous = {rv for rv in model.free_RVs if rv.dtype.startswith("float")}
        start = make_initial_point_fn(model=model, jitter_rvs=continuous, return_transformed=True)
        kept = [*model.free_RVs, *model.deterministics]
        record = model.compile_fn(
            model.replace_rvs_by_values(kept), inputs=model.value_vars, on_unused_input="ignore"
        )

        def chain(data: Values, seed: int, draws: int) -> dict[str, Any]:
            step.sampling_state = untuned
            step.setup_chain(np.random.default_rng(seed), settings.warmup, draws)
            point, rows, diverged = start(seed), [], []
            for _ in range(settings.warmup):
                point = step.step(point)[0]
            step.stop_tuning()
            for _ in range(draws):
                point, stats = step.step(point)
                rows.append(record(point))
                diverged.append(any(part.get("diverging") for part in stats))
            return _named(kept, list(zip(*rows, strict=True))) | {DIVERGENT: diverged}

        return chain


def _copied(model: pm.Model) -> pm.Model:
    """PyMC's own `copy` refuses a model that sets an initial value."""
    with users_code("Copying the PyMC model"):
        return cloudpickle.loads(cloudpickle.dumps(model))


def _named(variables: list[Any], values: list[Any]) -> dict[str, Any]:
    return {variable.name: value for variable, value in zip(variables, values, strict=True)}
