"""`battery` and `assert_battery`: a kernel or a sampler on every target, under one budget."""

import inspect
import pickle
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from typing import Any

from pyanalysis.backends.pickling import pickled
from pyanalysis.backends.runner import Runner
from pyanalysis.core.errors import InputError
from pyanalysis.core.files import PathLike
from pyanalysis.core.options import Number, chosen_seed, whole
from pyanalysis.core.progress import progress
from pyanalysis.core.results import versions
from pyanalysis.core.seeds import stream
from pyanalysis.core.users_code import check_arguments, load_function, prints_aside, users_code
from pyanalysis.core.verdicts import BUDGET, assert_passed
from pyanalysis.targets.catalogue import target, targets
from pyanalysis.validation.battery.kernels.check import (
    CHAINS,
    STEPS,
    as_deterministic,
    check_kernel,
    ignores_rng,
)
from pyanalysis.validation.battery.kernels.walker import Kernel
from pyanalysis.validation.battery.result import Battery, KernelBattery, SamplerBattery

type Names = str | Iterable[str] | None

FEWEST_CHAINS, MOST_CHAINS, MOST_STEPS = 100, 200_000, 10_000


def battery(
    kernel: Kernel | PathLike | None = None,
    sampler: Callable[..., Any] | PathLike | None = None,
    *,
    only: Names = None,
    skip: Names = None,
    chains: int | None = None,
    steps: int | None = None,
    resolution: Number | None = None,
    seed: int | None = None,
    jobs: int = 1,
) -> Battery[Any]:
    """Try a kernel or a sampler, as a function or `FILE.py:NAME`, on hard targets with known answers.

    A `kernel(target, rng, points)` takes one step from each row of `points`. After `steps` steps from
    each of `chains` exact draws, the ends must still be exact draws.

    A `sampler(target, rng, size)` returns one chain, past its warm-up, as (size, dimension). It is judged
    as in `check`, to this `resolution`.

    `only` and `skip` name targets. With more `jobs` than 1, the function runs in other processes.
    """
    if (kernel is None) == (sampler is None):
        raise InputError("Give either --kernel FILE.py:NAME or --sampler FILE.py:NAME.")
    seed, jobs, names = chosen_seed(seed), whole(jobs, "--jobs"), _chosen(only, skip)
    if kernel is not None:
        if resolution is not None:
            raise InputError(
                "--resolution goes with --sampler. For a finer check of a kernel, raise --chains."
            )
        chains = whole(
            CHAINS if chains is None else chains, "--chains", least=FEWEST_CHAINS, most=MOST_CHAINS
        )
        steps = whole(STEPS if steps is None else steps, "--steps", most=MOST_STEPS)
        function = _loaded(kernel, "kernel", "points")
        with prints_aside():
            is_deterministic = ignores_rng(function, target(names[0]), stream(seed), chains)
        checks = _on_each(partial(check_kernel, function, chains=chains, steps=steps), names, seed, jobs)
        if is_deterministic:
            checks = {name: as_deterministic(check) for name, check in checks.items()}
        return KernelBattery(_name(function, "kernel"), checks, seed, versions())

    from pyanalysis.validation.battery.whole_runs import check_runs, chosen_resolution  # it loads pandas

    if chains is not None or steps is not None:
        raise InputError("--chains and --steps go with --kernel. For a sampler, set --resolution.")
    wanted, function = chosen_resolution(resolution), _loaded(sampler, "sampler", "size")
    checks = _on_each(partial(check_runs, function, resolution=wanted), names, seed, jobs)
    return SamplerBattery(_name(function, "sampler"), checks, seed, versions("arviz"))


def assert_battery(kernel: Any = None, sampler: Any = None, **options: Any) -> Battery[Any]:
    """`battery`, raising an AssertionError that says what is wrong unless the verdict is `pass`."""
    __tracebackhide__ = True
    return assert_passed(battery(kernel, sampler, **options))


def _chosen(only: Names, skip: Names) -> list[str]:
    def named(given: Names) -> set[str]:
        listed = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        return {target(name).name for each in listed for name in str(getattr(each, "name", each)).split(",")}

    kept = (set(targets()) if only is None else named(only)) - (set() if skip is None else named(skip))
    if not kept:
        raise InputError("--only and --skip leave no target to try.")
    return [name for name in targets() if name in kept]


def _loaded(given: Any, role: str, last: str) -> Callable[..., Any]:
    function = load_function(given, role)
    takes = f"A {role} takes a target, a NumPy generator and {'a size' if last == 'size' else 'the points'}"
    check_arguments(function, ("target", "rng", last), takes)
    other = {"points": ("size", "sampler"), "size": ("points", "kernel")}[last]
    if list(inspect.signature(function).parameters)[2:3] == [other[0]]:
        raise InputError(f"This function takes `{other[0]}`, as a {other[1]} does: give it as --{other[1]}.")
    return function


def _name(function: Callable[..., Any], role: str) -> str:
    name = getattr(function, "__name__", "<lambda>")
    return f"your {role}" if name in ("<lambda>", role) else name


def _on_each(check: Callable[..., Any], names: list[str], seed: int, jobs: int) -> dict[str, Any]:
    work = partial(_on_target, check, seed, BUDGET / len(names))
    with (
        prints_aside(),  # what the function prints stays out of the result
        progress("Trying the targets", len(names)) as advance,
        closing(Runner(jobs)) as runner,
    ):
        if jobs > 1:
            with users_code("Sending the function to other processes, for --jobs,"):
                packed = pickled(work)

        def one(name: str) -> Any:
            result = work(name) if jobs == 1 else runner.call(f"The run on {name}", _unpacked, packed, name)
            advance(1)
            return result

        return dict(zip(names, map(one, names) if jobs == 1 else runner.map(one, names), strict=True))


def _on_target(check: Callable[..., Any], seed: int, budget: float, name: str) -> Any:
    return check(target(name), stream(seed, list(targets()).index(name)), budget)


def _unpacked(work: bytes, name: str) -> Any:
    return pickle.loads(work)(name)
