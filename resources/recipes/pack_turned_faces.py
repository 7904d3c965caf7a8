"""Pack photos for training on from the shipped networks, with as many turned faces as there are.

python pack_turned_faces.py OUT.pickle DATA FAIRFACE_TRAIN.csv MASK_SCENES YUNET.onnx

The shipped landmarker labels the faces that it places well, and YuNet the profiles.
"""

import argparse
import csv
import pickle
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from canthus.arrays import Floats
from canthus.face import landmarks
from canthus.face.face import Face
from canthus.face.frame import GREY, CropFrame
from canthus.face.landmarker import Landmarker
from five_points import points_for_crop, shape_through
from label_faces import yunet_rows
from pack_faces import AGREEMENT, CHILDREN, portrait, scene

TURNED, LOWERED = 45, -22  # degrees of yaw and pitch, past which every FairFace photo is taken
OTHERS = 12  # one in so many of the rest is taken
# Between these yaws, by YuNet's points, the label passes from the landmarker to YuNet.
HANDOVER = (48, 66)


class Teachers:
    def __init__(self, yunet: Path) -> None:
        self.yunet = cv2.FaceDetectorYN.create(str(yunet), "", (160, 160), 0.45)
        self._landmarker = Landmarker(threads=1)

    def anchors(self, image: Any, side: int) -> Floats | None:
        """YuNet's five points of the central face, with the padded photo scaled to `side`."""
        pad = len(image) // 4
        padded = cv2.copyMakeBorder(image, pad, pad, pad, pad, cv2.BORDER_CONSTANT, value=GREY)
        rows = yunet_rows(self.yunet, padded, side)
        apart = np.linalg.norm(rows[:, :2] + rows[:, 2:4] / 2 - len(padded) / 2, axis=1)
        return rows[apart.argmin(), 4:14].reshape(5, 2) - pad if len(rows) else None

    def points(self, image: Any, side: int) -> Floats | None:
        """None where the teachers find no face, or disagree."""
        one, other = (self.anchors(view, side) for view in (image, image[:, ::-1]))
        if one is None or other is None:
            return None
        other = (other * (-1, 1) + (len(image) - 1, 0))[[1, 0, 2, 4, 3]]
        rough = Face(points_for_crop((one + other) / 2))
        if np.linalg.norm(one - other, axis=1).mean() > AGREEMENT * rough.camera.scale:
            return None
        share = float(np.interp(abs(rough.pose.yaw), HANDOVER, (0, 1)))
        if share == 1:
            return rough.points
        pixels = np.ascontiguousarray(image[..., ::-1])
        frame = self._landmarker.fit(pixels, CropFrame.of(rough.camera)).frame
        fine = self._landmarker.fit_both_ways(pixels, frame).face
        apart = np.linalg.norm(landmarks.anchors(fine.points - rough.points), axis=1).mean()
        if fine.confidence < 0.9 or apart > AGREEMENT * rough.camera.scale:
            return rough.points if share > 0.5 else None
        return fine.points + share * (rough.points - fine.points)


def fairface(teachers: Teachers, table: Path) -> Iterator[dict[str, Any]]:
    for number, row in enumerate(csv.DictReader(table.read_text().splitlines())):
        path = table.parent / "fair_face" / row["file"]
        if not path.exists():
            continue
        glimpse = teachers.anchors(cv2.imread(str(path), cv2.IMREAD_REDUCED_COLOR_4), 64)
        pose = None if glimpse is None else Face(shape_through(glimpse)).pose
        if not pose or abs(pose.yaw) > TURNED or pose.pitch < LOWERED or number % OTHERS == 0:
            yield from labelled(teachers, path, "fairface", 128, 128, row["age"] in CHILDREN)


def labelled(
    teachers: Teachers, path: Path, source: str, seen_at: int, side: int, child: bool = False
) -> Iterator[dict[str, Any]]:
    image = cv2.imread(str(path))
    if (points := teachers.points(image, seen_at)) is not None:
        yield portrait(image, points, side, precise=True, source=source, child=child)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("out", "data", "fairface", "scenes", "yunet"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    teachers, lfw = Teachers(arguments.yunet), arguments.data / "lfw"
    faces, scenes = list(fairface(teachers, arguments.fairface)), []
    for name in (lfw / "train-people.txt").read_text().split():
        faces += labelled(teachers, min((lfw / "people" / name).iterdir()), "lfw", 192, 224)
    london = sorted((arguments.data / "london/people").iterdir())
    for path in (path for person in london[: len(london) // 2] for path in person.iterdir()):
        faces += labelled(teachers, path, "london", 224, 224)
    for path in sorted(arguments.scenes.iterdir()):
        rows = yunet_rows(teachers.yunet, cv2.imread(str(path)), 512)
        packed, cut = scene(path, rows, wide=True)
        scenes.append(packed)
        faces += cut
    arguments.out.write_bytes(pickle.dumps({"portraits": faces, "scenes": scenes}))


if __name__ == "__main__":
    main()
