"""`faults`: plant each fault many times, and count the catches."""

from functools import partial

from pyanalysis.backends.runner import Runner
from pyanalysis.core.errors import InputError
from pyanalysis.core.options import chosen_seed, whole
from pyanalysis.core.progress import progress
from pyanalysis.core.seeds import stream
from pyanalysis.planted_faults.bench import Bench
from pyanalysis.planted_faults.catalogue import CONTROLS, FAULTS, NARROWINGS, SUBTLEST
from pyanalysis.planted_faults.result import Audit, Row
from pyanalysis.planted_faults.trials import Fault, Outcome
from pyanalysis.validation.stan_targets import stan_versions

COST_OF_SUBTLEST = 150  # in ordinary trials, for the progress bar


def faults(
    *,
    runs: int = 20,
    long: bool = False,
    only: str | None = None,
    seed: int | None = None,
    jobs: int | None = None,
) -> Audit:
    """Plant each fault `runs` times, and count what each rule catches.

    The subtlest fault takes millions of draws, so it runs once unless `long`. `only` keeps the faults
    whose name or kind holds that text.
    """
    seed, runner, runs = chosen_seed(seed), Runner(jobs), whole(runs, "--runs", most=10_000)
    chosen = [fault for fault in FAULTS if (only or "").lower() in f"{fault.kind} {fault.name}".lower()]
    if not chosen:
        raise InputError(f"No fault matches {only!r}. They are: {'; '.join(fault.name for fault in FAULTS)}.")
    narrowings = {} if only else NARROWINGS
    bench = Bench(runner)
    outcomes: dict[Fault, list[Outcome]] = {fault: [] for fault in (*chosen, *CONTROLS, *narrowings.values())}
    rounds = [[f for f in outcomes if f is not SUBTLEST or long or run == 0] for run in range(runs)]
    cost = {fault: COST_OF_SUBTLEST if fault is SUBTLEST else 1 for fault in outcomes}

    with progress("Planting faults", sum(cost[fault] for each in rounds for fault in each)) as advance:

        def trial(fault: Fault, run: int) -> Outcome:
            outcome = fault.trial(bench, stream(seed, run))
            advance(cost[fault])
            return outcome

        for run, planted in enumerate(rounds):
            for fault, outcome in zip(planted, runner.map(partial(trial, run=run), planted), strict=True):
                outcomes[fault].append(outcome)
            bench.forget()

    rows = {fault: Row.of(fault.name, fault.kind, seen) for fault, seen in outcomes.items()}
    correct = Row.of(
        "nothing wrong", "none", [outcome for control in CONTROLS for outcome in outcomes[control]]
    )
    curve = {size: rows[fault] for size, fault in narrowings.items()}
    return Audit(
        tuple(rows[fault] for fault in chosen),
        correct,
        curve,
        seed,
        stan_versions(bench.subjects["die"].target),
    )
