"""One person's 3D face: the generic depth under their own landmarks, textured by their photo."""

from dataclasses import dataclass

import numpy as np

from canthus.arrays import Floats, Integers, Pixels
from canthus.face import landmarks
from canthus.face.face import Face
from canthus.face.frame import inside, similarity, transform
from canthus.face.shape import mean_shape
from canthus.synthesis.mesh import MeshPart, generic_face
from canthus.synthesis.raster import rasterize, vertex_areas
from canthus.synthesis.window import cut_out

DETAIL = 160  # the most pixels between the eyes that a texture keeps
_EYES = np.array([(-0.5, 0), (0.5, 0)])
_STIFFNESS = 0.2  # holds a landmark to the mean face in a direction that the photo foreshortens
_SHADOW_MAP = 80  # side of the z-buffer that finds what the photo's own view hid
_CLEARANCE = 0.12  # eye distances behind the nearest surface at which a vertex is hidden
# By yaw, the eye distances inside a turned face's leading outline that may really be background.
_MARGINS = (25, 45, 70), (0, 0.1, 0.25)


@dataclass(frozen=True, eq=False)
class FaceModel:
    """A row for each vertex of the generic mesh."""

    vertices: Floats  # (n, 3), frontal, in the mean shape's axes and units
    texture: Pixels  # the photo around the face
    scale: float  # the texture's pixels between the eyes, were the face frontal
    yaw: float  # the photo's
    places: Floats  # (n, 2) in the texture
    areas: Floats  # (n,): how much of the photo lies around the vertex, in square eye distances
    seen: Floats  # (n,), 0 to 1; 0 where covered, or hidden behind another part of the face


def build_model(
    pixels: Pixels, face: Face, detail: float = DETAIL, part: MeshPart | None = None
) -> FaceModel:
    """Eq. 1-2. A turned photo's landmarks are first turned frontal on the generic depth.

    With `part`, the rest of the face counts as not seen, which saves time.
    """
    mesh, generic = generic_face()
    part = part or MeshPart(np.arange(len(generic)), mesh.triangles)
    camera = face.camera
    offsets = (face.points - camera.project(mean_shape())) / camera.scale
    turned = generic @ camera.rotation.T.astype(np.float32)
    # The renderer cuts at the photo's edge to the pixel, so points beyond it cover nothing.
    shown = face.visible | ~inside(face.points, pixels)
    frontal = _frontal_landmarks(offsets, camera.rotation)
    warped = mesh.warp(np.column_stack([offsets, frontal, shown]))
    for axis in (0, 1):
        turned[:, axis] += warped[:, axis]
    zoom = min(detail / camera.scale, 1)
    in_photo = [camera.scale * turned[:, axis] + camera.offset[axis] for axis in (0, 1)]
    texture, places = cut_out(pixels, np.transpose(in_photo), zoom)
    uncovered = np.clip(4 * warped[:, 4] - 1.8, 0, 1)
    return FaceModel(
        np.column_stack([warped[:, 2], warped[:, 3], generic[:, 2]]),
        texture,
        zoom * camera.scale,
        face.pose.yaw,
        places,
        vertex_areas(turned, part.triangles),
        uncovered * _unhidden(turned, face.pose.yaw, part.vertices),
    )


def _frontal_landmarks(offsets: Floats, rotation: Floats) -> Floats:
    """(79, 2): the x and y that explain the photo's `offsets` from the mean face seen alike."""
    seen = rotation[:2, :2]
    gram = seen.T @ seen
    moves = offsets @ seen @ np.linalg.inv(gram + _STIFFNESS * (np.eye(2) - gram))
    # The more a face is turned, the less its photo says about asymmetry.
    symmetric = (moves + moves[landmarks.MIRROR] * (-1, 1)) / 2
    moves += min(2 * abs(rotation[2, 0]), 1) * (symmetric - moves)
    points = mean_shape()[:, :2] + moves
    return transform(points, similarity(landmarks.anchors(points)[:2], _EYES))


def _unhidden(turned: Floats, yaw: float, wanted: Integers) -> Floats:
    """(n,): 1 for the wanted vertices that the camera sees, fading to 0 behind a nearer surface."""
    x, y, z = turned.T
    flat = np.array([x - x.min(), y - y.min()])
    zoom = (_SHADOW_MAP - 1) / flat.max()
    flat *= zoom
    columns, rows = np.rint(places := flat.take(wanted, 1)).astype(int)
    on_map, no_values = np.vstack([flat, z]).T, np.empty((len(turned), 0), np.float32)
    size = _SHADOW_MAP, int(rows.max()) + 1
    nearest, _ = rasterize(on_map, generic_face()[0].triangles, no_values, *size)
    shares = np.clip(2 - 2 * (z[wanted] - nearest[rows, columns]) / _CLEARANCE, 0, 1)
    if (margin := float(np.interp(abs(yaw), *_MARGINS))) > 0:
        across = np.arange(_SHADOW_MAP) * np.sign(yaw)
        outline = np.where(np.isfinite(nearest), across, -np.inf).max(1)
        within = (outline[rows] - np.sign(yaw) * places[0]) / zoom
        shares *= np.clip(3 * within / margin - 2, 0, 1)
    unhidden = np.zeros(len(turned), np.float32)
    unhidden[wanted] = shares
    return unhidden
