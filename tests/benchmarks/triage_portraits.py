"""How triage groups portraits, counted in pairs of photos.

python triage_portraits.py DATA SET...

    tune, report   100 other people of LFW each, with six photos a person
    london         66 people, frontal and at three quarters, neutral and smiling
    pointing       15 people in two sittings, turned up to 45 degrees
    cctv           34 people of FRMDB, with five real CCTV stills each

A photo counts by its central face. One in which that is not found, or is too poor, is in no pair.
"""

import random
import sys
from collections import Counter
from math import comb
from pathlib import Path

import numpy as np
from PIL import Image

from canthus.engine import Engine
from canthus.progress import finish
from canthus.workflows.triage import triage


def photos_of(data, name):
    if name == "london":
        return sorted(p for p in data.glob("london/people/*/*") if "profile" not in p.name)
    if name == "pointing":
        return sorted(p for p in data.glob("pointing04/*/*tilt+0*") if "60" not in p.name)
    if name == "cctv":
        return sorted(data.glob("frmdb/cctv/*/*"))
    folders = (sorted(each.iterdir()) for each in sorted(data.glob("lfw/people/*")))
    half = [photos[:6] for photos in folders if len(photos) >= 6][name == "tune" :: 2]
    random.Random(0).shuffle(half)
    return [photo for photos in half[:100] for photo in photos]


def score(found):
    central = {}
    for person in found.people:
        for track in person.tracks:
            (x, y, width, height), size = (
                track.boxes[0],
                Image.open(found.sources[track.source].file).size,
            )
            off = np.hypot(x + width / 2 - size[0] / 2, y + height / 2 - size[1] / 2)
            central[track.source] = min(central.get(track.source, (np.inf,)), (off, person.number))
    names = [source.file.parent.name for source in found.sources]

    def pairs(labels):
        return sum(comb(count, 2) for count in Counter(labels).values())

    right = pairs((names[source], number) for source, (_, number) in central.items())
    groups = [number for _, number in central.values()]
    return {
        "photos": len(names),
        "people": len(set(names)),
        "groups": len(set(groups)),
        "pairs right, %": round(100 * right / pairs(groups), 2),
        "of the true pairs, %": round(100 * right / pairs(names), 2),
    }


if __name__ == "__main__":
    engine = Engine()
    for name in sys.argv[2:]:
        found = finish(triage(engine, photos_of(Path(sys.argv[1]), name), interim=False))
        print(name, score(found), flush=True)
