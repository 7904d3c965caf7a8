"""Verifying every hash, checksum and cross-reference of a gallery."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from canthus.arrays import Integers
from canthus.gallery import photos, subjects
from canthus.gallery.check_unsolved import unsolved_problems
from canthus.gallery.layout import FORMAT, GalleryLayout, State, parse_id, photo_id, subject_id
from canthus.gallery.seals import seals
from canthus.gallery.template_store import quantise
from canthus.progress import Progress, Workflow
from canthus.storage.damage import DamageError
from canthus.storage.file import JournalledFile
from canthus.storage.hash_index import HashIndex, bucket
from canthus.storage.heap import Heap, Span, as_json
from canthus.storage.keys import Passphrase
from canthus.storage.table import blocks

if TYPE_CHECKING:
    from canthus.gallery.gallery import Gallery

MOST_PROBLEMS = 100
STEP = 512  # rows between reports of progress
HEAP_STEP = 1 << 22
ENDINGS = ("erase", "merge", "remove photo", "erase unsolved")  # they end their first id


def check(gallery: "Gallery") -> Workflow[list[str]]:
    """The problems, in words; none for a sound gallery. Changes wait until it is done."""
    return check_file(gallery.path, gallery.protection)


def check_file(path: Path, passphrase: Passphrase = None) -> Workflow[list[str]]:
    # An instance of its own reads the disk afresh, and holds up none of the gallery's readers.
    own = JournalledFile(path, FORMAT, read_only=True, passphrase=passphrase)
    with closing(own), own.reading("checking it") as layout:
        problems: list[str] = []
        with _noting(problems):
            yield from _GalleryChecker(layout, problems).run()
            own.try_change()
    return list(dict.fromkeys(problems))[:MOST_PROBLEMS]


@contextmanager
def _noting(problems: list[str], where: str = "") -> Iterator[None]:
    try:
        yield
    except DamageError as error:
        problems.append(f"{where}: {error.detail}." if where else f"Damage: {error.detail}.")


class _GalleryChecker:
    def __init__(self, layout: GalleryLayout, problems: list[str]) -> None:
        self.layout = layout
        self.problems = problems
        counts = layout.extent
        # What the rows themselves say, to compare with the log, the indexes and the totals.
        self.tags = {letter: np.full(count, -1) for letter, count in counts.items()}
        self.logged = {letter: np.full(count, -1) for letter, count in counts.items()}
        self.states = {letter: np.zeros(count, int) for letter, count in counts.items()}
        self.labels, self.photo_counts = np.full((2, counts["s"]), -1)
        self.hashes, self.owners = np.full((2, counts["p"]), -1)
        self.fields: Counter[str] = Counter()
        self.kinds: Counter[str] = Counter()
        self.nonzero: Counter[Heap] = Counter()

    def run(self) -> Workflow[None]:
        layout = self.layout
        yield from self._each("the log", len(layout.log), self._log)
        yield from self._each("subjects", len(layout.subjects), self._subjects)
        yield from self._each("photos", len(layout.photos), self._photos)
        for kind in layout.totals.kinds:
            yield from self._each("templates", len(layout.photos), partial(self._templates, kind))
        if layout.version > 1:
            yield Progress("Checking the access log")
            with _noting(self.problems):
                layout.access.verify()
        if layout.unsolved.exists:
            yield Progress("Checking the unsolved faces")
            with _noting(self.problems):
                self.problems += unsolved_problems(layout, self.logged["u"])
        if self.problems:  # what follows would only repeat them
            return
        yield Progress("Checking cross-references")
        self._cross_references()
        if layout.version > 1:
            self._erased_files()
        self.nonzero[layout.text] += _nonzero(as_json(vars(layout.totals)))
        for heap in (layout.text, layout.images):
            found = 0
            for start in range(0, heap.column.length, HEAP_STEP):
                yield Progress("Checking erased space", start, heap.column.length)
                found += int(np.count_nonzero(heap.column.read(start, HEAP_STEP)))
            problem = f"Erased room in the dataset {heap.column.name} is not blank."
            self._expect(found == self.nonzero[heap], problem)

    def _each(self, what: str, count: int, inspect: Callable[[Integers], None]) -> Workflow[None]:
        for rows in blocks(count, STEP):
            if len(self.problems) >= MOST_PROBLEMS:
                return
            yield Progress(f"Checking {what}", int(rows[0]), count)
            with _noting(self.problems):
                inspect(rows)

    def _expect(self, holds: object, problem: str) -> None:
        if not holds:
            self.problems.append(problem)

    def _log(self, rows: Integers) -> None:
        self.layout.log.verify(rows)
        for entry in self.layout.log.entries(int(rows[0]), int(rows[-1]) + 1):
            for place, (letter, row, tag) in enumerate(map(parse_id, entry.ids)):
                if letter not in self.logged:
                    continue
                if row >= len(self.logged[letter]):
                    raise DamageError(f"{entry.ids[place]} is in the log but has no row")
                self.logged[letter][row] = -1 if place == 0 and entry.action in ENDINGS else tag

    def _subjects(self, rows: Integers) -> None:
        for row, subject in zip(rows.tolist(), self.layout.subjects.rows(rows)):
            if subject.state == State.ERASED:
                continue
            self.tags["s"][row], self.states["s"][row] = subject.tag, subject.state
            self.photo_counts[row] = subject.photos
            with _noting(self.problems, f"Subject {subject_id(row, subject.tag)}"):
                text = subjects.SubjectText.decode(self._value(self.layout.text, subject.text))
                self.labels[row] = bucket(text.label)
                self.fields.update(text.fields.keys())

    def _photos(self, rows: Integers) -> None:
        layout = self.layout
        placed = np.count_nonzero(layout.faces.take(rows)["points"], axis=(1, 2)) > 0
        for row, photo, has_face in zip(rows.tolist(), layout.photos.rows(rows), placed):
            name = f"Photo {photo_id(row, photo.tag)}"
            self._expect(has_face == (photo.state == State.ENROLLED), f"{name}: wrong landmarks.")
            if photo.state == State.ERASED:
                continue
            self.tags["p"][row], self.states["p"][row] = photo.tag, photo.state
            self.hashes[row], self.owners[row] = bucket(photo.sha256.decode()), photo.subject
            with _noting(self.problems, name):
                self._value(layout.text, photo.text)
                self._value(layout.images, photo.thumbnail)
                digest = hashlib.sha256(self._value(layout.images, photo.original)).hexdigest()
                self._expect(digest.encode() == photo.sha256, f"{name}: its SHA-256 has changed.")

    def _value(self, heap: Heap, span: Span) -> bytes:
        value = heap[span]
        self.nonzero[heap] += _nonzero(value)
        return value

    def _templates(self, kind: str, rows: Integers) -> None:
        store = self.layout.store(kind)
        vectors, scales = store.vectors.take(rows)["vector"], store.scales.take(rows)
        held = scales != 0
        codes, expected = quantise(vectors)
        self.kinds[kind] += int(held.sum())
        wrong = (codes != store.codes.take(rows)).any(1)
        wrong |= np.where(held, scales != expected, vectors.any(1))
        wrong |= held & (self.states["p"][rows] != State.ENROLLED)
        for row in rows[wrong].tolist():
            name = photos.id_of(self.layout, row)
            self.problems.append(f"Photo {name}: its template of {kind} is damaged.")
        if self.layout.version > 1:
            proper = np.where(held, seals(self.layout, kind, rows, vectors), 0)
            for row in rows[(store.seals.take(rows) != proper) & ~wrong].tolist():
                name = photos.id_of(self.layout, row)
                self.problems.append(f"Photo {name}: its template of {kind} was not made from it.")

    def _erased_files(self) -> None:
        layout = self.layout
        self._expect(layout.key[0][0], "The key is missing.")
        rows = layout.erased.rows(np.arange(len(layout.erased)))
        self._index(layout.by_erased, np.array([bucket(keyed.decode()) for (keyed,) in rows]))

    def _index(self, index: HashIndex, keys: Integers) -> None:
        agrees = np.array_equal(index.keys(len(keys)), keys)
        self._expect(agrees, f"The dataset {index.name} disagrees with the rows.")

    def _cross_references(self) -> None:
        layout, totals = self.layout, self.layout.totals
        for letter, noun in (("s", "subjects"), ("p", "photos")):
            for row in np.flatnonzero(self.tags[letter] != self.logged[letter])[:MOST_PROBLEMS]:
                self.problems.append(f"Row {row} of the {noun} disagrees with the log.")
        self._index(layout.by_label, self.labels)
        self._index(layout.by_hash, self.hashes)
        self._index(layout.by_subject, self.owners)
        living = np.flatnonzero(self.states["s"])
        self._expect(
            np.isin(self.owners[self.owners >= 0], living).all(), "A photo has no subject."
        )
        enrolled = self.owners[self.states["p"] == State.ENROLLED]
        counts = np.bincount(enrolled, minlength=len(self.labels))[living]
        self._expect((counts == self.photo_counts[living]).all(), "A count of photos is wrong.")
        found = (
            (self.states["s"] == State.ENROLLED).sum(),
            len(enrolled),
            (self.states["p"] == State.WAITING).sum(),
            self.fields,
            self.kinds,
        )
        stated = (
            totals.subjects,
            totals.photos,
            totals.reviews,
            totals.fields,
            Counter(totals.kinds),
        )
        self._expect(found == stated, "The totals disagree with the rows.")


def _nonzero(value: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(value, np.uint8)))
