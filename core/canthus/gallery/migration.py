"""From format 1 to format 2. It is given a copy, which replaces the gallery if this returns."""

from contextlib import closing
from pathlib import Path

from canthus.errors import GalleryError
from canthus.gallery.check import check_file
from canthus.gallery.layout import FORMAT, GalleryLayout
from canthus.gallery.seals import seals
from canthus.progress import finish
from canthus.storage.file import JournalledFile
from canthus.storage.table import blocks


def migrate(copy: Path) -> None:
    # Damage that was there before must not bar the change that removes it.
    before = finish(check_file(copy))
    with closing(JournalledFile(copy, FORMAT)) as file, file.writing() as layout:
        layout.extend_to_format_2()
        for kind in layout.totals.kinds:
            _seal(layout, kind)
        layout.log.add("migrate")
    if new := [problem for problem in finish(check_file(copy)) if problem not in before]:
        raise GalleryError(
            f"The gallery could not be brought to format 2, and was left as it is. {new[0]}"
        )


def _seal(layout: GalleryLayout, kind: str) -> None:
    store = layout.store(kind)
    for rows in blocks(len(layout.photos)):
        held = rows[store.scales.take(rows) != 0]
        # A template that fails its checksum goes on failing it, until its photo is corrected.
        store.seals.put(held, seals(layout, kind, held, store.vectors.column.take(held)["vector"]))
