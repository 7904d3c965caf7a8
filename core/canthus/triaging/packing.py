"""Tracks as bytes: a zip archive of one JSON document and the arrays that it counts off."""

import io
import json
import zipfile
from collections.abc import Sequence
from typing import Any

import numpy as np
from cattrs.preconf.json import make_converter

from canthus.arrays import Floats
from canthus.face.face import Face
from canthus.face.quality import Quality
from canthus.matchers.sample import Sample
from canthus.triaging.material import FaceView, Track

converter = make_converter()
converter.register_unstructure_hook(float, float)  # numpy's, too
converter.register_unstructure_hook(bool, bool)


def pack(document: object, tracks: Sequence[Track] = ()) -> bytes:
    """The same values give the same bytes, so a case holds them once."""
    views = [view for track in tracks for view in track.views]
    arrays: dict[str, list[Any]] = {
        "times": [track.times.astype("<f8") for track in tracks],
        "boxes": [track.boxes.astype("<f4") for track in tracks],
        "points": [view.face.points[None].astype("<f4") for view in views],
        "visible": [view.face.visible[None] for view in views],
        "thumbnails": [np.frombuffer(view.thumbnail, np.uint8) for view in views],
        "fingerprints": [np.asarray(view.sample.fingerprint, "<f4")[None] for view in views],
    }
    for kind in views[0].sample.templates if views else ():
        arrays[f"templates/{kind}"] = [v.sample.templates[kind][None].astype("<f4") for v in views]
    described = [
        {"number": t.number, "frames": len(t.times), "views": list(map(_described, t.views))}
        for t in tracks
    ]
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        text = json.dumps({"document": document, "tracks": described}, default=_plain)
        archive.writestr(zipfile.ZipInfo("index.json"), text, zipfile.ZIP_DEFLATED)
        for name, parts in arrays.items() if tracks else ():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w") as member:
                np.save(member, np.concatenate(parts))
    return file.getvalue()


def unpack(data: bytes, with_tracks: bool = True) -> tuple[Any, list[Track]]:
    with np.load(io.BytesIO(data)) as archive:
        index = json.loads(archive["index.json"], object_hook=_same)
        if not with_tracks:
            return index["document"], []
        arrays = {name: archive[name] for name in archive if name != "index.json"}
    used = dict.fromkeys(arrays, 0)

    def take(name: str, count: int = 1) -> Any:
        used[name] += count
        return arrays[name][used[name] - count : used[name]].copy()

    def view(held: dict[str, Any]) -> FaceView:
        kinds = (name for name in arrays if name.startswith("templates/"))
        templates: dict[str, Floats] = {name.partition("/")[2]: take(name)[0] for name in kinds}
        quality = converter.structure(held["quality"], Quality)
        return FaceView(
            held["time"],
            Face(take("points")[0], take("visible")[0], held["confidence"]),
            Sample(templates, quality.condition, quality, take("fingerprints")[0]),
            take("thumbnails", held["thumbnail"]).tobytes(),
            held["point"] and tuple(held["point"]),
            held["overlapped"],
            held["source"],
        )

    tracks = [
        Track(
            take("times", held["frames"]),
            take("boxes", max(held["frames"], 1)),
            tuple(map(view, held["views"])),
            held["number"],
        )
        for held in index["tracks"]
    ]
    return index["document"], tracks


# `json` holds the interpreter's lock until it calls back into Python. Through these two it does so
# for each record, or a large document would stall the window.
def _plain(record: object) -> Any:
    return converter.unstructure(record)


def _same(record: object) -> object:
    return record


def _described(view: FaceView) -> dict[str, object]:
    return {
        "source": view.source,
        "time": view.time,
        "point": view.point,
        "overlapped": view.overlapped,
        "confidence": float(view.face.confidence),
        "thumbnail": len(view.thumbnail),
        "quality": converter.unstructure(view.quality),
    }
