"""Knowing an erased file again, by a keyed hash of it and nothing else.

The key is the gallery's own, so the hashes match no list of files that is kept anywhere else.
"""

import hmac
from collections.abc import Iterable

import numpy as np

from canthus.gallery.layout import GalleryLayout
from canthus.storage.hash_index import bucket


def was_erased(layout: GalleryLayout, sha256: str) -> bool:
    return layout.version > 1 and len(layout.erased) > 0 and _listed(layout, _keyed(layout, sha256))


def remember(layout: GalleryLayout, hashes: Iterable[str]) -> None:
    _add(layout, [_keyed(layout, sha256) for sha256 in hashes])


def listed(layout: GalleryLayout) -> tuple[bytes, list[bytes]]:
    """The key and the hashes. Format 1 has neither."""
    if layout.version == 1:
        return b"", []
    return layout.key[0][0], [
        keyed for (keyed,) in layout.erased.rows(np.arange(len(layout.erased)))
    ]


def carry_over(layout: GalleryLayout, key: bytes, hashes: list[bytes]) -> None:
    """Into a backup that is being restored, from a later state of the same gallery."""
    if hashes and not len(layout.erased):  # a backup of format 1 had no key
        layout.key[0] = (key,)
    if layout.key[0] == (key,):
        _add(layout, hashes)


def _add(layout: GalleryLayout, hashes: list[bytes]) -> None:
    for keyed in sorted(hashes):  # so that their order says nothing of the photos'
        if not _listed(layout, keyed):
            row = len(layout.erased)
            layout.erased[row] = (keyed,)
            layout.by_erased.add(bucket(keyed.decode()), row)


def _keyed(layout: GalleryLayout, sha256: str) -> bytes:
    return hmac.new(layout.key[0][0], sha256.encode(), "sha256").hexdigest().encode()


def _listed(layout: GalleryLayout, keyed: bytes) -> bool:
    return any(layout.erased[row] == (keyed,) for row in layout.by_erased[bucket(keyed.decode())])
