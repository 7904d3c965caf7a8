"""Choosing the few views that stand for a track or a person."""

from collections.abc import Iterable

import numpy as np

from canthus.arrays import Floats
from canthus.matchers.deep import OWN
from canthus.triaging.material import FaceView

MOST_VIEWS = 5
_OVERLAPPED = 0.5  # what a view is worth where part of it may be someone else's face
_SAME_MOMENT = 0.95  # a cosine from which a view adds nothing to another


def vector_of(view: FaceView) -> Floats:
    """The shipped descriptor's, which every engine makes."""
    templates = view.sample.templates
    return next(templates[kind] for kind in templates if kind.rpartition("-")[0] == OWN.name)


def worth(view: FaceView) -> float:
    """Of two that are as recognisable as can be measured, the larger is worth a little more."""
    quality = view.quality
    value = quality.score + 0.02 * np.log(max(quality.detail, 1))
    return float(value * (_OVERLAPPED if view.overlapped else 1))


def best_and_varied(views: Iterable[FaceView], most: int = MOST_VIEWS) -> tuple[FaceView, ...]:
    """The best, and then each time the one that is best and least like those already chosen.

    Unsuitable views are passed over, unless there is no other, and then only the best is kept.
    """
    views = list(views)
    usable = [view for view in views if not view.quality.unsuitable]
    if len(usable) <= 1:
        return (max(usable or views, key=worth),)
    worths, vectors = np.array(list(map(worth, usable))), np.array(list(map(vector_of, usable)))
    if not all(overlapped := [view.overlapped for view in usable]):
        # Part of someone else's face would pass for variety. Such a view can only be the best.
        worths[np.array(overlapped) & (worths < worths.max())] = 0
    chosen, likeness = [int(worths.argmax())], np.zeros(len(usable))
    while len(chosen) < most:
        likeness = np.maximum(likeness, vectors @ vectors[chosen[-1]])
        # A square root, so that being unlike the rest cannot make up for being poor.
        gains = worths * np.sqrt(np.maximum(_SAME_MOMENT - likeness, 0))
        if not gains.any():
            break
        chosen.append(int(gains.argmax()))
    return tuple(usable[place] for place in chosen)
