"""Puts draws on the normal scale, in one and the same way for the sampler's and the reference's."""

from collections.abc import Collection, Iterator

import numpy as np

from pyanalysis.core.errors import InputError
from pyanalysis.draws import Draws
from pyanalysis.draws.rounding import Floats, Rounding
from pyanalysis.validation.posterior.scoring.dependence import BLUR, Joint, joint_quantities
from pyanalysis.validation.posterior.scoring.reference import Reference
from pyanalysis.validation.posterior.scoring.scale import Scale

_TYPICAL_Z = np.linspace(-2.3, 2.3, 21)


class Scorer:
    """Fixed by the first draws of each side."""

    def __init__(
        self, reference: Reference, first: Draws, theirs: Draws | None, rng: np.random.Generator
    ) -> None:
        self.reference, self._rng = reference, rng
        self.scales = {name: scale for margins in reference.exact for name, scale in margins.scales.items()}
        self.roundings: dict[str, Rounding] = {}
        self.too_coarse: list[str] = []
        """A draw takes a random place in its cell, so cells as wide as the posterior would pass anything."""
        self.joint: dict[str, Joint] = {}
        self.pilot = 0
        """The joint quantities were chosen by this many draws of each of the reference's first chains."""
        self.whole_numbers: set[str] = set()
        self._tied: dict[str, bool] = {}

        for name in reference.parameters:
            if scale := self.scales.get(name):
                typical = Rounding().rounded(scale.quantiles(_TYPICAL_Z))
            else:
                assert theirs is not None
                typical = theirs.column(name)
            self.roundings[name] = rounding = Rounding.shared(first.column(name), typical, printed=not scale)
            if np.array_equal(typical, np.rint(typical)):
                self.whole_numbers.add(name)
            if rounding.blurs(typical):
                self.too_coarse.append(name)
        if theirs is None:
            return
        exact_quantities = self.quantities(theirs)
        if np.isnan(exact_quantities.values).any():
            raise InputError("The reference draws, or a quantity derived from them, hold NaN.")
        for name in set(reference.quantities) - self.scales.keys():
            self.scales[name] = Scale.of_draws(exact_quantities.column(name))
        if len(names := reference.parameters) > 1:
            self.pilot = theirs.length // 4
            pilot = self._scores(exact_quantities.with_values(exact_quantities.values[:, : self.pilot]))
            found = joint_quantities(names, pilot, self._scores(self.quantities(first)))
            self.joint = {joint.name: joint for joint in found}

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.reference.quantities, *self.joint)

    def rounding(self, name: str) -> Rounding:
        return self.roundings.get(name, Rounding())

    def quantities(self, draws: Draws) -> Draws:
        """The parameters, rounded, and what is derived from them."""
        reference = self.reference
        # A quantity's draws lie together in memory, since all the work goes by quantity.
        columns = np.empty((len(reference.quantities), draws.chains, draws.length))
        whole = Draws(reference.quantities, columns.transpose(1, 2, 0))
        for name in reference.parameters:
            whole.column(name)[:] = self.roundings[name].rounded(draws.column(name))
        for margins in reference.exact:
            if margins.are_angles:
                whole.values[..., whole.positions(margins.names)] = margins.in_one_turn(
                    whole.select(margins.names).values
                )
        if reference.derived:
            parameters = Draws(reference.parameters, whole.values[..., : len(reference.parameters)])
            flat = {name: v.reshape(draws.size, *v.shape[2:]) for name, v in parameters.variables().items()}
            for name, function in reference.derived.items():
                column = np.asarray(function(flat), dtype=float)
                if column.size != draws.size:
                    raise InputError(f"{name} must give one number a draw, not an array of {column.shape}.")
                whole.column(name)[:] = column.reshape(draws.chains, draws.length)
        return whole

    def scored(
        self, quantities: Draws, wanted: Collection[str], *, pilot: int = 0
    ) -> Iterator[tuple[str, Floats, Floats]]:
        """Each wanted quantity's name, values and normal scores. The joint ones leave out the `pilot`."""
        joint = [it for name, it in self.joint.items() if name in wanted]
        kept = len(self.reference.parameters) if joint else 0
        scores = np.empty((kept, quantities.chains, quantities.length - pilot), np.float32)
        for row, name in enumerate(quantities.names):
            if name in wanted or row < kept:
                z = self._normal(name, quantities.column(name))
                if row < kept:
                    scores[row] = z[:, pilot:]
                if name in wanted:
                    yield name, quantities.column(name), z
        for it in joint:
            values = it.values(scores) + BLUR * self._rng.standard_normal(scores.shape[1:])
            if it.name not in self.scales:  # the reference's draws come first
                self.scales[it.name] = Scale.of_draws(values)
            yield it.name, values, self.scales[it.name].normal(values)

    def _scores(self, quantities: Draws) -> np.ndarray:
        """The parameters' normal scores, as (parameter, draw)."""
        names = self.reference.parameters
        return np.array(
            [self._normal(name, quantities.column(name)).ravel().astype(np.float32) for name in names]
        )

    def _normal(self, name: str, values: Floats) -> Floats:
        if self.has_ties(name):
            return self.scales[name].normal_with_ties(values, self.rounding(name), self._rng)
        return self.scales[name].normal(values)

    def has_ties(self, name: str) -> bool:
        if name not in self._tied:
            self._tied[name] = self.scales[name].has_ties(self.rounding(name))
        return self._tied[name]
