"""How many true photos does the rule for a differing face stop, and how many strangers'?

python tests/benchmarks/gallery_differing.py DATA CACHE

DATA holds lfw/, london/ and frmdb/. Each pair is a subject's only photo and one that would join it.
The lines were chosen on LFW View 1 and the first half of London's people.
"""

import pickle
import sys
from itertools import combinations
from pathlib import Path

import numpy as np

from canthus.engine import Engine
from canthus.evaluation.pair_list import read_pair_list
from canthus.face.choice import choose_face
from canthus.face.quality import assess
from canthus.gallery.differing import FaceEvidence, clearly_differs
from canthus.media.photo import read_photo

MOST_STRANGERS = 20_000  # pairs of a set


def listed(lfw, *names):
    protocols = [read_pair_list(lfw / name, lfw / "people") for name in names]
    return [(p.photos[a], p.photos[b]) for p in protocols for a, b in p.pairs]


def every_pair(folders):
    pairs = list(combinations(sorted(f for folder in folders for f in folder.glob("*.jpg")), 2))
    strangers = [pair for pair in pairs if pair[0].parent != pair[1].parent]
    sample = np.random.default_rng(0).permutation(len(strangers))[:MOST_STRANGERS]
    return [p for p in pairs if p[0].parent == p[1].parent] + [strangers[i] for i in sample]


def sets(data):
    london = sorted((data / "london" / "people").iterdir())
    return {
        "LFW View 1 (chosen on)": listed(data / "lfw", "pairsDevTrain.txt", "pairsDevTest.txt"),
        "London, first half (chosen on)": every_pair(london[: len(london) // 2]),
        "LFW View 2": listed(data / "lfw", "pairs.txt"),
        "London, second half": every_pair(london[len(london) // 2 :]),
        "FRMDB mugshots": every_pair(sorted((data / "frmdb" / "mugshots").iterdir())),
    }


def described(paths, cache):
    """Each photo's face, quality and descriptor, or None where no face is found."""
    known = pickle.loads(cache.read_bytes()) if cache.exists() else {}
    engine = Engine(threads=1)
    for path in sorted(paths - known.keys()):
        pixels = read_photo(path).pixels
        face = choose_face(engine.finder.find(pixels, until_central=True), "centre", pixels)
        describe = engine.describers["deep"].describe
        known[path] = face and (face, assess(pixels, face).score, describe(pixels, face))
    cache.write_bytes(pickle.dumps(known))
    return known


def whole_records(folders):
    """Each photo against each person's record: their front and profile views, less that photo."""
    views = {f: [p for p in sorted(f.glob("*.jpg")) if "3quarter" not in p.name] for f in folders}
    photos = sorted(photo for folder in folders for photo in folder.glob("*.jpg"))
    return [(new, *(p for p in held if p != new)) for new in photos for held in views.values()]


def report(title, trials, looks):
    trials = [(new, [p for p in held if p in looks]) for new, *held in trials if new in looks]
    trials = [(new, held) for new, held in trials if held]
    same = np.array([new.parent == held[0].parent for new, held in trials])
    stopped = np.array([clearly_differs(looks[new], map(looks.get, held)) for new, held in trials])
    print(
        f"| {title} | {stopped[same].sum()} of {same.sum():,} ({stopped[same].mean():.2%})"
        f" | {stopped[~same].mean():.1%} of {(~same).sum():,} |"
    )


def main():
    pairs = sets(Path(sys.argv[1]))
    paths = {path for each in pairs.values() for pair in each for path in pair}
    known = described(paths, Path(sys.argv[2]))
    looks = {path: FaceEvidence(*known[path]) for path in paths if known[path]}
    print("| Photos | True photos stopped | Strangers caught |\n|---|---|---|")
    for name, each in pairs.items():
        report(name, each, looks)
        if profiles := {pair for pair in each if any("profile" in path.name for path in pair)}:
            report("↳ pairs with no profile", set(each) - profiles, looks)
            report("↳ pairs with a profile", profiles, looks)
            report("↳ against whole records", whole_records({a.parent for a, _ in each}), looks)
    print(f"No face was found in {len(paths) - len(looks)} of {len(paths):,} photos.")


if __name__ == "__main__":
    main()
