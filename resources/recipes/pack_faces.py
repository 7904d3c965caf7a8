"""Pack the labelled photos into the one small file that the networks train from.

python pack_faces.py OUT.pickle --fairface LABELS... --ages fairface_label_train.csv
    --lfw LABELS --scenes LABELS
"""

import argparse
import csv
import pickle
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import cv2
import numpy as np

from canthus.arrays import Floats
from canthus.face import landmarks
from canthus.face.face import Face
from canthus.face.frame import FACE_HEIGHT, CropFrame
from face_bank import BOXED, IGNORED, POINTED
from five_points import shape_through
from teachers import MESH_POINTS, read_labels

CHILDREN = ("0-2", "03-Sep")
AGREEMENT = 0.33  # most mean distance between the two teachers' anchors, in eye distances


def central_points(row: dict[str, Any], centre: Floats) -> tuple[Floats, bool] | None:
    """The central face's points, and whether they are precise."""
    faces = row["faces"][row["faces"][:, 14] > 0.55]
    if not len(faces):
        return None
    face = faces[np.argmin(np.linalg.norm(faces[:, :2] + faces[:, 2:4] / 2 - centre, axis=1))]
    anchors = face[4:14].reshape(5, 2)
    rough = shape_through(anchors)
    if row["mesh"] is None:
        return rough, False
    points = row["mesh"][MESH_POINTS, :2]
    apart = (
        np.linalg.norm(landmarks.anchors(points) - anchors, axis=1).mean() / face[3] * FACE_HEIGHT
    )
    mesh_yaw, rough_yaw = (abs(Face(shape).pose.yaw) for shape in (points, rough))
    # Neither teacher is good at profiles, but there the mesh turns too little.
    if rough_yaw > max(55, mesh_yaw + 20):
        return (rough if apart > AGREEMENT else (points + rough) / 2), False
    return points, bool(apart < AGREEMENT)


def encode(image: Any, quality: int) -> bytes:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def portrait(image: Any, points: Floats, side: int, **facts: Any) -> dict[str, Any]:
    """A square photo scaled to `side`, with its points in 64ths of a pixel."""
    points = (points + 0.5) * side / len(image) - 0.5
    small = cv2.resize(image, (side, side), interpolation=cv2.INTER_AREA)
    face = Face(points)
    frame = CropFrame.of(face.camera)
    grey = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY)[side // 4 : -side // 4, side // 4 : -side // 4]
    return {
        "photo": encode(small, 92),
        "points": np.round(points * 64).astype(np.int16).tobytes(),
        "frame": (frame.x, frame.y, frame.height, frame.roll),
        "yaw": face.pose.yaw,
        "sharpness": float(cv2.Laplacian(grey, cv2.CV_32F).std() / (grey.std() + 10)),
        "masked": False,
        "child": False,
    } | facts


def portraits(
    labels: dict[str, Any], side: int, source: str, children: set[str]
) -> Iterator[dict[str, Any]]:
    for path, row in labels.items():
        image = cv2.imread(path)
        assert image is not None, path
        if found := central_points(row, np.array(image.shape[:2]) / 2):
            child = Path(path).name in children
            yield portrait(image, found[0], side, precise=found[1], source=source, child=child)


def drawn_boxes(path: Path) -> Iterator[tuple[Floats, bool]]:
    """The mask set's own boxes, raised from the brows to the forehead, and who is masked."""
    tree = ElementTree.parse(path.parent.parent / "annotations" / f"{path.stem}.xml")
    for item in tree.iter("object"):
        left, top, right, bottom = (
            float(item.findtext(f"bndbox/{n}", "")) for n in ("xmin", "ymin", "xmax", "ymax")
        )
        raised = 0.2 * (bottom - top)
        box = np.array([left, top - raised, right - left, bottom - top + raised])
        yield box, item.findtext("name") == "with_mask"


def scene_faces(
    rows: Floats, boxes: list[tuple[Floats, bool]]
) -> Iterator[tuple[list[float], bool]]:
    """Each face as (centre, height, five points, what is known), and whether it is masked."""
    unseen = dict(enumerate(boxes))
    for row in rows:
        centre, known, masked = row[:2] + row[2:4] / 2, POINTED if row[14] > 0.8 else IGNORED, False
        for index, (box, has_mask) in unseen.items():
            if np.linalg.norm(box[:2] + box[2:] / 2 - centre) < 0.35 * box[3]:
                known, masked = POINTED if row[14] > 0.6 else BOXED, has_mask
                del unseen[index]
                break
        yield [*centre, row[3], *row[4:14], known], masked
    for box, masked in unseen.values():
        yield [*(box[:2] + box[2:] / 2), box[3], *[0.0] * 10, BOXED], masked


def cut_out(image: Any, face: list[float], masked: bool) -> dict[str, Any]:
    """A scene's face as a portrait: the landmarker's only sight of real masks."""
    side = round(2 * face[2])
    corner = np.array(face[:2]) - side / 2
    shift = np.column_stack([np.eye(2), -corner])
    part = cv2.warpAffine(image, shift, (side, side), borderValue=(128, 128, 128))
    points = shape_through(np.reshape(face[3:13], (5, 2)) - corner)
    return portrait(part, points, 160, precise=False, source="scene", masked=masked)


def scene(path: Path, rows: Floats, wide: bool) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """A photo with YuNet's rows, and for one of the mask set's wide scenes its faces cut out."""
    image = cv2.imread(str(path))
    assert image is not None, path
    found = list(scene_faces(rows, list(drawn_boxes(path)) if wide else []))
    table = np.array([face for face, _ in found], np.float32).reshape(-1, 14)
    cut = [cut_out(image, *f) for f in found if wide and f[0][13] == POINTED and f[0][2] >= 24]
    return {"photo": encode(image[:512, :512], 88), "faces": table.tolist(), "wide": wide}, cut


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    for name in ("fairface", "lfw", "scenes"):
        parser.add_argument(f"--{name}", type=Path, nargs="+", required=True)
    parser.add_argument("--ages", type=Path, required=True)
    arguments = parser.parse_args()
    ages = csv.DictReader(arguments.ages.read_text().splitlines())
    children = {Path(row["file"]).name for row in ages if row["age"] in CHILDREN}
    lfw, masks = read_labels(arguments.lfw), read_labels(arguments.scenes)
    faces = [
        *portraits(read_labels(arguments.fairface), 128, "fairface", children),
        *portraits(lfw, 224, "lfw", set()),
    ]
    scenes = []
    for path, row in (masks | lfw).items():
        packed, cut = scene(Path(path), row["faces"], wide=path in masks)
        scenes.append(packed)
        faces += cut
    arguments.out.write_bytes(pickle.dumps({"portraits": faces, "scenes": scenes}))


if __name__ == "__main__":
    main()
