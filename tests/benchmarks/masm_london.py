"""MASM against the London set's own landmarks. It was trained on none of these people.

python tests/benchmarks/masm_london.py LONDON

An error is a face's mean distance over the points that both schemes have, pinned ones apart, in
eye distances. The set labels no turned view, so those are measured against the network's points.
"""

import argparse
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from canthus.face import landmarks
from canthus.face.face import Face
from canthus.face.finder import Finder
from canthus.face.frame import similarity, transform
from canthus.face.masm import fit_from_eyes, refit
from canthus.face.shape import mean_shape
from canthus.media.photo import read_photo

# Our point: London's. Eye corners and lids, pupils, nose base and wings, lips and chin.
EYES = {38: 18, 40: 20, 42: 22, 44: 29, 46: 27, 48: 25, 50: 23, 52: 32, 54: 0, 55: 1}
SHARED = EYES | {60: 55, 62: 63, 65: 68, 67: 87, 69: 90, 71: 93, 73: 106, 75: 96, 6: 129}
THREE_PINS = (38, 46, 60)


def trials(pixels, found, truth, random):
    """Each trial's name, its work, and the points that it pinned."""
    flat = mean_shape()[:, :2]
    mean = transform(flat, similarity(landmarks.anchors(flat)[:2], truth.eyes))
    point, angle = int(random.choice(list(SHARED))), random.uniform(0, 2 * np.pi)
    step = found.camera.scale * np.array([np.cos(angle), np.sin(angle)])
    wrong = Face(found.points + 0.3 * step + 0.1 * (found.points - found.points.mean(0)))

    def pinning(face, pins):
        return (lambda: refit(pixels, face, pins)), list(pins)

    yield "the network", (lambda: found), []
    yield "one point put right", *pinning(found, {point: truth.points[point]})
    yield "one point nudged 5% astray", *pinning(found, {point: found.points[point] + 0.05 * step})
    yield "a misplaced face", (lambda: wrong), []
    yield "that face with three pins", *pinning(wrong, {i: truth.points[i] for i in THREE_PINS})
    yield "the mean shape on two eyes", (lambda: Face(mean)), []
    yield "MASM from two eyes", (lambda: fit_from_eyes(pixels, truth.eyes)), []


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("london", type=Path)
    london, finder, random = parser.parse_args().london, Finder(threads=1), np.random.default_rng(0)
    errors, seconds = defaultdict(lambda: defaultdict(list)), defaultdict(list)
    for labels in sorted(london.glob("landmarks/*.txt")):
        for view in ("neutral_front", "neutral_left_3quarter"):
            pixels = read_photo(london / "people" / labels.stem / f"{view}.jpg").pixels
            found = finder.find(pixels)[0]
            truth = Face(found.points.copy())
            if view == "neutral_front":
                truth.points[list(SHARED)] = np.loadtxt(labels)[list(SHARED.values())]
            unit = truth.eye_distance if view == "neutral_front" else truth.camera.scale
            for name, work, pinned in trials(pixels, found, truth, random):
                start = time.process_time()
                apart = np.linalg.norm(work().points - truth.points, axis=1)
                seconds[name].append(time.process_time() - start)
                errors[name][view].append(apart[list(SHARED.keys() - pinned)].mean() / unit)
    print("| | Frontal: median (worst) | Three-quarter | ms of one core |")
    for name, views in errors.items():
        cells = (f"{np.median(e):.1%} ({max(e):.1%}) |" for e in views.values())
        print(f"| {name} |", *cells, f"{1000 * np.median(seconds[name]):.0f} |")


if __name__ == "__main__":
    main()
