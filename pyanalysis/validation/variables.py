"""Stan's flat names, such as `theta[2]`, shortened for plotting."""

from collections.abc import Iterable

from pyanalysis.draws.chains import index_of


def element_labels(names: Iterable[str]) -> list[str]:
    return [",".join(map(str, index_of(name))) for name in names]
