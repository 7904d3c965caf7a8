"""Made-up enrolments for the gallery's benchmarks and tests, which need no engine."""

import zlib
from dataclasses import replace

import h5py
import numpy as np

from canthus.face import landmarks
from canthus.face.face import Face
from canthus.gallery import search
from canthus.gallery.browse import Query, each_subject, select
from canthus.gallery.records import Analysis, Claim, NewPhoto, Origin, Undecided

KINDS = {"deep-1": 128, "spartans-1": 450}


def unit_vectors(random, *shape):
    vectors = random.standard_normal(shape, np.float32)
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def made_up(label, take=0, kinds=KINDS, size=3000, **fields):
    """The same photo for the same label and take, and otherwise one that shares no bytes."""
    random = np.random.default_rng([zlib.crc32(label.encode(errors="replace")), take])
    face = Face(random.random((landmarks.COUNT, 2), np.float32) * 100)
    templates = {kind: unit_vectors(random, length) for kind, length in kinds.items()}
    analysis = Analysis(face, 0.5, templates, random.bytes(200))
    origin = Origin(f"people/{label}/{take}.jpg")
    return NewPhoto(Claim(label, fields), random.bytes(size), origin, analysis)


def contents(gallery):
    """All that a gallery holds, but for its ids and times, which differ from run to run."""
    with gallery.reading():
        people = [
            (subject.label, dict(subject.fields), [gallery.original(p) for p in subject.photo_ids])
            for subject in each_subject(gallery, select(gallery, Query()))
        ]
        templates = {
            kind: search.templates(gallery, kind, search.holding(gallery, kind).nonzero()[0])
            for kind in gallery.summary().kinds
        }
        actions = [entry.action for entry in gallery.log()]
    return people, {kind: vectors.tobytes() for kind, vectors in templates.items()}, actions


def undecided(label, take=0):
    """A photo for the review queue."""
    new = made_up(label, take)
    reason = f"{new.origin.name} shows 2 faces."
    return replace(new, finding=Undecided(reason, (new.finding.face,) * 2, b"thumbnail"))


def flip(path, offset):
    with path.open("r+b") as file:
        file.seek(offset)
        (byte,) = file.read(1)
        file.seek(offset)
        file.write(bytes([byte ^ 0x10]))


def chunk_starts(path):
    """Where the first bytes of each dataset are."""
    starts = {}
    with h5py.File(path) as file:

        def note(name, item):
            if isinstance(item, h5py.Dataset) and len(item):
                starts[name] = item.id.get_chunk_info(0).byte_offset

        file.visititems(note)
    return starts
