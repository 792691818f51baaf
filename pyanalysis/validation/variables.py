"""Stan's flat names, such as `theta[2]`, grouped for plotting."""

from collections.abc import Iterable

from pyanalysis.draws.chains import index_of, variable_of


def by_variable(names: Iterable[str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for name in names:
        groups.setdefault(variable_of(name), []).append(name)
    return groups


def element_labels(names: Iterable[str]) -> list[str]:
    return [",".join(map(str, index_of(name))) for name in names]
