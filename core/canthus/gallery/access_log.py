"""The datasets that record who looked at a gallery or copied from it. See docs/gallery-format.md.

They form a chain of their own beside the log of changes. A search therefore leaves the gallery's
revision as it is, and nothing that depends on the contents has to be done again.

What someone typed, and the path of a copy, can name a subject. Such a note is kept outside the
chain, which holds only a salted hash of it, so that an erasure can rewrite it.
"""

import hashlib
import json
import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, NamedTuple

import h5py
import numpy as np

from canthus.arrays import Integers
from canthus.storage.damage import DamageError, hdf5_errors
from canthus.storage.heap import SPAN, Heap, Span, as_json
from canthus.storage.log import Log, LogEntry
from canthus.storage.table import Table, blocks

GROUP = "access"


class AccessRow(NamedTuple):
    body: Span
    note: Span


@dataclass(frozen=True)
class Note:
    purpose: str = ""  # a case's reference, or a stated reason
    copy: str = ""  # the path of the case, backup or export that holds a copy


@dataclass(frozen=True)
class Access:
    """An entry as it is stored, with any names that its note has."""

    entry: LogEntry
    revision: int  # the gallery's, at the time
    note: Note
    extent: Mapping[str, int]  # for a backup, how many rows it has, by the letter of their ids


class AccessLog:
    def __init__(self, root: h5py.File) -> None:
        self._root = root
        self._open()

    def _open(self) -> None:
        root = self._root
        vars(self).pop("chain", None)
        self.rows = Table(root, f"{GROUP}/rows", [("body", SPAN), ("note", SPAN)], AccessRow._make)
        self.bodies = Heap(root, f"{GROUP}/bodies")
        self.notes = Heap(root, f"{GROUP}/notes")

    @cached_property
    def chain(self) -> Log:
        with hdf5_errors(GROUP):
            return Log(self._root[GROUP])

    def __len__(self) -> int:
        return len(self.rows)

    def create(self) -> None:
        for part in (self.rows, self.bodies, self.notes):
            part.column.create()
        self.chain.table.column.create()

    def flush(self) -> None:
        for part in (self.rows, self.bodies, self.notes):
            part.flush()
        if "chain" in vars(self):  # most commits never open it
            self.chain.table.flush()

    def add(
        self,
        action: str,
        revision: int,
        ids: Sequence[str],
        note: Note,
        extent: Mapping[str, int] | None = None,
        rewritten: Mapping[int, str] | None = None,
    ) -> None:
        """`rewritten` is what `rewrite_notes` returned, for which this entry then answers."""
        row, hashes = len(self), dict(rewritten or {})
        note_span = self.rows.blank.note
        if note != Note():
            note_span, hashes[row] = self._keep(note)
        body = as_json({"revision": revision, "ids": ids, "notes": hashes, "extent": extent or {}})
        self.rows[row] = AccessRow(self.bodies.add(body), note_span)
        self.chain.add(action, _sha256(body))

    def read(self, rows: Integers) -> list[Access]:
        spans = self.rows.take(rows)
        bodies = map(json.loads, self.bodies.take(spans["body"]))
        entries = (self.chain.entries(row, row + 1)[0] for row in rows.tolist())
        return [
            Access(replace(entry, ids=tuple(body["ids"])), body["revision"], note, body["extent"])
            for entry, body, note in zip(entries, bodies, self._notes(spans))
        ]

    def mentioning(self, ids: Sequence[str]) -> Integers:
        """The rows of the entries that list any of those ids, and those of all backups."""
        sought = [f'"{each}"'.encode() for each in ids]
        found = [
            row
            for rows in blocks(len(self))
            for row, body in zip(rows.tolist(), self.bodies.take(self.rows.take(rows)["body"]))
            if not body.endswith(b'"extent":{}}') or any(each in body for each in sought)
        ]
        return np.array(found, int)

    def rewrite_notes(self, revise: Callable[[str], str]) -> dict[int, str]:
        """Overwrite the notes that `revise` changes. Returns their new hashes, by row."""
        revise, hashes = cache(revise), {}
        for rows in blocks(len(self)):
            for row, note in zip(rows.tolist(), list(self._notes(self.rows.take(rows)))):
                if (revised := Note(revise(note.purpose), revise(note.copy))) != note:
                    self.notes.wipe(self.rows[row].note)
                    span, hashes[row] = self._keep(revised)
                    self.rows[row] = self.rows[row]._replace(note=span)
        return hashes

    def stored(self) -> list[tuple[Any, bytes, bytes]]:
        """Each entry's row of the chain with its key, body and note, for `continue_with`."""
        rows = np.arange(len(self))
        spans = self.rows.take(rows)
        texts = self.bodies.take(spans["body"]), self.notes.take(spans["note"])
        links = zip(self.chain.table.rows(rows), map(self.chain.key_at, rows.tolist()))
        return list(zip(links, *texts))

    def continue_with(self, later: Sequence[tuple[Any, bytes, bytes]]) -> None:
        """Become the `stored` log of a later state of the gallery, in place of this one."""
        for row in self.rows.rows(np.arange(len(self))):
            self.notes.wipe(row.note)  # before their room is freed, where no erasure would look
        del self._root[GROUP]
        self._open()
        self.create()
        for number, ((link, key), body, note) in enumerate(later):
            self.chain.use_key(key)
            self.chain.table[number] = link
            note_span = self.notes.add(note) if note else self.rows.blank.note
            self.rows[number] = AccessRow(self.bodies.add(body), note_span)

    def verify(self) -> None:
        """Check the chain, that it vouches for every body and note, and that the rest is blank."""
        if len(self.chain) != len(self):
            raise DamageError("the access log has not as many hashes as entries")
        vouched: dict[int, str] = {}
        found: dict[int, str] = {}
        used = 0
        for rows in blocks(len(self)):
            self.chain.verify(rows)
            spans = self.rows.take(rows)
            entries = self.chain.entries(int(rows[0]), int(rows[-1]) + 1)
            texts = self.bodies.take(spans["body"]), self.notes.take(spans["note"])
            for row, entry, body, note in zip(rows.tolist(), entries, *texts):
                if entry.ids != (_sha256(body),):
                    raise DamageError(f"entry {row + 1} of the access log has been changed")
                vouched |= {int(each): value for each, value in json.loads(body)["notes"].items()}
                found |= {row: _sha256(note)} if note else {}
                used += len(note)
        if wrong := vouched.items() ^ found.items():
            raise DamageError(f"the note of entry {min(wrong)[0] + 1} of the access log is changed")
        if np.count_nonzero(self.notes.column.read(0, self.notes.column.length)) != used:
            raise DamageError(f"erased room in {self.notes.column.name} is not blank")

    def _keep(self, note: Note) -> tuple[Span, str]:
        """The salt goes when the note is rewritten, so its old hash cannot confirm a guess."""
        text = as_json(vars(note) | {"salt": secrets.token_hex(16)})
        return self.notes.add(text), _sha256(text)

    def _notes(self, spans: Any) -> Iterator[Note]:
        for text in self.notes.take(spans["note"]):
            stored = json.loads(text) if text else None
            yield Note(stored["purpose"], stored["copy"]) if stored else Note()


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
