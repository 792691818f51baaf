"""What a plan is for: the rule that will judge, the shares that are true, and the verdict hoped for."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.core.options import Number, Numbers, number, positives, whole
from pyanalysis.core.words import percent
from pyanalysis.counts import Face, FairShares, die_shares
from pyanalysis.counts.limits import MOST_FACES
from pyanalysis.fairness import options, wording
from pyanalysis.fairness.payouts.rule import PayoutRule
from pyanalysis.fairness.rule import Claim, Rule
from pyanalysis.reference.numerics import Floats

WAYS = {
    "looking": "Look as you go, and stop at the verdict",
    "one_look": "Look only at the end, free to go on",
    "planned": "Fix the number beforehand (--planned)",
}


@dataclass(frozen=True, eq=False)
class Scenario:
    rule: Rule | PayoutRule
    fair: Floats
    truth: Floats
    claim: Claim
    aim: str
    """In words: "of showing that a fair d6 is fair to within 10%"."""

    @property
    def command(self) -> str:
        return "payout" if isinstance(self.rule, PayoutRule) else "rate" if self.rule.is_rate else "dice"

    @property
    def unit(self) -> str:
        return {"payout": "spins", "rate": "trials", "dice": "rolls"}[self.command]


def scenario(
    sides: int | None,
    fair: Numbers | FairShares | None,
    bias: Number | None,
    actual: Numbers | None,
    tolerance: Number | None,
    planned: bool,
    face: Face | None,
    direction: str | None,
    picked_from: int | None,
    risk: Number,
) -> Scenario:
    """From `plan`'s options."""
    is_rate = options.is_a_rate(fair)
    if is_rate and (sides is not None or face is not None):
        raise InputError(f"--fair {fair} is a rate, and --sides and --face are for dice.")

    shares, faces, name = _rate(str(fair)) if is_rate else _die(sides, fair)
    are_kinds = isinstance(faces, range) and np.ptp(shares) > 0  # bare ratios, as for kinds of pea
    rule = Rule(
        shares,
        options.chosen_tolerance(options.DICE_TOLERANCE if tolerance is None and not is_rate else tolerance),
        planned,
        is_rate,
        options.chosen_direction(direction),
        suspect=options.position_of(face, faces),
        picked_from=options.chosen_picked_from(picked_from),
        values=None if are_kinds else options.face_values(faces),
        risk=options.chosen_risk(risk),
    )
    options.check_direction(rule)
    if bias is None and actual is None:
        if rule.tolerance is None:
            raise InputError(
                "Say what to plan for: --bias -20% or --actual RATE to expose that, or --tolerance 10% to "
                "show it fair."
            )
        return Scenario(
            rule, shares, shares, "fair", f"of showing that a fair {name} is {wording.within(rule)}"
        )

    loaded = 0 if is_rate else shares.size - 1 if rule.suspect is None else rule.suspect
    truth = (
        _actual(actual, rule) if actual is not None else _loaded(shares, loaded, number(bias or 0, "--bias"))
    )
    if np.allclose(truth, shares, rtol=1e-12, atol=0):
        raise InputError(
            "That is no bias at all. Leave out --bias and --actual to plan for a verdict of fair."
        )
    is_high = truth[0] > shares[0] if rule.values is None else (truth - shares) @ rule.values > 0
    if rule.direction and is_high != (rule.direction == "high"):
        raise InputError(f"--direction {direction} never accuses what is off the other way.")
    if is_rate:
        return Scenario(
            rule, shares, truth, "biased", f"of exposing a {name} that is really {percent(truth[0], 6)}"
        )
    if actual is not None:
        return Scenario(
            rule, shares, truth, "biased", f"of exposing a {name} whose real shares are those given"
        )
    flaw = f"whose {faces[loaded]} comes up {wording.too_often(truth[loaded], shares[loaded])}"
    return Scenario(rule, shares, truth, "biased", f"of exposing a {name} {flaw}")


def _rate(fair: str) -> tuple[Floats, Sequence[Face], str]:
    shares = options.rate_shares(fair)
    return shares, (), f"rate of {percent(shares[0], 4)}"


def _die(sides: int | None, fair: Numbers | FairShares | None) -> tuple[Floats, Sequence[Face], str]:
    if fair is None:
        size = whole(6 if sides is None else sides, "--sides", least=2, most=MOST_FACES)
        return np.full(size, 1 / size), range(1, size + 1), f"d{size}"
    given = die_shares(fair, sides)
    faces = given.faces or range(1, len(given.shares) + 1)
    return np.array(given.shares), faces, given.label if given.faces else f"{given.label} die"


def _actual(actual: Numbers, rule: Rule) -> Floats:
    if rule.is_rate:
        return options.rate_shares(str(actual), "--actual")
    ratios = np.array(positives(actual, "Each ratio of --actual"))
    if ratios.size != rule.shares.size:
        raise InputError(
            f"--actual needs one ratio for each of the {rule.shares.size} faces, not {ratios.size}."
        )
    ratios /= ratios.max()
    return ratios / ratios.sum()


def _loaded(shares: Floats, position: int, bias: float) -> Floats:
    """One share moved by `bias` of itself, with the others giving way in proportion."""
    share = shares[position] * (1 + bias)
    if not 0 <= share <= 1:
        raise InputError(
            f"--bias {bias:g} would make a share of {share:.0%}. Write 20% or 0.2 for a fifth more."
        )
    truth = shares * (1 - share) / np.delete(shares, position).sum()
    truth[position] = share
    return truth
