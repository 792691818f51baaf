"""Check Stan samplers and models against exact answers, and judge whether dice and rates are fair.

Names load on first use, so importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pyanalysis.backends.stan.doctor import doctor as doctor
    from pyanalysis.core.errors import InputError as InputError
    from pyanalysis.core.errors import Question as Question
    from pyanalysis.core.errors import RunError as RunError
    from pyanalysis.fairness.assertion import assert_fair as assert_fair
    from pyanalysis.fairness.comparisons.versus import versus as versus
    from pyanalysis.fairness.dice.dice import dice as dice
    from pyanalysis.fairness.payouts.payout import payout as payout
    from pyanalysis.fairness.plans.plan import plan as plan
    from pyanalysis.fairness.rates.rate import rate as rate
    from pyanalysis.planted_faults.faults import faults as faults
    from pyanalysis.studies.study import study as study
    from pyanalysis.targets.catalogue import target as target
    from pyanalysis.validation.battery.battery import assert_battery as assert_battery
    from pyanalysis.validation.battery.battery import battery as battery
    from pyanalysis.validation.calibration.sbc import assert_calibrated as assert_calibrated
    from pyanalysis.validation.calibration.sbc import sbc as sbc
    from pyanalysis.validation.evidence.bridge_sampling import bridge_sampling as bridge_sampling
    from pyanalysis.validation.evidence.evidence import evidence as evidence
    from pyanalysis.validation.exact.exact import exact as exact
    from pyanalysis.validation.fit.fit import fit as fit
    from pyanalysis.validation.posterior.check import assert_posterior as assert_posterior
    from pyanalysis.validation.posterior.check import check as check
    from pyanalysis.validation.posterior.compare import compare as compare
    from pyanalysis.validation.review.review import assert_reviewed as assert_reviewed
    from pyanalysis.validation.review.review import review as review
    from pyanalysis.validation.same.same import assert_same as assert_same
    from pyanalysis.validation.same.same import same as same

_HOMES = {
    "InputError": "core.errors",
    "Question": "core.errors",
    "RunError": "core.errors",
    "assert_calibrated": "validation.calibration.sbc",
    "assert_posterior": "validation.posterior.check",
    "assert_battery": "validation.battery.battery",
    "battery": "validation.battery.battery",
    "target": "targets.catalogue",
    "bridge_sampling": "validation.evidence.bridge_sampling",
    "check": "validation.posterior.check",
    "compare": "validation.posterior.compare",
    "exact": "validation.exact.exact",
    "faults": "planted_faults.faults",
    "fit": "validation.fit.fit",
    "assert_reviewed": "validation.review.review",
    "review": "validation.review.review",
    "assert_same": "validation.same.same",
    "same": "validation.same.same",
    "evidence": "validation.evidence.evidence",
    "sbc": "validation.calibration.sbc",
    "doctor": "backends.stan.doctor",
    "dice": "fairness.dice.dice",
    "assert_fair": "fairness.assertion",
    "versus": "fairness.comparisons.versus",
    "payout": "fairness.payouts.payout",
    "plan": "fairness.plans.plan",
    "rate": "fairness.rates.rate",
    "study": "studies.study",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'pyanalysis' has no attribute {name!r}")
    return getattr(import_module(f"pyanalysis.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
