"""Where one program works out all the other's parameters, their densities can still be compared.

Tiny steps from a point show how one program's unconstrained coordinates move with the other's, which gives
the Jacobian between them. The two log densities must then differ by that and a constant.
"""

from dataclasses import dataclass

import numpy as np

from pyanalysis.backends.runner import ProcessFailed
from pyanalysis.backends.stan.points import as_values, declared_name, of_variables, rows, spread_out
from pyanalysis.backends.stan.steps import Start, Steps, states_from
from pyanalysis.draws import Draws
from pyanalysis.validation.parts import Parts
from pyanalysis.validation.same.difference import Agreement, Gaps, side_in_words

MOST_DIMENSIONS = 300
POINTS = 6
SPARE_STEPS = 20
STEP = 1e-7
FLOOR, ROUNDING = 1e-3, 1e-7
STRAIGHT = 1e-3
"""The most by which steps in one program's coordinates may miss a linear map of those in the other's."""


@dataclass(frozen=True)
class ChangeOfVariables:
    source: Parts
    """The program that works out the other's parameters."""
    other: Parts
    other_names: tuple[str, ...]

    def compared(self, draws: Draws, *, source_is_new: bool) -> Agreement | None:
        """At `draws` of the source's posterior, and at random. None if no smooth map joins them."""
        near = [as_values(spread_out(draws, POINTS), row) for row in range(POINTS)]
        size = len(states_from(self.source.whole, near[:1])[1].coordinates.names)
        if size > MOST_DIMENSIONS:
            return None
        starts: list[Start] = [*near, *[1] * POINTS]
        found = self.source.whole.runner.map(lambda i: self._at(i, starts[i], size), range(len(starts)))
        if not all(found[:POINTS]):
            return None
        sets = []
        for part in filter(None, ([it for it in half if it] for half in (found[:POINTS], found[POINTS:]))):
            points, *heights = zip(*part, strict=True)
            old, new = np.array(heights[::-1] if source_is_new else heights)
            sets.append(Gaps(rows(Draws.join(points)), old, new, FLOOR + ROUNDING * np.abs(old)))
        agreement = Agreement(sets[0], sets[1:])
        if not (worst := agreement.worst):
            return agreement
        gaps, row = worst
        ours = self.source.value(
            self.source.split.likelihood, of_variables(gaps.points, self.source.parameters)
        )
        theirs = self.other.value(self.other.split.likelihood, gaps.points.select(self.other_names))
        old, new = (self.other, self.source) if source_is_new else (self.source, self.other)
        side = side_in_words(
            old, new, gaps.gap, (ours - theirs) * (1 if source_is_new else -1), gaps.allowed.max()
        )
        hint = ", or a Jacobian is missing" * ("priors" in side)
        return agreement.failing(f"after the change of variables, {side}{hint}", gaps, row)

    def _at(self, number: int, start: Start, size: int) -> tuple[Draws, float, float] | None:
        """The point, and both programs' log densities there in the source's coordinates."""
        kept, length = {*self.source.parameters, *self.other.parameters, "lp__"}, size + SPARE_STEPS
        try:
            ours, our_states = states_from(
                self.source.whole, [start], kept, steps=Steps(STEP), length=length, first_id=1 + number
            )
            if not set(self.other_names) <= set(ours.names):
                return None
            values = ours.select(self.other_names)
            starts = [as_values(values, row) for row in range(length)]
            theirs, their_states = states_from(self.other.whole.switched(quiet=True), starts, ["lp__"])
        except ProcessFailed:  # the other program forbids the point, which their posteriors will show
            return None
        before, after = (np.diff(rows(it.coordinates).values[0], axis=0) for it in (our_states, their_states))
        if before.shape != after.shape:
            return None
        slopes, _, rank, _ = np.linalg.lstsq(before, after)
        sign, log_jacobian = np.linalg.slogdet(slopes)
        if (
            rank < size
            or not sign
            or (np.abs(before @ slopes - after).max(axis=0) > STRAIGHT * np.abs(after).max(axis=0)).any()
        ):
            return None
        point = rows(ours, [0]).select([name for name in ours.names if declared_name(name) != "lp__"])
        return point, float(ours.column("lp__")[0, 0]), float(theirs.column("lp__")[0, 0] + log_jacobian)
