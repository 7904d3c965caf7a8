"""Make the demo's photos: composites of London subjects that resemble no subject and no other.

python make_demo.py LONDON_LABELS.pickle SFACE.onnx
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from canthus.arrays import Floats, Pixels
from canthus.face import landmarks
from canthus.face.frame import ARCFACE, DESCRIPTOR_SIDE, crop, similarity
from canthus.runtime.network import Network
from canthus_resources import FOLDER
from composites import FRONT, SIDE, Composite, London, compose
from surgical_mask import wear_mask
from teachers import MESH_POINTS, read_labels

DEMO = FOLDER / "demo"
TREES = """Alder Aspen Beech Birch Cedar Cherry Cypress Elm Fir Hawthorn Hazel Holly Hornbeam
Juniper Larch Laurel Linden Maple Myrtle Oak Olive Pine Poplar Rowan Sequoia Spruce Sycamore Walnut
Willow Yew"""
STRANGER = "stranger"
# Two pools of subjects whose faces blend well. Each pool's first list has clear foreheads, and
# gives the sitters.
POOLS = (
    (
        "002 007 010 011 014 019 025 032 034 064 083 086 094 122 127 134",
        "001 013 016 020 038 062 091 097 100 107 112 113 118 124 136 139",
    ),
    (
        "008 017 022 029 037 043 044 061 082 104 115 119 121 130 142",
        "004 005 026 031 041 067 068 070 092 101 103 125 131 137 140 172 173",
    ),
)
DONORS = 4
NEIGHBOURS = 10  # donors come from this many subjects nearest to the sitter in skin tone
TRIALS = 60
SMILE = "smiling_front"
TURNED, MASKED = "Demo Sequoia", "Demo Aspen"
GROUP = ("Demo Cherry", "Demo Walnut", STRANGER, "Demo Linden")


class Judge:
    """Measures likeness by SFace's cosine."""

    def __init__(self, london: London, sface: Path) -> None:
        self._network = Network(
            sface, (1, 3, DESCRIPTOR_SIDE, DESCRIPTOR_SIDE), exact=True, threads=1
        )
        self.subjects = np.array(
            [
                self.describe(
                    london.photo(subject, FRONT).astype(np.uint8),
                    london.mesh(subject, FRONT)[MESH_POINTS, :2],
                )
                for subject in london.subjects
            ]
        )

    def describe(self, pixels: Pixels, points: Floats) -> Floats:
        to_photo = similarity(ARCFACE, landmarks.anchors(points))
        aligned = crop(pixels, to_photo, DESCRIPTOR_SIDE, DESCRIPTOR_SIDE)
        vector = self._network(aligned.transpose(2, 0, 1)[None].astype(np.float32))[0][0]
        return np.asarray(vector / np.linalg.norm(vector))


def nearest_other(vectors: Floats) -> Floats:
    return np.asarray((vectors @ vectors.T - np.eye(len(vectors))).max(1))


def skin_tone(london: London, subject: str) -> float:
    x, y = london.mesh(subject, FRONT)[MESH_POINTS[landmarks.CHEEKS[0]], :2].astype(int)
    return float(london.photo(subject, FRONT)[y - 8 : y + 8, x : x + 16].mean())


def draw(london: London, sitter: str, pool: list[str], random: np.random.Generator) -> Composite:
    tone = skin_tone(london, sitter)
    nearest = sorted(pool, key=lambda subject: abs(skin_tone(london, subject) - tone))
    donors = random.choice(nearest[1 : NEIGHBOURS + 1], DONORS, replace=False)
    shares = 0.12 + (1 - 0.12 * DONORS) * random.dirichlet(np.ones(DONORS), 3)
    weights = random.normal(0, 0.7 / np.sqrt(len(pool)), len(pool))
    reshape = dict(zip(pool, (weights - weights.mean()).tolist()))
    return Composite(sitter, tuple(donors.tolist()), shares, reshape)


def invent(london: London, judge: Judge, random: np.random.Generator) -> list[Composite]:
    """For each sitter, the drawn composite least like any subject or any earlier composite."""
    sitters = [
        (sitter, f"{clear} {others}".split()) for clear, others in POOLS for sitter in clear.split()
    ]
    people, known = [], judge.subjects
    for index in random.permutation(len(sitters)):
        sitter, pool = sitters[index]
        best, least, chosen = draw(london, sitter, pool, random), np.inf, known[0]
        for trial in range(TRIALS):
            person = draw(london, sitter, pool, random)
            if trial > TRIALS // 2:  # keep the best donors, and try other proportions
                person = replace(best, reshape=person.reshape)
            vector = judge.describe(*compose(london, person, FRONT, face_only=True))
            if (likeness := (known @ vector).max()) < least:
                best, least, chosen = person, likeness, vector
        people.append(best)
        known = np.vstack([known, chosen])
    return people


def portrait(pixels: Pixels, points: Floats) -> Pixels:
    centre = points[[landmarks.JAW[0], landmarks.JAW[-1]]].mean(0)
    left, top = np.clip(centre - (180, 215), 0, (SIDE - 360, SIDE - 450)).astype(int)
    return pixels[top : top + 450, left : left + 360]


def side_by_side(photos: list[Pixels], overlap: int = 50) -> Pixels:
    """The studio's backdrop fades from each photo into the next."""
    row = photos[0].astype(np.float32)
    fade = np.linspace(0, 1, overlap)[:, None]
    for photo in photos[1:]:
        seam = row[:, -overlap:] * (1 - fade) + photo[:, :overlap] * fade
        row = np.hstack([row[:, :-overlap], seam, photo[:, overlap:]])
    return np.asarray(cv2.resize(row, None, None, 0.7, 0.7, cv2.INTER_AREA), np.uint8)


def save(pixels: Pixels, name: str) -> None:
    path = DEMO / f"{name}.jpg"
    path.parent.mkdir(parents=True, exist_ok=True)
    comment = "Composite of no real person. Source: DeBruine and Jones, 2017, CC BY 4.0."
    Image.fromarray(pixels).save(path, quality=88, optimize=True, comment=comment)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("sface", type=Path)
    arguments = parser.parse_args()
    london = London(read_labels([arguments.labels]))
    judge, random = Judge(london, arguments.sface), np.random.default_rng(0)
    labels = [*(f"Demo {tree}" for tree in TREES.split()), STRANGER]
    invented = invent(london, judge, random)
    vectors = np.array([judge.describe(*compose(london, person, FRONT)) for person in invented])
    loner = int(nearest_other(vectors).argmin())
    invented[loner], invented[-1] = invented[-1], invented[loner]
    people = dict(zip(labels, invented, strict=True))

    neutral = {label: compose(london, person, FRONT) for label, person in people.items()}
    smiling = {label: compose(london, person, SMILE) for label, person in people.items()}
    for label in labels[:-1]:
        save(portrait(*neutral[label]), f"gallery/{label}/neutral")
        save(portrait(*smiling[label]), f"second/{label}/smiling")
    save(portrait(*compose(london, people[TURNED], "neutral_left_3quarter")), "probes/turned")
    pixels, points = smiling[MASKED]
    save(portrait(wear_mask(pixels, points, random), points), "probes/masked")
    save(portrait(*neutral[STRANGER]), "probes/stranger")
    save(side_by_side([smiling[label][0] for label in GROUP]), "probes/group")
    group = [label for label in GROUP if label != STRANGER]
    shown = {"turned": [TURNED], "masked": [MASKED], "stranger": [], "group": group}
    (DEMO / "probes.json").write_text(json.dumps(shown, indent=2) + "\n")

    first, second = (np.array([judge.describe(*p) for p in v.values()]) for v in (neutral, smiling))
    for name, cosines in (
        ("a person's two photos", np.diag(first @ second.T)),
        ("the most alike other person", nearest_other(first)),
        ("the most alike London subject", (first @ judge.subjects.T).max(1)),
        ("a London subject and the most alike other", nearest_other(judge.subjects)),
    ):
        print(f"{name}: least, median, most", np.quantile(cosines, (0, 0.5, 1)).round(2))


if __name__ == "__main__":
    main()
