"""The rule of every reader: if the data allow one reading, take it; otherwise list them and ask."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from pyanalysis.core.errors import Choice, InputError, Question
from pyanalysis.counts.request import Options, Unclear
from pyanalysis.counts.tallies import Reading

MOST_CHOICES = 15
MOST_TRIES = 40
MOST_OF_ONE_KIND = 4
TELLING_OPTIONS = ("column", "fair", "success", "sheet")

type Reader = Callable[[Options], Sequence[Reading]]


def read_or_ask(read: Reader, given: Options) -> Sequence[Reading]:
    """Each reading that is offered has been tried, so it runs, and counts what it says."""
    try:
        return read(given)
    except Unclear as unclear:
        reason, ways = unclear.reason, unclear.ways
    choices: dict[tuple, Choice] = {}
    for way in ways[:MOST_TRIES]:
        try:
            for options, readings in islice(_tried(read, given, way), MOST_OF_ONE_KIND):
                counted = "; then ".join(reading.counted + reading.left_out for reading in readings)
                choice = Choice(options, counted, sum(len(reading.items) for reading in readings))
                # Other words for the same reading are no further choice.
                names = tuple(item.name for reading in readings for item in reading.items)
                choices.setdefault((counted, names, *map(str, map(options.get, TELLING_OPTIONS))), choice)
        except InputError as error:
            if way is ways[0]:  # say why the likeliest is not on offer
                reason += f" {error}"
        if len(choices) >= MOST_CHOICES:
            break
    raise Question(reason, list(choices.values())) if choices else InputError(reason)


def _tried(read: Reader, given: Options, way: Options) -> Iterator[tuple[Options, Sequence[Reading]]]:
    try:
        yield way, read(given | way)
    except Unclear as unclear:
        for further in unclear.ways[:MOST_OF_ONE_KIND]:
            if way.keys().isdisjoint(further):
                try:
                    yield from _tried(read, given, way | further)
                except InputError:
                    continue
