"""Does NUTS get on with the program and its data?"""

from pyanalysis.draws import Draws
from pyanalysis.validation.review.check import Check
from pyanalysis.validation.troubles import diagnostics, troubles


def check_sampler(fit: Draws) -> Check:
    figures = diagnostics(fit)
    doubts = [_with_remedy(trouble) for trouble in troubles(fit, figures)]
    summary = f"{fit.chains} chains of {fit.length:,} draws had {fit.divergences:,} divergent"
    if figures:
        rhat, ess = zip(*figures.values(), strict=True)
        summary += (
            f", R-hat up to {max(rhat):.2f}, and at least {min(ess):,.0f} effective draws of each parameter"
        )
    return Check.of((), doubts, summary)


def _with_remedy(trouble: str) -> str:
    if "diverged" in trouble:
        return f"{trouble}: try a non-centred form, or a higher --adapt-delta"
    return f"{trouble}: try more --samples" if "slowly" in trouble else trouble
