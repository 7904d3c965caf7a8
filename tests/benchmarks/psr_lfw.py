"""How well the PSR alone tells one person from two on LFW pair lists, from the files.

python tests/benchmarks/psr_lfw.py LFW/pairs.txt [--all]
python tests/benchmarks/psr_lfw.py LFW/pairsDevTrain.txt LFW/pairsDevTest.txt --ship

A pair's first photo is the reference. A photo with no face found counts as an error.
"""

import argparse
import json
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from canthus.correlation import distributions
from canthus.engine import Engine
from canthus.evaluation import metrics
from canthus.evaluation.pair_list import read_pair_list
from canthus.face.choice import choose_face
from canthus.media.photo import read_photo
from canthus.workflows.correlate import DEFAULTS, psr_of_each

OTHERS = {
    "MACE": replace(DEFAULTS, kind="mace"),
    "MVSDF": replace(DEFAULTS, kind="mvsdf"),
    "ECPSDF": replace(DEFAULTS, kind="ecpsdf"),
    "periocular": replace(DEFAULTS, region="periocular"),
    "pixels": replace(DEFAULTS, channels="pixels"),
}
EDGES = np.arange(0, 20.1, 0.5)
SOURCES = {
    "clear": "LFW View 1, {} same-person and {} different-person pairs",
    "covered": "LFW View 1 with only the probe's eyes and brows shown, {} and {} pairs",
}


def central(engine, pixels):
    return pixels, choose_face(engine.finder.find(pixels), "centre", pixels)


def eye_strip(pixels, face):
    corners = face.eyes.mean(0) + face.eye_distance * np.array([[-1.15, -0.55], [1.15, 0.45]])
    (left, top), (right, bottom) = np.maximum(corners, 0).astype(int)
    return np.ascontiguousarray(pixels[top : bottom + 1, left : right + 1])


def pair_psr(reference, probe, settings=DEFAULTS):
    if reference[1] is None or probe[1] is None:
        return np.nan
    return next(psr_of_each([reference], *probe, settings))


def measure(engine, pairs, others):
    """{row's name: (pairs,) PSRs}."""
    faces, rows = {}, {name: [] for name in (*SOURCES, *others)}
    for pair in pairs:
        photos = []
        for path in pair:
            pixels = read_photo(path).pixels
            if path not in faces:
                faces[path] = central(engine, pixels)[1]
            photos.append((pixels, faces[path]))
        reference, probe = photos
        rows["clear"].append(pair_psr(reference, probe))
        strip = central(engine, eye_strip(*probe)) if probe[1] else probe
        rows["covered"].append(pair_psr(reference, strip))
        for name, settings in others.items():
            rows[name].append(pair_psr(reference, probe, settings))
    return {name: np.array(psrs) for name, psrs in rows.items()}


def histograms(psrs, same, source):
    counts = {
        name: np.histogram(psrs[kind].clip(0, EDGES[-1]), EDGES)[0].tolist()
        for name, kind in (("same", same), ("different", ~same))
    }
    totals = (f"{sum(count):,}" for count in counts.values())
    return {"source": source.format(*totals), "edges": EDGES.tolist(), **counts}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lists", type=Path, nargs="+")
    parser.add_argument("--all", action="store_true", help="also the other filters and settings")
    parser.add_argument("--ship", action="store_true", help="replace the shipped distributions")
    arguments = parser.parse_args()
    engine, protocols = Engine(threads=1), [read_pair_list(path) for path in arguments.lists]
    pairs = [(p.photos[a], p.photos[b]) for p in protocols for a, b in p.pairs]
    same = np.concatenate([protocol.same for protocol in protocols])
    rows = measure(engine, pairs, OTHERS if arguments.all else {})
    print("| | AUC | EER | Median, same | Median, different | Failed pairs |")
    for name, psrs in rows.items():
        scores = psrs[same], psrs[~same]
        medians = " | ".join(f"{np.nanmedian(kind):.1f}" for kind in scores)
        rates = f"{metrics.auc(*scores):.3f} | {metrics.eer(*scores):.1%}"
        print(f"| {name} | {rates} | {medians} | {np.isnan(psrs).sum()} |")

    found = (central(engine, read_photo(path).pixels) for path, _ in pairs[:60])
    probe, *candidates = [photo for photo in found if photo[1]][:51]
    start = time.process_time()
    count = len(list(psr_of_each(candidates, *probe)))
    print(f"Planes and PSR for {count} candidates: {time.process_time() - start:.2f} s of one core")
    if arguments.ship:
        shipped = {name: histograms(rows[name], same, source) for name, source in SOURCES.items()}
        distributions.FILE.write_text(json.dumps(shipped) + "\n")


if __name__ == "__main__":
    main()
