"""The periocular pictures that features are taken from: one for a photo, several for training."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from canthus.arrays import Booleans, Floats, Pixels
from canthus.face.face import Face
from canthus.matchers.spartans.recipe import Features
from canthus.synthesis.mesh import generic_face
from canthus.synthesis.model import FaceModel, build_model
from canthus.synthesis.render import View, generic_part, render, render_on_generic
from canthus.synthesis.window import WINDOWS, RenderWindow, level_window

WIDE = RenderWindow(96, 48, eye_distance=40, eye_row=28)  # from above the brows to the cheekbones
# The paper's ranges for near-frontal sets. A frontalized photo is off only by its pose's error.
_POSE_RANGE = {"levelled": (15, 10), "frontal": (5, 5), "shape-free": (5, 5)}


@dataclass(frozen=True, eq=False)
class Periocular:
    pixels: Pixels
    shown: Floats  # (height, width), 0 to 1: whether the photo shows this place
    yaw: float  # the photo's, which decides how much each half counts
    points: Floats  # (79, 2): the landmarks, turned frontal
    visible: Booleans  # (79,)


def window_of(features: Features) -> RenderWindow:
    return WINDOWS["periocular"] if features.encoding in ("pixels", "codes") else WIDE


def periocular(pixels: Pixels, face: Face, features: Features) -> Periocular:
    window = window_of(features)
    if features.alignment == "shape-free":
        model = build_model(pixels, face, window.eye_distance, generic_part(window))
        view = render_on_generic(replace(model, yaw=0.0), window)  # see `_render` for the yaw
        return _framed(view.pixels, view.own, model, face)
    model = build_model(pixels, face, window.eye_distance)
    if features.alignment == "levelled":
        levelled = level_window(pixels, face, window)
        return _framed(levelled, np.ones(levelled.shape[:2], np.float32), model, face)
    view = _render(model, features, 0, 0)
    return _framed(view.pixels, view.own, model, face)


def synthesized(
    pixels: Pixels, face: Face, features: Features, count: int, random: np.random.Generator
) -> list[Periocular]:
    """`count` more views of one photo, at other poses and, if frontalized, in other light."""
    model = build_model(pixels, face, window_of(features).eye_distance)
    views = []
    for yaw, pitch in random.uniform(-1, 1, (count, 2)) * _POSE_RANGE[features.alignment]:
        view = _render(model, features, yaw, pitch)
        if features.alignment == "levelled":
            views.append(_framed(view.pixels, np.ones_like(view.own), model, face))
        else:
            views.append(_framed(_relit(view, features, random), view.own, model, face))
    return views


def _framed(pixels: Pixels, shown: Floats, model: FaceModel, face: Face) -> Periocular:
    points = model.vertices[: len(face.points), :2].copy()  # a slice would keep the mesh alive
    return Periocular(pixels, shown, model.yaw, points, face.visible)


def _render(model: FaceModel, features: Features, yaw: float, pitch: float) -> View:
    vertices = generic_face()[1] if features.alignment == "shape-free" else model.vertices
    # A yaw of 0 stops the renderer from replacing the far half by the near half's mirror image.
    # The far half's own texture looks worse, but tells more about the person.
    return render(replace(model, vertices=vertices, yaw=0.0), yaw, pitch, window_of(features))


def _relit(view: View, features: Features, random: np.random.Generator) -> Pixels:
    """The view under a random lamp on its own depth, with a random gamma and colour cast."""
    depth = np.nan_to_num(view.depth, nan=0.8) * window_of(features).eye_distance
    down, across = np.gradient(cv2.GaussianBlur(depth, (0, 0), 1))
    lamp = random.normal(0, (0.7, 0.8))
    lit = (lamp[0] * across + lamp[1] * down + 1) / np.sqrt(across**2 + down**2 + 1)
    shading = np.maximum(lit / np.sqrt(lamp @ lamp + 1), 0) + 0.3
    gain = (shading / np.median(shading))[..., None] ** 0.7 * random.lognormal(0, 0.08, 3)
    relit: Floats = 255 * (view.pixels / 255) ** random.lognormal(0, 0.25) * gain
    return np.clip(relit, 0, 255).astype(np.uint8)
