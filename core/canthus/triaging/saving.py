"""Keeping a triage in its case: each scan as it is made, and the people after every change.

A case with no file is left alone. It could not outlive a crash, and erasure would miss its names.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from itertools import islice
from pathlib import Path

from canthus.casework.case import Case
from canthus.casework.records import Digest
from canthus.casework.steps import Attachments
from canthus.casework.triage_records import TriageEntry
from canthus.triaging.material import Material, Source
from canthus.triaging.packing import converter, pack, unpack
from canthus.triaging.people import Person, PersonSearch, Triage
from canthus.triaging.scanning import Findings

_TRACKS_AT_ONCE = 500


class ScanStore:
    """The scans that a case holds, by keys that stand for all that each depends on."""

    def __init__(self, case: Case | None, paths: Sequence[Path], aspect: float | None) -> None:
        self._case = case if case and case.path else None
        self._paths = Attachments()
        self._entry = _entry(paths, aspect, self._paths)
        self._held: dict[str, Digest] = {}
        self._loaded: dict[str, Findings] = {}  # those of the attachment that was last read
        for entry in _entries(self._case) if self._case else ():
            if entry.scans and self._case:
                self._held |= dict.fromkeys(_keys(self._case, entry.scans), entry.scans)

    def get(self, key: str) -> Findings | None:
        if self._case and key in self._held and key not in self._loaded:
            document, tracks = unpack(self._case.value(self._held[key]))
            pieces = iter(tracks)
            self._loaded = {
                name: Findings(
                    tuple(islice(pieces, count)), tuple(notes), day and date.fromisoformat(day)
                )
                for name, (count, notes, day) in document.items()
            }
        return self._loaded.get(key)

    def keep(self, scans: Mapping[str, Findings]) -> None:
        new = {key: found for key, found in scans.items() if key not in self._held}
        if self._case and new:
            document = {
                key: (len(found.pieces), found.notes, found.captured and str(found.captured))
                for key, found in new.items()
            }
            attachments = Attachments(self._paths)
            digest = attachments.add(pack(document, [p for f in new.values() for p in f.pieces]))
            self._case.add("scan files", replace(self._entry, scans=digest), attachments)
            self._held |= dict.fromkeys(new, digest)


def save_triage(case: Case, triage: Triage) -> None:
    """The material is stored once. A triage that was cancelled is kept only as its scans."""
    if not (case.path and triage.complete):
        return
    material, attachments = triage.material, Attachments()
    last = next((each for each in _entries(case)[::-1] if each.key == material.key), None)
    entry = replace(_entry(material.paths, material.aspect, attachments), key=material.key)
    if last:
        entry = replace(entry, sources=last.sources, tracks=last.tracks)
    else:
        sources = [replace(each, file=each.file.absolute()) for each in material.sources]
        starts = range(0, len(material.tracks), _TRACKS_AT_ONCE)
        parts = (pack(None, material.tracks[start : start + _TRACKS_AT_ONCE]) for start in starts)
        entry = replace(
            entry,
            sources=attachments.add(pack(sources)),
            tracks=tuple(map(attachments.add, parts)),
        )
    document = {
        name: [(p.number, [t.number for t in p.tracks], p.search) for p in held]
        for name, held in (("people", triage.people), ("discarded", triage.discarded))
    }
    searches = (person.search for person in (*triage.people, *triage.discarded))
    galleries = dict.fromkeys(search.gallery for search in searches if search and search.gallery)
    entry = replace(entry, people=attachments.add(pack(document)), galleries=tuple(galleries))
    if not (last and last.people == entry.people and last is _entries(case)[-1]):
        case.add("edit people" if last else "group people", entry, attachments)


def saved_triage(case: Case, key: str | None = None) -> Triage | None:
    """The latest, as it was last edited; or the latest whose material has that key."""
    saved = (each for each in _entries(case)[::-1] if each.people and key in (None, each.key))
    if not ((entry := next(saved, None)) and entry.sources and entry.people):
        return None
    sources = converter.structure(unpack(case.value(entry.sources))[0], tuple[Source, ...])
    tracks = {t.number: t for digest in entry.tracks for t in unpack(case.value(digest))[1]}
    paths, document = tuple(_paths(case, entry)), unpack(case.value(entry.people))[0]
    people, discarded = (
        tuple(
            Person(
                number,
                tuple(tracks[each] for each in held),
                search and converter.structure(search, PersonSearch),
            )
            for number, held, search in document[name]
        )
        for name in ("people", "discarded")
    )
    material = Material(paths, entry.aspect, sources, tuple(tracks.values()), entry.key)
    return Triage(material, people, discarded)


def saved_candidates(case: Case) -> Iterator[tuple[str, str]]:
    """The ids of each subject and photo that any search lists, also from before later edits."""
    for digest in {each.people for each in _entries(case) if each.people and each.galleries}:
        for held in unpack(case.value(digest))[0].values():
            listed = (each for *_, search in held if search for each in search["candidates"])
            yield from ((each["subject_id"], each["photo_id"]) for each in listed)


def saved_triages(case: Case) -> list[Triage]:
    """Each finished batch, as it was last edited."""
    keys = dict.fromkeys(each.key for each in _entries(case) if each.people)
    return [triage for key in keys if (triage := saved_triage(case, key))]


def unfinished_job(case: Case) -> tuple[list[Path], float | None] | None:
    """The paths and the aspect of the latest job, if it was cancelled or cut off."""
    entries = _entries(case)
    if entries and not entries[-1].people:
        return _paths(case, entries[-1]), entries[-1].aspect
    return None


def _entries(case: Case) -> list[TriageEntry]:
    return list(case.contents.latest(TriageEntry).values())


def _entry(paths: Sequence[Path], aspect: float | None, attachments: Attachments) -> TriageEntry:
    return TriageEntry(attachments.add(pack([str(path.absolute()) for path in paths])), aspect)


def _paths(case: Case, entry: TriageEntry) -> list[Path]:
    return list(map(Path, unpack(case.value(entry.paths))[0]))


def _keys(case: Case, scans: Digest) -> list[str]:
    return list(unpack(case.value(scans), with_tracks=False)[0])
