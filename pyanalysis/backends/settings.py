"""How a model is sampled, checked once for every command and back end."""

from dataclasses import dataclass

from pyanalysis.core.errors import InputError
from pyanalysis.core.options import positive, proportion, whole

ALGORITHMS = ("nuts", "pathfinder", "laplace", "advi")
USUAL_ITERATIONS = 2000
LEAST_ADAPT_DELTA = 0.1  # CmdStan refuses less


@dataclass(frozen=True)
class Settings:
    warmup: int = 1000
    adapt_delta: float = 0.9
    """At Stan's 0.8, about 2 draws in 10,000 diverge on the suite's hard cases."""
    timeout: float = 300
    """Seconds for a chain of up to 2,000 iterations. A longer chain gets more in proportion."""
    algorithm: str = "nuts"

    def __post_init__(self) -> None:
        whole(self.warmup, "--warmup", most=10**7)
        if proportion(self.adapt_delta, "--adapt-delta") < LEAST_ADAPT_DELTA:
            raise InputError(f"--adapt-delta must be at least {LEAST_ADAPT_DELTA}, not {self.adapt_delta}.")
        positive(self.timeout, "--timeout")
        if self.algorithm not in ALGORITHMS:
            raise InputError(f"--algorithm is one of {', '.join(ALGORITHMS)}, not {self.algorithm!r}.")

    @property
    def is_approximate(self) -> bool:
        return self.algorithm != "nuts"

    @property
    def identity(self) -> dict[str, object]:
        """Those that change the draws."""
        if self.is_approximate:
            return {"algorithm": self.algorithm}
        return {"warmup": self.warmup, "adapt_delta": self.adapt_delta}

    def named(self, model: str) -> str:
        return f"{model} by {self.algorithm}" if self.is_approximate else model

    def seconds_for(self, iterations: int) -> float:
        return self.timeout * max(1, iterations / USUAL_ITERATIONS)
