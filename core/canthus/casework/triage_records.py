"""What a case keeps of a triage. docs/case-format.md describes the attachments."""

from dataclasses import dataclass

from canthus.casework.records import Digest, GalleryState, Record


@dataclass(frozen=True)
class TriageEntry(Record):
    """The start of a job, some of its scans, or its people as they stood at that time."""

    paths: Digest  # those that were given. There can be thousands, and every entry names them.
    aspect: float | None
    scans: Digest | None = None  # the faces in some stills and stretches of video
    key: str = ""  # stands for the files' contents and the models. The next three go with it.
    sources: Digest | None = None  # each one's path, hash and status
    tracks: tuple[Digest, ...] = ()
    people: Digest | None = None
    galleries: tuple[GalleryState, ...] = ()  # as they were searched. `people` holds their names.
