"""A face model seen from another direction."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from canthus.arrays import Booleans, Floats, Pixels
from canthus.face.frame import GREY
from canthus.face.shape import Pose
from canthus.synthesis.mesh import MeshPart, generic_face
from canthus.synthesis.model import FaceModel
from canthus.synthesis.raster import Coverage, rasterize, vertex_areas
from canthus.synthesis.window import WINDOWS, Region, RenderWindow, cut_out

MAX_YAW = 60.0  # degrees either way; the generic depth is not to be trusted further
MAX_PITCH = 30.0
# Texture stretched this many times starts to give way, and is gone before it can streak.
_STRETCH_FADES, _STRETCH_ENDS = 2.0, 4.0


@dataclass(frozen=True, eq=False)
class View:
    """Where the photo does not show the surface, its mirror half stands in, or else flat grey."""

    pixels: Pixels
    depth: Floats  # (height, width), eye distances away from the camera; NaN beside the face
    own: Floats  # (height, width), 0 to 1: the share of a pixel that shows this very place
    mirrored: Floats  # the share taken from the face's other half

    @property
    def mask(self) -> Booleans:
        """(height, width): True where the photo, and not grey, gave the pixel."""
        return self.own + self.mirrored > 0.5


def render(
    model: FaceModel,
    yaw: float = 0.0,
    pitch: float = 0.0,
    region: Region | RenderWindow = "face",
    size: tuple[int, int] | None = None,
) -> View:
    """The face at an absolute `Pose`, with level eyes. `size` is width and height."""
    window = region if isinstance(region, RenderWindow) else WINDOWS[region]
    if size is not None:
        window = window.resized(*size)
    turned = _turned(model.vertices, yaw, pitch, window)
    triangles = generic_face()[0].triangles
    texture, values = _paint(model, _areas(turned, window), yaw, window)
    return _view(texture, *rasterize(turned, triangles, values, window.width, window.height))


def render_on_generic(model: FaceModel, window: RenderWindow) -> View:
    """What `render` gives for this texture on the generic face, seen from the front, but sooner."""
    coverage, areas = _generic_view(window)
    texture, values = _paint(model, areas, 0, window)
    return _view(texture, coverage.depth, coverage.interpolate(values))


@cache
def generic_part(window: RenderWindow) -> MeshPart:
    """All that `render_on_generic` reads of a model."""
    coverage, _ = _generic_view(window)
    return generic_face()[0].part(coverage.corners[:, np.isfinite(coverage.depth)])


@cache
def _generic_view(window: RenderWindow) -> tuple[Coverage, Floats]:
    mesh, generic = generic_face()
    turned = _turned(generic, 0, 0, window)
    return Coverage.of(turned, mesh.triangles, window.width, window.height), _areas(turned, window)


def _turned(vertices: Floats, yaw: float, pitch: float, window: RenderWindow) -> Floats:
    """(n, 3): the column and row in the window, and the depth in eye distances."""
    pivot = np.array([0, 0, window.pivot_depth], np.float32)
    rotation = Pose(yaw, pitch).rotation.astype(np.float32)
    turned: Floats = vertices @ rotation.T + (pivot - rotation @ pivot)
    for axis in (0, 1):
        turned[:, axis] = window.eye_distance * turned[:, axis] + window.origin[axis]
    return turned


def _areas(turned: Floats, window: RenderWindow) -> Floats:
    """(n,): how much of the view lies around each vertex, in square eye distances."""
    return vertex_areas(turned, generic_face()[0].triangles) / window.eye_distance**2


def _paint(
    model: FaceModel, needed: Floats, yaw: float, window: RenderWindow
) -> tuple[Pixels, Floats]:
    """The texture, and (n, 6): each vertex's place there and its trust, and its mirror twin's."""
    mirror = generic_face()[0].mirror
    texture, places = model.texture, model.places
    if model.scale > 1.2 * window.eye_distance:
        texture, places = cut_out(texture, places, window.eye_distance / model.scale)
    own = _trust(model.seen, model.areas, needed)
    mirrored = _trust(model.seen[mirror], model.areas[mirror], needed)
    if model.yaw:
        own *= 1 - mirrored * _far_side(model, yaw)
    return texture, np.vstack([places.T, own, places.T.take(mirror, 1), mirrored]).T


def _view(texture: Pixels, depth: Floats, planes: Floats) -> View:
    own_pixels, own = _sample(texture, *planes[:3])
    mirrored_pixels, mirrored = _sample(texture, *planes[3:])
    mirrored *= 1 - own
    grey = np.float32(GREY[0])
    mixed = (own_pixels - grey) * cv2.merge([own] * 3) + (grey + 0.5)
    mixed += (mirrored_pixels - grey) * cv2.merge([mirrored] * 3)
    return View(mixed.astype(np.uint8), np.where(np.isinf(depth), np.nan, depth), own, mirrored)


def _trust(seen: Floats, available: Floats, needed: Floats) -> Floats:
    """(n,), 0 to 1: whether the photo's `available` area can fill the view's `needed` area."""
    stretch = np.abs(needed) / np.maximum(available, 1e-9)
    trust: Floats = seen * np.clip(
        (_STRETCH_ENDS - stretch) / (_STRETCH_ENDS - _STRETCH_FADES), 0, 1
    )
    return trust


def _far_side(model: FaceModel, yaw: float) -> Floats:
    """(n,), 0 to 1: the half that the photo turned away, as far as this view turns it back.

    Small errors of depth there would drag the nose or the background across the cheek.
    """
    side = 1.0 if model.yaw > 0 else -1.0
    turned_back = np.radians(np.clip(side * (model.yaw - yaw), 0, abs(model.yaw)))
    reach = side * max(float(np.sin(turned_back)) - 0.2, 0)
    far: Floats = np.clip(12 * reach * model.vertices[:, 0] - 0.5, 0, 1)
    return far


def _sample(texture: Pixels, columns: Floats, rows: Floats, trust: Floats) -> tuple[Pixels, Floats]:
    """The texture at the given places, and their trust, which ends at the photo's edge."""
    height, width = texture.shape[:2]
    inside = (columns >= -0.5) & (columns <= width - 0.5) & (rows >= -0.5) & (rows <= height - 0.5)
    pixels = cv2.remap(texture, columns, rows, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(pixels, np.uint8), np.clip(trust, 0, 1) * inside
