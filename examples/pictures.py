"""Draw the two pictures in docs/images: a sampler that fails its check, and a loaded die."""

import io
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

import pyanalysis

IMAGES = Path(__file__).parents[1] / "docs" / "images"


def off_by_one(rng, size):
    """For 3 successes in 12 under a flat prior. It should be Beta(4, 10)."""
    return {"theta": rng.beta(3, 9, size)}


def save_side_by_side(figures, name):
    """The first two of a result's figures, as one small PNG."""
    panels = []
    for figure in list(figures.values())[:2]:
        png = io.BytesIO()
        figure.set_figheight(3.6)
        figure.savefig(png, dpi=130)
        panels.append(ImageOps.expand(Image.open(png).convert("RGB"), border=16, fill="white"))
    Image.fromarray(np.hstack(panels)).quantize(128).save(IMAGES / name, optimize=True)


if __name__ == "__main__":
    check = pyanalysis.compare("beta-binomial", "3/12", draws=off_by_one, seed=1)
    print(check.describe().headline)
    save_side_by_side(check.plot(), "sampler.png")

    rolls = 1 + np.random.default_rng(1).choice(6, size=1000, p=np.array([7, 10, 10, 10, 10, 13]) / 60)
    die = pyanalysis.dice(rolls, layout="rolls")
    print(die.describe().headline)
    save_side_by_side(die.plot(), "die.png")
