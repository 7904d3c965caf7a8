"""What ties a template to its photo: a hash of both, with the face that it was made from."""

import hashlib

import numpy as np
from numpy.typing import NDArray

from canthus.arrays import Floats, Integers
from canthus.gallery.layout import GalleryLayout


def seals(layout: GalleryLayout, kind: str, rows: Integers, vectors: Floats) -> NDArray[np.uint64]:
    """(n,), for (n, d) templates of the photos in those rows."""
    layout.photos.flush()
    layout.faces.flush()
    # Unverified, so that one damaged row does not stop a migration. `check` verifies them.
    hashes = layout.photos.column.take(rows)["sha256"]
    points = layout.faces.column.take(rows)["points"]
    digests = (
        hashlib.sha256(kind.encode() + sha256 + face.tobytes() + vector.tobytes()).digest()[:8]
        for sha256, face, vector in zip(hashes.tolist(), points, vectors.astype("<f4"))
    )
    return np.frombuffer(b"".join(digests), "<u8")
