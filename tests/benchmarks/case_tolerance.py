"""How far a case's scores move when its photos are described again on another kind of processor.

    python tests/benchmarks/case_tolerance.py PHOTOS [--models FOLDER] [--count 80]

It scores every pair of the photos twice: with the networks as this processor runs them (bfloat16,
where it has that), and in float32, as the others do. `canthus case verify` must allow for the gap.
"""

import argparse
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np

from canthus.casework.recomputing import FROM_PHOTOS
from canthus.engine import Engine
from canthus.matchers import deep
from canthus.matchers.scoring import observe, score
from canthus.workflows.locate import Located, locate


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--models", type=Path)
    parser.add_argument("--count", type=int, default=80)
    arguments = parser.parse_args()
    engine = Engine(arguments.models)
    paths = sorted(arguments.photos.rglob("*.jpg"))[: arguments.count]
    found = [locate(engine, path, "centre") for path in paths]
    faces = [each.pair for each in found if isinstance(each, Located)]
    own = [observe(engine, *face) for face in faces]
    with patch.object(deep, "Network", partial(deep.Network, exact=True)):
        other = Engine(arguments.models)
        exact = [observe(other, *face) for face in faces]
    for matcher, tolerance in FROM_PHOTOS.items():
        gaps = np.abs(score(engine, matcher, own, own) - score(engine, matcher, exact, exact))
        print(f"{matcher:9} furthest of {gaps.size:,}: {gaps.max():.4f} (tolerance {tolerance})")


if __name__ == "__main__":
    main()
