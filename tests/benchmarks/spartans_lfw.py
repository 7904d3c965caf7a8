"""A shipped Spartans model on LFW View 2, with and without labels, from the files.

python tests/benchmarks/spartans_lfw.py LFW [PROBES...] [--paper]

Each PROBES folder holds one photo a person, named after them, and is ranked against the first
photo of everyone in LFW/people. A photo with no face found counts as an error.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from canthus.evaluation import metrics
from canthus.matchers.spartans.describer import Spartans
from canthus.matchers.spartans.metric import guess_pairs, learn_metric
from canthus.matchers.spartans.projection import unit
from canthus.media.photo import read_photo
from spartans_trials import Lfw

GUESSED_PAIRS = 2000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lfw", type=Path)
    parser.add_argument("probes", type=Path, nargs="*")
    parser.add_argument("--paper", action="store_true", help="the model with the paper's stages")
    arguments = parser.parse_args()
    lfw, spartans = Lfw(arguments.lfw), Spartans.paper() if arguments.paper else Spartans.shipped()
    model = spartans.model
    firsts = [min(person.iterdir()) for person in sorted((arguments.lfw / "people").iterdir())]
    makers = [model.templates, replace(model, metric=None).templates]
    wanted = sorted({*lfw.view_2.photos, *firsts})
    shipped, plain = lfw.describe(model.recipe.features, makers, wanted)

    # The guessed pairs come from photos that are in no View 2 pair.
    outside = np.array([plain[path] for path in sorted(plain.keys() - set(lfw.view_2.photos))])
    guessed = learn_metric("hinge", outside, *guess_pairs(outside, GUESSED_PAIRS))
    print("| Labels | Metric | Accuracy | AUC | EER | VR at 1% FAR |")
    for name, templates, metric in (
        ("None | Cosine", plain, None),
        (
            "None | Hinge on guessed pairs",
            dict(zip(plain, guessed(np.array([*plain.values()])))),
            None,
        ),
        ("Each fold's training pairs | Hinge", plain, "hinge"),
        ("Each fold's training pairs | Whitening", plain, "whitening"),
        ("View 1, which overlaps View 2 | As shipped", shipped, None),
    ):
        print(f"| {name} | {lfw.view_2_cells(templates, metric)} |", flush=True)
    print(f"No face found in {len(wanted) - len(plain)} of {len(wanted):,} photos")

    enrolled = [path for path in firsts if path in shipped]
    gallery = unit(np.array([shipped[path] for path in enrolled]))
    column = {path.parent.name: index for index, path in enumerate(enrolled)}
    for folder in arguments.probes:
        files = sorted(folder.iterdir())
        found = [path for path in lfw.faces(files) if path.stem in column]
        probes = np.array([spartans.describe(read_photo(p).pixels, lfw.found[p]) for p in found])
        ranks = metrics.ranks(probes @ gallery.T, np.array([column[path.stem] for path in found]))
        rates = (f"rank-{k} {100 * np.sum(ranks <= k) / len(files):.1f}" for k in (1, 20))
        print(f"{folder.name}: {', '.join(rates)} among {len(gallery):,}", flush=True)

    photos = [(read_photo(path).pixels, lfw.found[path]) for path in enrolled[:300]]
    start = time.process_time()
    for photo in photos:
        spartans.describe(*photo)
    print(f"{1000 * (time.process_time() - start) / len(photos):.1f} ms of one core a template")


if __name__ == "__main__":
    main()
