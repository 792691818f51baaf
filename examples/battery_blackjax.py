"""BlackJAX: the kernels `nuts`, `hmc` and `mala`, and `sampler`, which is NUTS with window adaptation."""

from functools import partial

import blackjax
import jax

jax.config.update("jax_enable_x64", True)


def as_kernel(make):
    @partial(jax.jit, static_argnums=0)  # compiled once for each target
    def step(target, key, points):
        algorithm = make(target)
        states = jax.vmap(algorithm.init)(points)
        return jax.vmap(algorithm.step)(jax.random.split(key, len(points)), states)[0].position

    return lambda target, rng, points: step(target, jax.random.key(rng.integers(2**32)), points)


nuts = as_kernel(lambda it: blackjax.nuts(it.log_density, 0.4, it.scale**2, max_num_doublings=4))
hmc = as_kernel(lambda it: blackjax.hmc(it.log_density, 0.3, it.scale**2, 8))
mala = as_kernel(lambda it: blackjax.mala(it.log_density, 0.1 * it.scale.min() ** 2))


@partial(jax.jit, static_argnums=(0, 3))
def run(target, key, start, size):
    first, second = jax.random.split(key)
    (state, tuned), warmup = blackjax.window_adaptation(blackjax.nuts, target.log_density).run(first, start)
    step = blackjax.nuts(target.log_density, **tuned).step

    def one(state, key):
        state, info = step(key, state)
        return state, (state.position, info.is_divergent, info.num_integration_steps)

    draws, diverging, leaps = jax.lax.scan(one, state, jax.random.split(second, size))[1]
    return draws, diverging, leaps.sum() + warmup.info.num_integration_steps.sum()


def sampler(target, rng, size):
    key, start = jax.random.key(rng.integers(2**32)), rng.uniform(-2, 2, target.dimension)
    draws, diverging, gradients = run(target, key, start, size)
    target.count_gradients(gradients)
    return {"x": draws, "diverging": diverging}
