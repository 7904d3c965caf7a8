"""The steps from each earlier format of a gallery to the next."""

from pathlib import Path

from canthus.gallery.check import check_file
from canthus.gallery.layout import GalleryLayout
from canthus.gallery.seals import seals
from canthus.progress import finish
from canthus.storage.keys import Protection
from canthus.storage.migration import Migration
from canthus.storage.table import blocks


def _to_format_2(layout: GalleryLayout) -> None:
    layout.extend_to_format_2()
    for kind in layout.totals.kinds:
        _seal(layout, kind)
    layout.log.add("migrate")


def _seal(layout: GalleryLayout, kind: str) -> None:
    store = layout.store(kind)
    for rows in blocks(len(layout.photos)):
        held = rows[store.scales.take(rows) != 0]
        # A template that fails its checksum goes on failing it, until its photo is corrected.
        store.seals.put(held, seals(layout, kind, held, store.vectors.column.take(held)["vector"]))


def _problems(path: Path, protection: Protection | None) -> list[str]:
    return finish(check_file(path, protection))


MIGRATION = Migration([_to_format_2], _problems)
