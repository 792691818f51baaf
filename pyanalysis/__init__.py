"""Check Stan samplers and models against exact answers, and judge whether dice and rates are fair.

Names load on first use, so importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pyanalysis.audit.faults import faults as faults
    from pyanalysis.checks.bridge_sampling import bridge_sampling as bridge_sampling
    from pyanalysis.checks.calibration.sbc import assert_calibrated as assert_calibrated
    from pyanalysis.checks.calibration.sbc import sbc as sbc
    from pyanalysis.checks.check import assert_posterior as assert_posterior
    from pyanalysis.checks.check import check as check
    from pyanalysis.checks.compare import compare as compare
    from pyanalysis.checks.exact import exact as exact
    from pyanalysis.checks.fit import fit as fit
    from pyanalysis.core.errors import InputError as InputError
    from pyanalysis.core.errors import RunError as RunError
    from pyanalysis.engine.doctor import doctor as doctor
    from pyanalysis.fairness.dice import dice as dice
    from pyanalysis.fairness.plan import plan as plan
    from pyanalysis.fairness.rate import rate as rate
    from pyanalysis.studies.study import study as study

_HOMES = {
    "InputError": "core.errors",
    "RunError": "core.errors",
    "assert_calibrated": "checks.calibration.sbc",
    "assert_posterior": "checks.check",
    "bridge_sampling": "checks.bridge_sampling",
    "check": "checks.check",
    "compare": "checks.compare",
    "exact": "checks.exact",
    "faults": "audit.faults",
    "fit": "checks.fit",
    "sbc": "checks.calibration.sbc",
    "doctor": "engine.doctor",
    "dice": "fairness.dice",
    "plan": "fairness.plan",
    "rate": "fairness.rate",
    "study": "studies.study",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'pyanalysis' has no attribute {name!r}")
    return getattr(import_module(f"pyanalysis.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
