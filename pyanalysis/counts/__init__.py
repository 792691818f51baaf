"""Tallies of outcomes, and their readers. pandas loads only when a table is read."""

from pyanalysis.counts.catalogue import Published, published, published_fair
from pyanalysis.counts.read import read_all_dice, read_all_runs, read_dice, read_runs
from pyanalysis.counts.shares import Fair, FairShares, die_shares, fair_shares
from pyanalysis.counts.sources import Source
from pyanalysis.counts.tallies import Face, Reading, Runs, Tally

__all__ = [
    "Face",
    "Fair",
    "FairShares",
    "Published",
    "Reading",
    "Runs",
    "Source",
    "Tally",
    "die_shares",
    "fair_shares",
    "published",
    "published_fair",
    "read_all_dice",
    "read_all_runs",
    "read_dice",
    "read_runs",
]
