"""One saved state of one record, and its bytes in the file."""

import io
import json
import secrets
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, is_dataclass, replace
from datetime import datetime
from typing import Any, TypeVar

import numpy as np
from cattrs.preconf.json import make_converter

from canthus.arrays import Floats
from canthus.casework import records
from canthus.casework.layout import FORMAT, CaseLayout, digest_of
from canthus.casework.records import Digest, Record, moment, now
from canthus.casework.triage_records import TriageEntry
from canthus.face.face import Face
from canthus.storage.damage import DamageError
from canthus.storage.heap import as_json
from canthus.storage.log import LogEntry

Part = TypeVar("Part")

KINDS: dict[str, type[Record]] = {
    "details": records.Details,
    "probe": records.Probe,
    "search": records.Search,
    "review": records.BlindReview,
    "showing": records.Showing,
    "hand-over": records.HandOver,
    "analysis": records.PhotoAnalysis,
    "known photo": records.KnownPhoto,
    "continuity": records.Continuity,
    "examiner": records.Examiner,
    "examination": records.Examination,
    "adjustment": records.Adjustment,
    "comparison": records.Comparison,
    "report": records.Report,
    "triage": TriageEntry,
}

_converter = make_converter()
_converter.register_unstructure_hook(
    Face,
    lambda face: {
        "points": face.points.tolist(),
        "visible": face.visible.astype(int).tolist(),
        "confidence": float(face.confidence),
    },
)
_converter.register_structure_hook(
    Face, lambda v, _: Face(np.array(v["points"]), np.array(v["visible"], bool), v["confidence"])
)
_converter.register_structure_hook(Digest, lambda text, _: Digest(text))
_converter.register_unstructure_hook(float, float)  # numpy's, too


def plain(value: object) -> Any:
    """A record, or a part of one, as JSON's types. Faces can be compared in this form."""
    return _converter.unstructure(value)


def alike(one: Record, other: Record) -> bool:
    """Whether nothing but their numbers and times differ."""
    return bool(plain(replace(one, number=other.number, time=other.time)) == plain(other))


def kind_of(record: Record) -> str:
    return next(name for name, kind in KINDS.items() if isinstance(record, kind))


@dataclass(frozen=True)
class Step:
    action: str
    record: Record
    time: datetime = field(default_factory=now)
    entry: LogEntry | None = None  # once it is in a file
    format: int = FORMAT.version  # the one that it was written in. Format 1 left reveals unlogged.

    def write(self, layout: CaseLayout) -> "Step":
        # The salt keeps anyone who has only the log from testing a guess at a name.
        salt, kind = secrets.token_hex(16), kind_of(self.record)
        text = as_json(
            {"kind": kind, "format": self.format, "salt": salt, "record": plain(self.record)}
        )
        layout.keep({digest_of(text): text})
        layout.log.add(self.action, digest_of(text), at=self.time)
        (entry,) = layout.log.entries(len(layout.log) - 1, len(layout.log))
        return replace(self, entry=entry)

    @property
    def user(self) -> str:
        """A quick search has no log yet, and all of it is the present user's."""
        return self.entry.user if self.entry else "of this window"

    @property
    def moment(self) -> str:
        return moment(self.time)

    @property
    def item(self) -> str:
        """Its record in a few words that name no one, as "probe 2" or "report 1 (csv)"."""
        record, name = self.record, f"{kind_of(self.record)} {self.record.number}"
        if isinstance(record, records.Showing):
            return f"{name} ({record.through})"
        return f"{name} ({record.form})" if isinstance(record, records.Report) else name

    @property
    def digests(self) -> set[Digest]:
        """Those of the photos and arrays that it names."""
        return set(_parts(self.record, Digest))

    @property
    def needs_protection(self) -> bool:
        """Whether it draws on a protected gallery."""
        return any(state.protected for state in _parts(self.record, records.GalleryState))


def _parts(value: object, kind: type[Part]) -> Iterator[Part]:
    if isinstance(value, kind):
        yield value
    elif isinstance(value, Mapping):
        yield from _parts(tuple(value.values()), kind)
    elif isinstance(value, tuple):
        for each in value:
            yield from _parts(each, kind)
    elif is_dataclass(value):
        yield from _parts(vars(value), kind)


def read_steps(layout: CaseLayout, start: int = 0) -> list[Step]:
    if not len(layout.log):
        raise DamageError("its log is empty")
    layout.log.verify(np.arange(start, len(layout.log)))
    steps = []
    for entry in layout.log.entries(start, len(layout.log)):
        stored = json.loads(layout[Digest(entry.ids[0])])
        record = _converter.structure(stored["record"], KINDS[stored["kind"]])
        steps.append(Step(entry.action, record, entry.time, entry, stored.get("format", 1)))
    return steps


class Attachments(dict[Digest, bytes]):
    """The photos and arrays that go with a step."""

    @classmethod
    def of(cls, *values: bytes) -> "Attachments":
        return cls((digest_of(value), value) for value in values)

    def add(self, data: bytes) -> Digest:
        self[digest := digest_of(data)] = data
        return digest

    def add_array(self, values: Floats) -> Digest:
        file = io.BytesIO()
        np.save(file, np.asarray(values, "<f4"))
        return self.add(file.getvalue())

    def add_arrays(self, arrays: Mapping[str, Floats]) -> dict[str, Digest]:
        return {name: self.add_array(values) for name, values in arrays.items()}
