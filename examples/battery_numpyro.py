"""NumPyro's NUTS, as a `kernel` with a fixed step and as a `sampler` that adapts."""

from functools import partial

import jax
from numpyro.infer import NUTS

jax.config.update("jax_enable_x64", True)
WARMUP = 1000


@partial(jax.jit, static_argnums=0)  # compiled once for each target
def step(target, key, points):
    def one(key, point):
        fixed = {"step_size": 0.4, "inverse_mass_matrix": target.scale**2, "adapt_step_size": False}
        nuts = NUTS(potential_fn=lambda x: -target.log_density(x), max_tree_depth=4, **fixed)
        return nuts.sample(nuts.init(key, 0, point), (), {}).z

    return jax.vmap(one)(jax.random.split(key, len(points)), points)


def kernel(target, rng, points):
    return step(target, jax.random.key(rng.integers(2**32)), points)


@partial(jax.jit, static_argnums=(0, 3))
def run(target, key, start, size):
    nuts = NUTS(potential_fn=lambda x: -target.log_density(x))

    def one(state, _):
        state = nuts.sample(state, (), {})
        return state, (state.z, state.diverging, state.num_steps)

    return jax.lax.scan(one, nuts.init(key, WARMUP, start), length=WARMUP + size)[1]


def sampler(target, rng, size):
    key, start = jax.random.key(rng.integers(2**32)), rng.uniform(-2, 2, target.dimension)
    draws, diverging, leaps = run(target, key, start, size)
    target.count_gradients(leaps.sum())
    return {"x": draws[WARMUP:], "diverging": diverging[WARMUP:]}
