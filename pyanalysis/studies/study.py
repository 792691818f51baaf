"""`study`: a worked study, by name."""

from importlib import import_module

from pyanalysis.core.errors import InputError
from pyanalysis.core.options import chosen_jobs, chosen_seed
from pyanalysis.studies.story import Story, Study

NAMES = ("speedrun", "casino", "sharpshooter", "classics", "power", "collection")


def study(name: str, *, seed: int | None = None, jobs: int | None = None) -> Study:
    """Run `speedrun`, `casino`, `sharpshooter`, `classics`, `power` or `collection`.

    The seed decides the simulations and Stan's draws. Every other number is exact.
    """
    if name not in NAMES:
        raise InputError(f"There is no study {name!r}. Choose from {', '.join(NAMES)}.")
    story = Story(name, chosen_seed(seed), chosen_jobs(jobs))
    headline = import_module(f"pyanalysis.studies.{name}").tell(story)
    return story.finish(headline)
