"""How far scores move on an x86 processor without bfloat16 or AVX-512, and without 8 bits.

    python tests/benchmarks/case_tolerance.py PHOTOS [--models FOLDER] [--count 80]

It scores every pair of the photos here, and again in a process whose libraries may use fewer
instructions: from the same landmarks, as `canthus case verify` does, and from the files.
"""

import argparse
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from unittest.mock import patch

import numpy as np

from canthus.correlation.pairs import planes_against
from canthus.engine import Engine
from canthus.face import descriptor, landmarker
from canthus.matchers.families import FAMILIES
from canthus.matchers.sample import stack
from canthus.workflows.locate import locate

FLOATS = "in floating point, as release 0.2.0 computed"
PROCESSORS = {
    "no bfloat16": {"ONEDNN_MAX_CPU_ISA": "AVX512_CORE"},
    "no AVX-512": {
        "ONEDNN_MAX_CPU_ISA": "AVX2",
        "OPENBLAS_CORETYPE": "Haswell",
        "OPENCV_CPU_DISABLE": "AVX512-SKX",
        "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
    },
    FLOATS: {},
}


def faces_of(engine, paths):
    return [locate(engine, path, "centre").pair for path in paths]


def figures(engine, faces):
    """Each matcher's score for every pair, and each face's PSR on the first."""
    samples = [engine.sample(*face, *FAMILIES) for face in faces]
    held = stack(samples, samples[0].templates)
    scores = {name: engine.matcher(name).score(samples, held) for name in FAMILIES}
    plane_of = planes_against(*faces[0])
    return scores | {"PSR": np.array([plane_of(*face).psr for face in faces[1:]])}


def _both_ways(models, paths, faces, floats):
    if floats:
        descriptor.shipped_ranges = landmarker.shipped_ranges = lambda _: {}
    engine = Engine(models)
    return figures(engine, faces), figures(engine, faces_of(engine, paths))


def gaps(engine, paths, processor):
    """By figure, how far it moves: from the same landmarks, and from the files."""
    faces = faces_of(engine, paths)
    with (
        patch.dict(os.environ, PROCESSORS[processor]),
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as other,
    ):
        theirs = other.submit(_both_ways, engine.models, paths, faces, processor == FLOATS)
        ours = figures(engine, faces)
        return [{name: np.abs(way[name] - ours[name]) for name in ours} for way in theirs.result()]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--models", type=Path)
    parser.add_argument("--count", type=int, default=80)
    arguments = parser.parse_args()
    engine = Engine(arguments.models)
    paths = sorted(arguments.photos.rglob("*.jpg"))[: arguments.count]
    for processor in PROCESSORS:
        for source, moved in zip(("same landmarks", "files"), gaps(engine, paths, processor)):
            worst = (
                f"{name} {gap.max():.4f} ({np.median(gap):.4f})" for name, gap in moved.items()
            )
            print(f"{processor}, from the {source}, furthest (median): {', '.join(worst)}")


if __name__ == "__main__":
    main()
