"""The rule of every reader: if the data allow one reading, take it; otherwise list them and ask."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from pyanalysis.core.errors import Choice, InputError, Question
from pyanalysis.counts.request import Options, Unclear
from pyanalysis.counts.tallies import Reading

MOST_CHOICES = 6
MOST_TRIES = 12
TELLING_OPTIONS = ("column", "fair", "success", "sheet", "bet", "win", "machine")

type Reader = Callable[[Options], Sequence[Reading]]


def read_or_ask(read: Reader, given: Options) -> Sequence[Reading]:
    """Each reading that is offered has been tried, so it runs, and counts what it says."""
    try:
        return read(given)
    except Unclear as unclear:
        reason, ways = unclear.reason, unclear.ways
    choices: dict[tuple, Choice] = {}
    failures: list[InputError] = []
    for options, readings in _tried(read, given, {}, ways, failures):
        counted = "; then ".join(reading.counted + reading.left_out for reading in readings)
        names = tuple(getattr(item, "name", "") for reading in readings for item in reading.items)
        # Other words for the same reading are no further choice.
        meaning = (counted, names, *map(str, map(options.get, TELLING_OPTIONS)))
        choices.setdefault(meaning, Choice(options, counted, len(names)))
        if len(choices) == MOST_CHOICES:
            break
    if not choices:
        raise InputError(" ".join(map(str, [reason, *failures[:1]])))
    raise Question(reason, list(choices.values()))


def _tried(
    read: Reader, given: Options, so_far: Options, ways: Sequence[Options], failures: list[InputError]
) -> Iterator[tuple[Options, Sequence[Reading]]]:
    """A way that is itself unclear gives its likeliest reading in its turn, and its others last."""
    unfinished = []
    for way in ways[:MOST_TRIES]:
        if way.items() <= so_far.items():
            continue
        try:
            yield so_far | way, read(given | so_far | way)
        except Unclear as unclear:
            further = [
                more for more in unclear.ways if all((so_far | way).get(k, v) == v for k, v in more.items())
            ]
            unfinished.append(_tried(read, given, so_far | way, further, failures))
            yield from islice(unfinished[-1], 1)
        except InputError as error:
            failures.append(error)
    for rest in unfinished:
        yield from islice(rest, 2)
