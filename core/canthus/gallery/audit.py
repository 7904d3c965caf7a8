"""Logging who searched, viewed, exported or backed up a gallery. `history` reads the log."""

from collections.abc import Iterable, Sequence, Set
from pathlib import Path

from canthus.arrays import Integers
from canthus.errors import GalleryError
from canthus.gallery import photos, subjects
from canthus.gallery.access_log import Note
from canthus.gallery.browse import Query, ids_at
from canthus.gallery.fields import tidy
from canthus.gallery.gallery import Gallery
from canthus.gallery.layout import GalleryLayout, parse_id
from canthus.gallery.naming import hide_names

BACKUP = "back up"
LONGEST_PURPOSE = 1000  # characters that are kept
MOST_LOOKED_UP = 20  # subjects
FORMAT_1 = (
    "it is in format 1, which has no log of access. `canthus gallery upgrade`, or any change,"
    " brings it to format 2, which Canthus 0.2.0 cannot open"
)


def purpose_of(reference: str, reason: str) -> str:
    """What the log says of a case's reference and a stated reason, of which either may be empty."""
    return ": ".join(filter(None, (reference.strip(), reason.strip())))


def record(
    gallery: Gallery,
    action: str,
    ids: Iterable[str] = (),
    purpose: str = "",
    copy: Path | str | None = None,
) -> str | None:
    """Log an access, on the disk. Returns None, or a note for the analyst if it could not.

    Call it outside `gallery.reading()`.

    Args:
        action: such as "search", "view", "export" or `BACKUP`. docs/audit.md lists them.
        ids: of every subject, photo and unsolved face that was shown or copied. A backup has all.
        purpose: the case's reference, or the reason that the analyst stated.
        copy: the case file, folder or backup that now holds a copy of them.
    """
    try:
        if unlogged := unlogged_note(gallery):
            return unlogged
        with gallery.writing() as layout:
            note = Note(_typed(purpose), str(Path(copy).resolve()) if copy else "")
            extent = layout.extent if action == BACKUP else None
            # Sorted, since a search's order would tell a blind reviewer who came first.
            listed = sorted(set(ids), key=lambda each: (not each.startswith("s"), each))
            layout.access.add(action, len(layout.log), listed, note, extent)
    except GalleryError as error:
        return f"This could not be logged in the gallery. {error}"
    return None


def record_view(gallery: Gallery, action: str, ids: Sequence[str], purpose: str = "") -> str | None:
    """Like `record`, unless none of the ids is this gallery's, as in a case made from another."""
    with gallery.reading() as layout:
        finders = subjects.lookup, photos.lookup
        held = any(find(layout, each) is not None for each in ids for find in finders)
    foreign = not held and all(parse_id(each)[0] in ("s", "p") for each in ids)
    return None if foreign else record(gallery, action, ids, purpose)


def is_lookup(query: Query, rows: Integers) -> bool:
    """A list that words or values have narrowed to a few people is a look at each of them."""
    return bool(query.text or query.where) and 0 < len(rows) <= MOST_LOOKED_UP


def record_lookup(gallery: Gallery, query: Query, rows: Integers, purpose: str = "") -> str | None:
    if not is_lookup(query, rows):
        return None
    return record(gallery, "look up", ids_at(gallery, rows), purpose)


def record_copying(
    gallery: Gallery, action: str, ids: Iterable[str], purpose: str, copy: Path
) -> None:
    """The same before a copy is made, which must not go ahead unlogged if the log can be kept."""
    if not unlogged_note(gallery) and (note := record(gallery, action, ids, purpose, copy)):
        raise GalleryError(note)


def unlogged_note(gallery: Gallery) -> str | None:
    """What to tell the analyst if no access to this gallery can be logged."""
    cause = why_unlogged(gallery)
    return cause and f"This could not be logged in the gallery, because {cause}."


def why_unlogged(gallery: Gallery) -> str | None:
    """Words that follow "because". Merely looking must not migrate a gallery of format 1."""
    with gallery.reading() as layout:
        return gallery.read_only or (FORMAT_1 if layout.version == 1 else None)


def upgrade(gallery: Gallery) -> None:
    """Bring a gallery of format 1 to format 2, as its first change would."""
    with gallery.writing():
        pass


def note_backup(layout: GalleryLayout, backup: Path) -> None:
    """In a restored gallery. A backup's own log ends before the entry that says where it is."""
    note = Note(copy=str(backup.resolve()))
    layout.access.add("restore from", len(layout.log), [], note, layout.extent)


def explain_change(
    layout: GalleryLayout,
    purpose: str = "",
    forget: Iterable[str] = (),
    whole_names: Set[str] = frozenset(),
) -> None:
    """Give the latest change its purpose, and take the names that it ended out of every note.

    Args:
        forget: names of which every word goes.
        whole_names: the `name_key`s of names that go only where they stand whole.
    """
    names = [name for name in forget if name]
    purpose = hide_names(_typed(purpose), names=names)

    def revise(text: str) -> str:
        hidden = hide_names(text, whole_names, names)
        return text if hidden == hide_names(text) else hidden

    rewritten = layout.access.rewrite_notes(revise) if names or whole_names else {}
    if purpose or rewritten:
        (change,) = layout.log.entries(len(layout.log) - 1, len(layout.log))
        layout.access.add(change.action, change.number, change.ids, Note(purpose), None, rewritten)


def _typed(purpose: str) -> str:
    return tidy(purpose)[:LONGEST_PURPOSE]
