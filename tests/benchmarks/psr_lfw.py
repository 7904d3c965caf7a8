"""How well the PSR alone tells one person from two on an LFW pair list, from the files.

python tests/benchmarks/psr_lfw.py LFW/pairs.txt [--all]

A pair's first photo is the reference. A photo with no face found counts as an error.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from canthus.engine import Engine
from canthus.evaluation import metrics
from canthus.evaluation.pair_list import read_pair_list
from canthus.media.photo import read_photo
from canthus.workflows.correlate import DEFAULTS, psr_of_each
from canthus.workflows.locate import Located, locate

OTHERS = {
    "MACE": replace(DEFAULTS, kind="mace"),
    "MVSDF": replace(DEFAULTS, kind="mvsdf"),
    "ECPSDF": replace(DEFAULTS, kind="ecpsdf"),
    "periocular": replace(DEFAULTS, region="periocular"),
    "pixels": replace(DEFAULTS, channels="pixels"),
}


def central_face(engine, path):
    located = locate(engine, path, "centre")
    return located.face if isinstance(located, Located) else None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path)
    parser.add_argument("--all", action="store_true", help="also the other filters and settings")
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
                psrs[row] = next(psr_of_each([photo(a)], *photo(b), settings))
        scores = psrs[protocol.same], psrs[~protocol.same]
        medians = " | ".join(f"{np.nanmedian(kind):.1f}" for kind in scores)
        rates = f"{metrics.auc(*scores):.3f} | {metrics.eer(*scores):.1%}"
        print(f"| {name} | {rates} | {medians} | {np.isnan(psrs).sum()} |", flush=True)

    probe, *candidates = map(photo, np.flatnonzero([face is not None for face in faces])[:51])
    start = time.process_time()
    count = len(list(psr_of_each(candidates, *probe)))
    print(f"Planes and PSR for {count} candidates: {time.process_time() - start:.2f} s of one core")


if __name__ == "__main__":
    main()
