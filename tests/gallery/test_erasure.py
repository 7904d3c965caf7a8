"""Erasure is proved by searching the bytes of every file in the gallery's folder."""

import hashlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from canthus.gallery import browse, editing, kinds, search
from canthus.gallery.adding import add_photos
from canthus.gallery.check import check
from canthus.gallery.erasure import erase, remove_photo
from canthus.gallery.records import Claim, Origin
from canthus.gallery.template_store import quantise
from canthus.progress import finish
from canthus.storage import journal
from synthetic_gallery import made_up, undecided

NAME = "Quillfeather Żak"


def traces(new):
    """Bytes by which each stored form of a photo would be found."""
    found = [new.data[:24], new.data[-24:], hashlib.sha256(new.data).hexdigest().encode()]
    return found + analysis_traces(new.finding)


def analysis_traces(analysis):
    found = [analysis.thumbnail[:24], analysis.face.points.tobytes()[:24]]
    for vector in analysis.templates.values():
        found += [vector.tobytes()[:24], quantise(vector[None])[0].tobytes()[:24]]
    return found


def left(gallery, wanted):
    everything = b"".join(file.read_bytes() for file in gallery.path.parent.iterdir())
    return [trace for trace in wanted if trace in everything]


def unchanged(gallery, subject):
    return []


def renamed(gallery, subject):
    editing.edit_subject(gallery, replace(subject, label="Second Name", fields={"Scar": "chin"}))
    editing.edit_photo(gallery, subject.photo_ids[0], Origin("x.jpg", "Their employer"))
    return [b"Second Name", b"Scar", b"Their employer"]


def merged(gallery, subject):
    alias = made_up("Third Name")
    editing.merge(gallery, subject.id, add_photos(gallery, [alias])[0].subject_id)
    return [b"Third Name", *traces(alias)]


def corrected(gallery, subject):
    analysis = made_up("corrected").finding
    editing.set_face(gallery, subject.photo_ids[0], analysis)
    return analysis_traces(analysis)


def rebuilt(gallery, subject):
    photos = search.photos_at(gallery, kinds.lacking(gallery, ["deep-2"]))
    made = [(photo, made_up(photo.id, kinds={"deep-2": 64}).finding.templates) for photo in photos]
    kinds.put_templates(gallery, made)
    finish(kinds.drop_kind(gallery, "deep-1"))
    return [new["deep-2"].tobytes()[:24] for photo, new in made if photo.subject_id == subject.id]


def in_review(gallery, subject):
    waiting = undecided(NAME, 7)
    add_photos(gallery, [waiting])
    return [waiting.data[:24], str(float(waiting.finding.faces[0].points[0, 0])).encode()]


def misfiled(gallery, subject):
    """Someone else's photo came from their folder, and has been moved."""
    for outcome in add_photos(gallery, [made_up(NAME, 8), undecided(NAME, 9)]):
        editing.move_photo(gallery, outcome.photo_id, gallery.find("Bob")[0].id)
    return renamed(gallery, gallery.subject(subject.id))


@pytest.mark.parametrize(
    "history", [unchanged, renamed, merged, corrected, rebuilt, in_review, misfiled]
)
def test_no_trace_is_left(gallery, history):
    theirs = [made_up(NAME, take, Tattoo="a heron") for take in range(2)]
    add_photos(gallery, [*theirs, made_up("Later")])
    wanted = [b"Quillfeather", b"Tattoo", b"a heron", *traces(theirs[0]), *traces(theirs[1])]
    assert left(gallery, wanted) == wanted
    (subject,) = gallery.find(NAME)
    more = history(gallery, subject)
    assert left(gallery, more) == more
    assert "Backups" in erase(gallery, subject.id).message
    assert left(gallery, wanted + more) == []
    assert gallery.original(gallery.find("Later")[0].photo_ids[0]) == made_up("Later").data
    assert finish(check(gallery)) == []


def test_someone_who_only_waits_for_review_goes_with_their_last_photo(gallery):
    (waiting,) = add_photos(gallery, [undecided(NAME)])
    remove_photo(gallery, waiting.photo_id)
    assert left(gallery, [b"Quillfeather"]) == []


def test_the_journal_is_overwritten_before_it_is_removed(gallery, who, monkeypatch):
    overwrite, states = journal.overwrite, []

    def watched(file):
        states.append(Path(file.name).read_bytes())
        overwrite(file)
        states.append(Path(file.name).read_bytes())

    monkeypatch.setattr(journal, "overwrite", watched)
    erase(gallery, who("Bob").id)
    before, after = states
    assert b"York" in before and after == bytes(len(before))


def test_columns_in_memory_forget_at_once(gallery, who):
    search.scan(gallery, "deep-1", np.ones((1, 128)))
    browse.select(gallery, browse.Query("bob", sort="Town"))
    erase(gallery, who("Bob").id)
    for cached in gallery.column_cache._columns.values():
        bob, unused = cached.values[[2 if cached.table == "photos" else 1, -1]]
        assert np.all(bob == unused)


def test_it_says_who_else_has_the_same_photo(gallery, who):
    add_photos(gallery, [replace(made_up("Ann"), claim=Claim("Bob"))])
    assert who("Bob").id in erase(gallery, who("Ann").id).message
