"""Build two more sets in the layout that the shared identify.py ranks, with London among LFW.

python tests/benchmarks/hard_sets.py DATA OUT

OUT/500 has 500 people, with three-quarter views and tight grey crops as probes. OUT/all has all of
LFW's people as well as London's, with full profiles as probes.
"""

import shutil
import sys
from pathlib import Path

import cv2

from canthus.face.choice import choose_face
from canthus.face.finder import Finder
from canthus.media.photo import read_photo


def put(source, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def main():
    data, out = map(Path, sys.argv[1:])
    london, lfw = (sorted((data / name / "people").iterdir()) for name in ("london", "lfw"))
    some = [person for person in lfw if len(list(person.iterdir())) > 1][::3][: 500 - len(london)]
    for name, others, view in (("500", some, "3quarter"), ("all", lfw, "profile")):
        for person in others:
            put(min(person.iterdir()), out / name / "gallery" / person.name / "first.jpg")
        for person in london:
            put(person / "neutral_front.jpg", out / name / "gallery" / person.name / "first.jpg")
            for path in person.glob(f"*_{view}.jpg"):
                put(path, out / name / path.stem / f"{person.name}.jpg")
    finder, crops = Finder(), out / "500" / "tight_grey"
    crops.mkdir()
    for person in some:
        pixels = read_photo(sorted(person.iterdir())[1]).pixels
        left, top, width, height = map(
            round, choose_face(finder.find(pixels), "centre", pixels).box
        )
        face = pixels[max(top, 0) : top + height, max(left, 0) : left + width]
        cv2.imwrite(str(crops / f"{person.name}.png"), cv2.cvtColor(face, cv2.COLOR_RGB2GRAY))


if __name__ == "__main__":
    main()
