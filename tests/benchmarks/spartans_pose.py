"""Spartans and 3D-GEM by yaw on Pointing'04, which stands in for the paper's Multi-PIE.

python tests/benchmarks/spartans_pose.py POINTING04

Matching: each series' frontal photos are the gallery for the other series' photos.
Synthesis: a frontal photo is turned to the pan of a real photo of the same series. The RMSE is in
grey levels, over the pixels that the synthesized view shows.
"""

import argparse
import time
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

from canthus.engine import Engine
from canthus.evaluation import metrics
from canthus.face.choice import choose_face
from canthus.matchers.spartans.describer import Spartans
from canthus.matchers.spartans.walsh import to_grey
from canthus.media.photo import read_photo
from canthus.synthesis.model import build_model
from canthus.synthesis.render import render
from canthus.synthesis.window import WINDOWS, level_window

PANS = range(-60, 61, 15)  # positive: the nose to the image's left, which is a negative yaw
SERIES = (1, 2)


def read(folder):
    """{(series, pan): for each person, the photo's pixels and its face or None}."""
    finder, people = Engine().finder, sorted(folder.glob("*/"))
    photos = {}
    for series, pan in product(SERIES, PANS):
        files = (person / f"series{series}_tilt+0_pan{pan:+}.jpg" for person in people)
        pictures = [read_photo(file).pixels for file in files]
        photos[series, pan] = [(p, choose_face(finder.find(p), "largest", p)) for p in pictures]
    return photos


def matching(photos):
    spartans = Spartans.shipped()
    failed = np.full(spartans.size, np.nan)
    rows = {
        key: np.array(
            [spartans.describe(pixels, face) if face else failed for pixels, face in seen]
        )
        for key, seen in photos.items()
    }
    print("| Pan | Rank-1 | VR at 1% FAR | Probes |")
    for angle in PANS[len(PANS) // 2 :]:
        sides = product(SERIES, {angle, -angle})
        scores = np.vstack([rows[series, pan] @ rows[3 - series, 0].T for series, pan in sides])
        mates = np.arange(len(scores)) % scores.shape[1]
        own = mates[:, None] == np.arange(scores.shape[1])
        first = metrics.cmc(metrics.ranks(scores, mates), 1)[0]
        verified = metrics.vr_at_far(scores[own], scores[~own], 0.01)
        print(f"| {angle} | {100 * first:.1f} | {100 * verified:.1f} | {len(scores)} |")


def errors(frontal, turned, yaw, region):
    """The RMSE of the synthesized view, and of the frontal photo only levelled like it."""
    window = replace(WINDOWS[region], pivot_depth=0)
    view = render(build_model(*frontal), yaw, frontal[1].pose.pitch, window)
    narrowed = replace(window, eye_distance=window.eye_distance * np.cos(np.radians(yaw)))
    real = to_grey(level_window(*turned, narrowed))
    guesses = view.pixels, level_window(*frontal, narrowed)
    return [np.sqrt(np.mean((to_grey(guess) - real)[view.mask] ** 2)) for guess in guesses]


def synthesis(photos):
    print("| Pan | Region | RMSE, 3D-GEM | RMSE, frontal photo | Views |")
    for angle, region in product((15, 30), WINDOWS):
        found = [
            errors(frontal, turned, -pan, region)
            for series, pan in product(SERIES, (angle, -angle))
            for frontal, turned in zip(photos[series, 0], photos[series, pan])
            if frontal[1] and turned[1]
        ]
        synthesized, unturned = np.mean(found, axis=0)
        print(f"| {angle} | {region} | {synthesized:.1f} | {unturned:.1f} | {len(found)} |")


def speed(photo):
    model = build_model(*photo)
    start = time.process_time()
    views = [render(model, yaw, 10, size=(512, 512)) for yaw in range(-60, 61, 4)]
    print(f"{len(views) / (time.process_time() - start):.0f} views of 512 x 512 a second, one core")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pointing04", type=Path)
    photos = read(parser.parse_args().pointing04)
    matching(photos)
    synthesis(photos)
    speed(photos[1, 0][0])


if __name__ == "__main__":
    main()
