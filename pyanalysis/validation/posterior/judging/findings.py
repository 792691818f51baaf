"""What is wrong with a quantity, in a sentence."""

from scipy.special import ndtri

from pyanalysis.core.words import percent, to_precision
from pyanalysis.validation.posterior.judging.quantity import QuantityCheck
from pyanalysis.validation.posterior.scoring import regions
from pyanalysis.validation.posterior.scoring.dependence import Distance, Pair
from pyanalysis.validation.posterior.scoring.scores import LOCATION, LOWER_TAIL, SHAPE, SPREAD, TESTS
from pyanalysis.validation.wording import LOG_TOTALS

PLAINER, LARGE = 1.5, 0.5
"""A shift or a wrong width also moves the regions. Unless it is large, a plainer region is named."""
UNLIKE, SMALL = 0.2, 0.1
"""A raw sd is unlike a width if they differ by this share of the error, taken to be at least small."""


def finding(quantity: QuantityCheck) -> str:
    if quantity.joint:
        return _dependence(quantity)
    excess = quantity.excess
    is_large = max(abs(quantity.shift), abs(quantity.width - 1)) > LARGE
    if excess[:LOWER_TAIL].max() <= (1 if is_large else max(1, excess[LOWER_TAIL:].max() / PLAINER)):
        return _region(quantity, LOWER_TAIL + int(excess[LOWER_TAIL:].argmax()))
    if excess[LOCATION] > 1 and (excess[SPREAD] <= 1 or abs(quantity.shift) >= abs(quantity.width - 1)):
        return shifted(quantity)
    return widened(quantity)


def shifted(quantity: QuantityCheck) -> str:
    size = abs(quantity.shift)
    if size > 2 and 0 < quantity.exact_sd < float("inf"):  # the clipped score understates it
        size = max(size, abs(quantity.mean - quantity.exact_mean) / quantity.exact_sd)
    ours, exact = (to_precision(mean, quantity.exact_sd) for mean in (quantity.mean, quantity.exact_mean))
    way = "high" if quantity.shift > 0 else "low"
    return (
        f"{_subject(quantity)} is {to_precision(size, 10 * size)} sd too {way} (mean {ours}, exact {exact})"
    )


def widened(quantity: QuantityCheck) -> str:
    ours, exact = (to_precision(sd, quantity.exact_sd / 10) for sd in (quantity.sd, quantity.exact_sd))
    width = quantity.width
    if width > 3 and quantity.exact_sd > 0:  # the clipped score understates it
        width = max(width, quantity.sd / quantity.exact_sd)
    way = "wide" if width > 1 else "narrow"
    gap = abs(quantity.sd - width * quantity.exact_sd)  # the width is of clipped scores, and the sd is raw
    way += ", its tails aside" * (gap > UNLIKE * max(abs(width - 1), SMALL) * quantity.exact_sd)
    return f"{_subject(quantity)} is {percent(abs(width - 1))} too {way} (sd {ours}, exact {exact})"


def _subject(quantity: QuantityCheck) -> str:
    return f"the {quantity.name}" if quantity.name in LOG_TOTALS else quantity.name


def _region(quantity: QuantityCheck, test: int) -> str:
    region = quantity.worst[test] - LOWER_TAIL
    share, exact = (shares[region] for shares in quantity.region_shares)
    ends = quantity.scale.quantiles(
        ndtri(regions.EDGES[[regions.STARTS[region], regions.ENDS[region]]]) - 1e-9
    )
    low, high = (f"{round(end, 300):.4g}" for end in ends.tolist())
    if share == 0:
        held = "no draws"
    elif exact == 0:
        held = f"{percent(share)} of the draws, and none of the reference's"
    elif share < exact:
        held = f"{percent(share / exact)} of the draws that it should"
    else:
        held = f"{share / exact:.3g} times the draws that it should"
    if test == SHAPE:
        where = f"the value {low}" if low == high else f"the range from {low} to {high}"
        return f"{_subject(quantity)} has the wrong shape: {where} holds {held}"
    where = f"up to {high}" if test == LOWER_TAIL else f"from {low} up"
    way = "heavy" if share > exact else "light"
    return f"the {TESTS[test]} of {_subject(quantity)} is too {way}: {where}, it holds {held}"


def _dependence(quantity: QuantityCheck) -> str:
    joint, excess = quantity.joint, quantity.excess
    if isinstance(joint, Pair):
        words = f"the dependence between {joint.names[0]} and {joint.names[1]} is wrong"
        ours, exact = (f"{correlation:z.2f}" for correlation in joint.correlations)
        if excess[SPREAD] <= 1 or ours == exact:
            return words
        one, other = (
            f"{name}'s distance from its median" if size else name
            for name, size in zip(joint.names, joint.sizes, strict=True)
        )
        which = f"the correlation of {one} with {other}" if any(joint.sizes) else "their correlation"
        return f"{words}: on the normal scale, {which} is about {ours}, and should be {exact}"
    if isinstance(joint, Distance) and excess[LOCATION] > 1:
        change = quantity.mean / quantity.exact_mean - 1
        way = "far from" if change > 0 else "close to"
        return f"taken together, {joint.members} lie {percent(abs(change))} too {way} their centre"
    return f"taken together, the parameters have the wrong distribution (the {quantity.name} shows it)"
