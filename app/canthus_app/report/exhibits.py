"""Each file that the report rests on: what it is, how it came, and its hash."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from canthus.casework.exhibits import file_name
from canthus.casework.pictures import picture_of
from canthus.casework.records import Picture, moment
from canthus.media.preparation import UNPREPARED
from canthus_app.report import figures, flow, wording
from canthus_app.report import typesetting as t
from canthus_app.report.flow import Cell, Drawing, Strips
from canthus_app.report.source import ReportSource

THUMBNAIL = 200.0
_FROM_GALLERY = "The software copied it from the gallery. The case has no earlier account of it."
_LABELS = (
    "Questioned images are labelled Q, and known images K. A SHA-256 is a fingerprint of a file:"
    " any change to the file changes it. Continuity is as the laboratory recorded it."
)


def exhibits(source: ReportSource) -> Strips:
    files: dict[str, list[Picture]] = defaultdict(list)
    for picture in source.originals.values():
        files[picture.file_sha256].append(picture)
    yield from flow.paragraph(_LABELS if files else "The case holds no image.")
    for pictures in files.values():
        yield from _file(source, pictures)


def as_read(source: ReportSource, picture: Picture) -> Picture:
    """Without the analyst's preparation."""
    if not picture.preparation:
        return picture
    return picture_of(source.case.photo(replace(picture, preparation=UNPREPARED)))


def _file(source: ReportSource, pictures: Sequence[Picture]) -> Strips:
    first, labels = pictures[0], wording.listed(map(source.original_label, pictures))
    name = file_name(first)
    facts = list(_facts(source, pictures))
    digest = flow.facts([("SHA-256 of the file", (first.file_sha256, t.HASH))])
    if not first.whole_sha256:
        yield from flow.heading(f"{labels}: {name}")
        text = flow.facts(facts, flow.WIDTH - THUMBNAIL - flow.GUTTER)
        yield from flow.kept(flow.beside(text, _whole(source, first, 160), THUMBNAIL))
        yield from digest
        return
    yield from flow.heading(f"{labels}: from {name}")
    yield from flow.facts(facts)
    yield from digest
    excerpts = [
        (_whole(source, each, 130), f"{source.original_label(each)}, {wording.place(each)}")
        for each in pictures
    ]
    yield from flow.captioned(excerpts, 4)


def _facts(source: ReportSource, pictures: Sequence[Picture]) -> Iterator[tuple[str, Cell]]:
    first, hashes = pictures[0], {each.sha256 for each in pictures}
    kept = source.contents.continuity_of(first.file_sha256)
    probes = [each for each in source.disclosure.probes if each.picture.sha256 in hashes]
    enrolled = {
        f"{each.subject}\nSubject {each.subject_id}\nPhoto {each.photo_id}": None
        for each in source.exhibits
        if each.subject_id and each.picture.sha256 in hashes
    }
    sizes = {f"{p.width:,} × {p.height:,} pixels" for p in (as_read(source, e) for e in pictures)}
    label, account = (kept.label, kept.account) if kept else ("", "")
    yield "Exhibit", label or ("" if enrolled else wording.NOT_RECORDED)
    yield "Continuity", account or (_FROM_GALLERY if enrolled else wording.NOT_RECORDED)
    yield "In the gallery as", "\n".join(enrolled)
    yield "Source", first.source
    yield "Photo date", wording.photo_date(first)
    yield "Size", ", ".join(sorted(sizes))
    if probes:
        numbers = wording.listed(str(each.number) for each in probes)
        yield (
            "In the case as",
            f"Probe{'s' * bool(probes[1:])} {numbers}, since {moment(probes[0].time)}",
        )
    yield "Notes", "\n".join(f"{source.label(p.picture)}: {p.notes}" for p in probes if p.notes)


def _whole(source: ReportSource, picture: Picture, height: float) -> Drawing:
    """A face is framed where it is a small part of the image, and may be one of several."""
    original = as_read(source, picture)
    faces = (e.face for e in source.exhibits if e.face and e.picture.same_pixels(original))
    small = (face for face in faces if face.box[2] < original.width / 4)
    return figures.photo(source.case, original, height, overlay=figures.frame(*small))
