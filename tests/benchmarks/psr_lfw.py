"""How well the PSR alone tells one person from two on an LFW pair list, from the files.

python tests/benchmarks/psr_lfw.py LFW/pairs.txt [--all] [--searches 200]

A pair's first photo is the reference. A photo with no face found counts as an error.
With --searches it also counts the correct searches in which a listed stranger has a higher PSR.
"""

import argparse
import time
from contextlib import suppress
from dataclasses import replace
from itertools import starmap
from pathlib import Path

import numpy as np

from canthus.correlation.pairs import DEFAULTS, planes_against
from canthus.engine import Engine
from canthus.errors import InputError
from canthus.evaluation import metrics
from canthus.evaluation.conditions import small
from canthus.evaluation.pair_list import read_pair_list
from canthus.face.choice import choose_face
from canthus.media.photo import read_photo
from canthus.workflows.locate import Located, locate

ENROLLED, LISTED = 2000, 20
OTHERS = {
    "MACE": replace(DEFAULTS, kind="mace"),
    "MVSDF": replace(DEFAULTS, kind="mvsdf"),
    "ECPSDF": replace(DEFAULTS, kind="ecpsdf"),
    "periocular": replace(DEFAULTS, region="periocular"),
    "Walsh": replace(DEFAULTS, channels="walsh"),
    "pixels": replace(DEFAULTS, channels="pixels"),
}


def central_face(engine, path):
    located = locate(engine, path, "centre")
    return located.face if isinstance(located, Located) else None


def psr_or_nan(references, probe, settings):
    """Walsh channels and pixels give a profile no PSR."""
    psrs = np.full(len(references), np.nan)
    with suppress(InputError):
        plane_of = planes_against(*probe, settings)
        for row, reference in enumerate(references):
            with suppress(InputError):
                psrs[row] = plane_of(*reference).psr
    return psrs


def outdone(engine, protocol, photo, count):
    """Small probes, ranked by the descriptor's cosine among one photo of each person."""
    describe, people = engine.describers["deep"].describe, {}
    one_each = {protocol.photos[a].parent: (a, b) for a, b in protocol.pairs[protocol.same]}
    pairs = [(a, b) for a, b in list(one_each.values())[:count] if photo(a)[1] and photo(b)[1]]
    for index in [*(a for a, _ in pairs), *protocol.pairs.ravel()]:
        if len(people) < ENROLLED and photo(index)[1]:
            people.setdefault(protocol.photos[index].parent, index)
    enrolled = np.array(list(people.values()))
    vectors, beaten = np.array([describe(*photo(index)) for index in enrolled]), []
    for a, b in pairs:
        pixels = small(*photo(b), np.random.default_rng(b))
        if face := choose_face(engine.finder.find(pixels), "centre", pixels):
            listed = enrolled[np.argsort(-vectors @ describe(pixels, face))[:LISTED]]
            if listed[0] == a:
                references = [photo(index) for index in listed]
                both = (
                    psr_or_nan(references, (pixels, face), s) for s in (DEFAULTS, OTHERS["Walsh"])
                )
                beaten.append([(psrs[1:] > psrs[0]).any() for psrs in both])
    default, walsh = np.sum(beaten, 0)
    print(
        f"Of {len(beaten)} correct searches among {len(enrolled)}, a listed stranger has a higher"
    )
    print(f"PSR in {default} with the default, and in {walsh} with Walsh channels.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--all", action="store_true", help="also the other filters and settings")
    parser.add_argument("--searches", type=int, default=0, help="how many small probes")
    arguments = parser.parse_args()
    engine, protocol = Engine(threads=1), read_pair_list(arguments.pairs)
    faces = [central_face(engine, path) for path in protocol.photos]

    def photo(index):
        return read_photo(protocol.photos[index]).pixels, faces[index]

    print("| Settings | AUC | EER | Same: median | Different: median | Failed pairs |")
    for name, settings in ({"default": DEFAULTS} | (OTHERS if arguments.all else {})).items():
        psrs = np.full(len(protocol.pairs), np.nan)
        for row, (a, b) in enumerate(protocol.pairs):
            if faces[a] and faces[b]:
                psrs[row] = psr_or_nan([photo(a)], photo(b), settings)[0]
        scores = psrs[protocol.same], psrs[~protocol.same]
        medians = " | ".join(f"{np.nanmedian(kind):.1f}" for kind in scores)
        rates = f"{metrics.auc(*scores):.3f} | {metrics.eer(*scores):.1%}"
        print(f"| {name} | {rates} | {medians} | {np.isnan(psrs).sum()} |", flush=True)

    if arguments.searches:
        outdone(engine, protocol, photo, arguments.searches)
    probe, *candidates = map(photo, np.flatnonzero([face is not None for face in faces])[:51])
    start = time.process_time()
    count = len(list(starmap(planes_against(*probe), candidates)))
    print(f"Planes and PSR for {count} candidates: {time.process_time() - start:.2f} s of one core")


if __name__ == "__main__":
    main()
