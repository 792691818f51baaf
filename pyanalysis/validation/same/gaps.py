"""Two programs with the same parameters are the same model if their log densities differ by a constant."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from pyanalysis.backends.stan.density import log_density
from pyanalysis.backends.stan.points import declared_name, rows
from pyanalysis.backends.stan.source.syntax import spelling
from pyanalysis.backends.stan.steps import stepped
from pyanalysis.core.words import listed
from pyanalysis.draws import Draws
from pyanalysis.draws.chains import by_variable
from pyanalysis.draws.rounding import Floats
from pyanalysis.validation.parts import Parts
from pyanalysis.validation.same.difference import Agreement, Gaps, side_in_words

RANDOM_POINTS = 16
STRETCH = 6
WIGGLE, NOISE_MULTIPLE = 1e-3, 1000
FLOOR, ROUNDING = 1e-7, 1e-10
"""Two of Stan's own ways to write one density can differ by this much, and by this share of it."""
MOST_SWAPPED = 300


def has_same_declarations(old: Parts, new: Parts) -> bool:
    def declarations(parts: Parts) -> dict[str, object]:
        return {
            it.name: (
                it.is_plain or it.declared.type,
                {side: spelling(bound) for side, bound in it.declared.constraints.items()},
            )
            for it in parts.split.outline.of_block("parameters")
        }

    return declarations(old) == declarations(new)


@dataclass(frozen=True)
class Densities:
    old: Parts
    new: Parts
    new_names: Sequence[str]
    """Its parameters, in its own order."""

    def compared(self, draws: Draws, rng: np.random.Generator) -> Agreement:
        """At `draws` of the old program's posterior, further out, and at each program's random starts."""
        starts = [
            stepped(it.whole.switched(quiet=True), [2] * RANDOM_POINTS, it.parameters)
            for it in (self.old, self.new)
        ]
        far = [self._stretched(draws), rows(Draws.join(starts)).select(draws.names)]
        near, *others = (self._gaps(points, rng) for points in (draws, *far))
        agreement = Agreement(near, others)
        for gaps in (near, *others):
            if finding := self._support(gaps, is_posterior=gaps is near):
                return agreement.failing(*finding)
        if not (worst := agreement.worst):
            return agreement
        gaps, row = worst
        allowed = gaps.allowed[np.isfinite(gaps.gap)].max()
        moving = self._moving(gaps, row, rng)
        where = f", and so do the gradients of {listed(moving)}" if moving else ""
        likelihoods = self._both(
            gaps.points, lambda parts, points: parts.value(parts.split.likelihood, points)
        )
        side = side_in_words(self.old, self.new, gaps.gap, likelihoods[1] - likelihoods[0], allowed)
        return agreement.failing(f"{side}{where}", gaps, row)

    def _both(self, points: Draws, measure: Callable[[Parts, Draws], Floats]) -> Floats:
        return np.array([measure(self.old, points), measure(self.new, points.select(self.new_names))])

    def _heights(self, points: Draws) -> Floats:
        """A `jacobian +=` counts only beside Stan's own Jacobians, which like declarations cancel."""
        jacobian = has_same_declarations(self.old, self.new)
        return self._both(points, lambda parts, these: log_density(parts.whole, these, jacobian=jacobian))

    def _gap(self, points: Draws, values: Floats) -> Floats:
        with np.errstate(invalid="ignore"):
            return np.diff(self._heights(points.with_values(values[None])), axis=0)[0]

    def _gaps(self, points: Draws, rng: np.random.Generator) -> Gaps:
        """A real difference is smooth and rounding is not, so a second difference measures the rounding."""
        values, (old, new) = points.values[0], self._heights(points)
        wiggle = WIGGLE * (rng.permutation(values) - values) * self._is_plain(points)
        with np.errstate(invalid="ignore"):
            rough = np.abs(
                self._gap(points, values + wiggle) + self._gap(points, values - wiggle) - 2 * (new - old)
            )
        noise = np.quantile(rough[np.isfinite(rough)], 0.75) if np.isfinite(rough).any() else 0
        return Gaps(points, old, new, FLOOR + NOISE_MULTIPLE * noise + ROUNDING * np.abs(old))

    def _stretched(self, draws: Draws) -> Draws:
        centre = draws.values.mean(axis=1)
        stretched = draws.with_values(
            centre + (draws.values - centre) * np.where(self._is_free(draws), STRETCH, 1)
        )
        return rows(stretched, slice(2 * RANDOM_POINTS))

    def _is_plain(self, points: Draws) -> np.ndarray:
        return np.array(
            [self.old.split.outline.variables[declared_name(name)].is_plain for name in points.names]
        )

    def _is_free(self, points: Draws) -> np.ndarray:
        declared = (self.old.split.outline.variables[declared_name(name)].declared for name in points.names)
        return self._is_plain(points) * [not {"lower", "upper"} & set(it.constraints) for it in declared]

    def _support(self, gaps: Gaps, *, is_posterior: bool) -> tuple[str, Gaps, int] | None:
        """Far out, a likelihood may overflow in one form and not in the other. Bounds and priors do not."""
        heights = np.array([gaps.old, gaps.new])
        if not (np.isfinite(heights[0]) != np.isfinite(heights[1])).any():
            return None
        priors = self._both(
            gaps.points, lambda parts, points: log_density(parts.only(parts.split.prior), points)
        )
        for allows, (one, other) in enumerate([(self.old, self.new), (self.new, self.old)]):
            forbidden = np.isfinite(heights[allows]) & ~np.isfinite(
                (heights if is_posterior else priors)[1 - allows]
            )
            if forbidden.any():
                return (
                    f"{one.name} allows values of the parameters that {other.name} forbids",
                    gaps,
                    int(forbidden.argmax()),
                )
        return None

    def _moving(self, gaps: Gaps, row: int, rng: np.random.Generator) -> list[str]:
        """The parameters on which the gap depends: each takes its value at three other points in turn."""
        points, values = gaps.points, gaps.points.values[0]
        groups = by_variable(points.names)
        if len(points.names) <= MOST_SWAPPED:
            plain = dict(zip(points.names, self._is_plain(points), strict=True))
            groups = {
                it if plain[it] else name: [it] if plain[it] else group
                for name, group in groups.items()
                for it in group
            }
        swapped = np.tile(values[row], (len(groups), 3, 1))
        donors = values[rng.choice(np.flatnonzero(np.isfinite(gaps.gap)), 3)]
        for place, group in zip(swapped, groups.values(), strict=True):
            place[:, points.positions(group)] = donors[:, points.positions(group)]
        changes = np.abs(self._gap(points, swapped.reshape(-1, values.shape[1])) - gaps.gap[row]).reshape(
            -1, 3
        )
        moved = [
            name
            for name, change in zip(groups, changes, strict=True)
            if (change[np.isfinite(change)] > gaps.allowed[row]).any()
        ]
        return [
            name
            for whole, some in by_variable(moved).items()
            for name in (some if len(some) < 3 else [whole])
        ]
