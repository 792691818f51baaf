"""A NumPyro model function, whose whole NUTS run is compiled once with its observed values left open."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Self

import jax
import jax.numpy as jnp
import numpy as np
from numpyro import handlers
from numpyro.distributions import ImproperUniform, Unit
from numpyro.infer import NUTS, init_to_sample
from numpyro.primitives import Messenger

from pyanalysis.backends.protocol import Backend, DataRefused, Declared, FitFailed, Profile, Simulator, Values
from pyanalysis.backends.settings import Settings
from pyanalysis.core.errors import InputError
from pyanalysis.core.results import versions
from pyanalysis.core.seeds import integer_seed
from pyanalysis.core.users_code import users_code
from pyanalysis.draws import Draws
from pyanalysis.draws.chains import DIVERGENT

LOG_LIKELIHOOD = "log_lik__"
LEAST_ROOM = 1024
"""A run holds this many draws, or a greater power of 4. Each size is another compile."""

type Sites = dict[str, dict[str, Any]]


@dataclass(frozen=True, eq=False)
class NumPyroBackend(Backend):
    function: Callable[..., Any]
    keywords: Values
    settings: Settings
    observed: dict[str, np.ndarray]
    declared: Declared
    x64: bool = field(default_factory=lambda: jax.config.read("jax_enable_x64"))
    """JAX's precision is a setting of the process, so it must travel with the model."""

    @classmethod
    def of(cls, function: Callable[..., Any], keywords: Values, settings: Settings) -> Self:
        with users_code("The NumPyro model"):
            sites = _traced(function, keywords)
        observed, latent = _samples(sites, observed=True), _samples(sites, observed=False)
        if not latent:
            raise InputError(
                "The NumPyro model has no unobserved sample site, so there is nothing to sample."
            )
        if discrete := [name for name, site in latent.items() if site["fn"].support.is_discrete]:
            raise InputError(
                f"NUTS cannot sample the NumPyro model's {discrete[0]}, which is discrete. If it is an "
                "outcome, give it a value in `data`. Otherwise, wrap your sampler as a fitter."
            )
        outcomes = {
            name: np.asarray(site["value"]) for name, site in observed.items() if not _is_a(site, Unit)
        }
        derived = {
            name: np.ndim(it["value"]) > 0 for name, it in sites.items() if it["type"] == "deterministic"
        }
        declared = Declared(tuple(outcomes), tuple(latent), derived, LOG_LIKELIHOOD if observed else None)
        return cls(function, keywords, settings, outcomes, declared)

    @property
    def name(self) -> str:
        return getattr(self.function, "__name__", "the NumPyro model")

    def profile(self) -> Profile:
        identity = {"numpyro model": self.name, "x64": self.x64} | self.settings.identity
        return Profile(identity, versions("numpyro", "jax"), self.declared)

    def simulator(self) -> Simulator:
        if not self.observed:
            raise InputError("The NumPyro model observes nothing. In `data`, give its outcome any values.")

        @jax.jit
        def draw(seed: int) -> dict[str, jax.Array]:
            sites = handlers.trace(handlers.seed(_DrawOutcomes(self.function), seed)).get_trace(
                **self.keywords
            )
            return {name: sites[name]["value"] for name in (*self._truths, *self.observed)}

        def simulate(rng: np.random.Generator) -> tuple[Values, Values]:
            values = jax.device_get(draw(int(rng.integers(2**31))))
            return {name: values[name] for name in self._truths}, {
                name: values[name] for name in self.observed
            }

        return simulate

    def prepare(self) -> None:
        with users_code("Compiling the NumPyro model"):
            _ = self._run

    def fit(self, data: Values, seed: np.random.SeedSequence, size: int, thin: int = 1) -> Draws:
        given, room = self._checked(data), LEAST_ROOM
        while room < size:
            room *= 4
        with users_code("NumPyro", raises=FitFailed), jax.enable_x64(self.x64):
            arrays, energy = jax.device_get(self._run(given, integer_seed(seed), size, thin, room=room))
        if not np.isfinite(energy):
            raise FitFailed("NumPyro found no point to start from.")
        return Draws.from_chain({name: array[:size] for name, array in arrays.items()})

    def values_at(self, data: Values, seed: np.random.SeedSequence, parameters: Values) -> Draws:
        given, point = self._checked(data), {name: parameters[name] for name in self.declared.parameters}
        with users_code("NumPyro", raises=FitFailed), jax.enable_x64(self.x64):
            values = jax.device_get(self._compiled_values(given, point))
        return Draws.from_chain({name: value[None] for name, value in values.items()})

    @property
    def _truths(self) -> tuple[str, ...]:
        return (*self.declared.parameters, *self.declared.derived)

    def _checked(self, data: Values) -> dict[str, np.ndarray]:
        """In the model's own shapes and types, or each fit could be another compile."""
        arrays = {name: np.asarray(value) for name, value in self.keywords.items() if hasattr(value, "shape")}
        usual, given = arrays | self.observed, dict(self.observed)
        for name, value in data.items():
            if name not in usual:
                raise InputError(f"The NumPyro model's data are {', '.join(usual)}, and not {name}.")
            if np.shape(value) != (shape := usual[name].shape):
                raise DataRefused(f"The NumPyro model's {name} has the shape {shape}, not {np.shape(value)}.")
            given[name] = np.asarray(value)
        return given

    def _model(self, data: Values) -> Callable[[], Any]:
        outcomes = {name: data[name] for name in self.observed}
        keywords = {**self.keywords, **{name: data[name] for name in data if name not in outcomes}}
        return handlers.substitute(partial(self.function, **keywords), outcomes)

    def _values(self, data: Values, point: Values) -> dict[str, jax.Array]:
        point = {name: point[name] for name in self.declared.parameters}
        sites = handlers.trace(handlers.substitute(handlers.seed(self._model(data), 0), point)).get_trace()
        terms = [site["fn"].log_prob(site["value"]).sum() for site in _samples(sites, observed=True).values()]
        values = {name: sites[name]["value"] for name in self._truths} | {LOG_LIKELIHOOD: sum(terms, 0.0)}
        return {name: jnp.asarray(value) for name, value in values.items()}

    @cached_property
    def _compiled_values(self) -> Callable[..., Any]:
        return jax.jit(self._values)

    @cached_property
    def _run(self) -> Callable[..., Any]:
        run = jax.jit(self._nuts, static_argnames="room")
        with jax.enable_x64(self.x64):
            run(self.observed, 0, 0, 0, room=LEAST_ROOM)  # compiles, and takes no step
        return run

    def _nuts(self, data: Values, seed: int, size: int, thin: int, room: int) -> tuple[Any, jax.Array]:
        """NumPyro's `MCMC` compiles part of every run afresh, so this drives its kernel."""
        warmup, kernel = (
            self.settings.warmup,
            NUTS(self._model(data), target_accept_prob=self.settings.adapt_delta),
        )
        state = kernel.init(jax.random.PRNGKey(seed), warmup, model_args=(), model_kwargs={})

        def step(i: int, carried: Any) -> Any:
            state = kernel.sample(carried[0], (), {})
            row = jnp.maximum(i - warmup, 0) // thin
            return state, jax.tree.map(
                lambda rows, new: rows.at[row].set(new), carried[1], (state.z, state.diverging)
            )

        empty = jax.tree.map(lambda x: jnp.broadcast_to(x, (room, *jnp.shape(x))), (state.z, state.diverging))
        state, (points, diverged) = jax.lax.fori_loop(
            0, (size > 0) * (warmup + size * thin), step, (state, empty)
        )
        constrained = kernel.postprocess_fn((), {})
        values = jax.lax.map(lambda point: self._values(data, constrained(point)), points)
        return values | {DIVERGENT: diverged}, state.potential_energy


def with_outcomes(function: Callable[..., Any], keywords: Values) -> Values:
    """Fill in each keyword left at None that turns out to be what a site observes, as in `obs=y`."""
    with users_code("The NumPyro model"):
        arguments = inspect.signature(function).bind(**keywords)
        arguments.apply_defaults()
        latent = _samples(_traced(function, keywords), observed=False)
    for keyword in [name for name, value in arguments.arguments.items() if value is None]:
        for name, site in reversed(latent.items()):
            tried = {**keywords, keyword: site["value"]}
            with suppress(Exception):  # a wrong guess can break the model in any way
                if _traced(function, tried)[name]["value"] is site["value"]:
                    keywords = tried
                    break
    return keywords


class _DrawOutcomes(Messenger):
    """Unlike NumPyro's `uncondition`, this keeps the shape of an outcome that has no plate."""

    def process_message(self, msg: dict[str, Any]) -> None:
        if msg["type"] == "sample" and _is_a(msg, ImproperUniform):
            raise ValueError(f"the prior of {msg['name']} is improper, so nothing can be drawn from it")
        if msg["type"] == "sample" and msg["is_observed"]:
            if _is_a(msg, Unit) or msg.get("_control_flow_done"):
                raise ValueError(
                    f"{msg['name']} is a factor or inside a scan, so the model needs a simulator"
                )
            distribution = msg["fn"]
            batch = jnp.shape(msg["value"])[: jnp.ndim(msg["value"]) - distribution.event_dim]
            msg["fn"] = distribution.expand(jnp.broadcast_shapes(batch, distribution.batch_shape))
            msg["value"], msg["is_observed"] = None, False


def _traced(function: Callable[..., Any], keywords: Values) -> Sites:
    """Once, at a point that even an improper prior can give."""
    model = handlers.substitute(handlers.seed(function, 0), substitute_fn=init_to_sample)
    return handlers.trace(model).get_trace(**keywords)


def _samples(sites: Sites, *, observed: bool) -> Sites:
    return {
        name: it for name, it in sites.items() if it["type"] == "sample" and it["is_observed"] == observed
    }


def _is_a(site: dict[str, Any], kind: type) -> bool:
    return isinstance(getattr(site["fn"], "base_dist", site["fn"]), kind)
