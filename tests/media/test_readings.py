"""Landmarks that were stored before a stated aspect was honoured stay on their pixels."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from canthus.casework.case import Case
from canthus.casework.probes import probe_for
from canthus.gallery.gallery import Gallery
from canthus.gallery.kinds import drop_kind
from canthus.gallery.search import templates
from canthus.media.photo import decode, read_photo
from canthus.media.still import FIRST_READING
from canthus.progress import finish
from canthus.workflows import enrol_files
from canthus.workflows.correct import stored_pixels
from canthus.workflows.rebuild import rebuild

STORED, SQUARE = (450, 270), (450, 360)


@pytest.fixture
def tagged(portrait, tmp_path):
    portrait.resize(STORED[::-1]).save(tmp_path / "a.jpg", dpi=(75, 100))
    return tmp_path / "a.jpg"


@pytest.fixture
def enrol_as_first_read(canthus, tmp_path, monkeypatch):
    def enrol(path):
        unwrap = enrol_files.unwrap
        with monkeypatch.context() as patch:
            patch.setattr(
                enrol_files, "unwrap", lambda *a: replace(unwrap(*a), reading=FIRST_READING)
            )
            return canthus("enroll", tmp_path / "g.h5", path)[1][0]

    return enrol


def test_old_and_new_photos_are_shown_rebuilt_and_verified_on_their_own_pixels(
    tagged, enrol_as_first_read, canthus, engine, tmp_path
):
    old = enrol_as_first_read(tagged)["photo_id"]
    new = canthus("enroll", tmp_path / "g.h5", tagged, "--subject", "B")[1][0]["photo_id"]
    with Gallery.open(tmp_path / "g.h5") as gallery:
        assert [stored_pixels(gallery, i).shape[:2] for i in (old, new)] == [STORED, SQUARE]
        kind = engine.kinds[0]
        before = templates(gallery, kind, np.arange(2))
        finish(drop_kind(gallery, kind))
        finish(rebuild(engine, gallery))
        assert templates(gallery, kind, np.arange(2)) == pytest.approx(before, abs=0.02)
    canthus("search", tmp_path / "g.h5", tagged, "--case", tmp_path / "a.case")
    with Case.open(tmp_path / "a.case") as case:
        (search,) = case.contents.searches.values()
        listed = {c.exhibit.photo_id: case.photo(c.exhibit.picture) for c in search.candidates}
        assert [listed[i].pixels.shape[:2] for i in (old, new)] == [STORED, SQUARE]
    assert canthus("case", "verify", tmp_path / "a.case")[0] == 0


def test_an_old_photo_in_review_is_settled_in_its_own_pixels(
    tagged, enrol_as_first_read, canthus, tmp_path
):
    Image.fromarray(np.hstack([Image.open(tagged)] * 2)).save(tagged, dpi=(75, 100))
    waiting = enrol_as_first_read(tagged)
    assert waiting["status"] == "review"
    assert canthus("enroll", tmp_path / "g.h5", tagged, "--face", "1")[0] == 0
    with Gallery.open(tmp_path / "g.h5") as gallery:
        middle = gallery.photo(waiting["photo_id"]).face.eyes[:, 0].mean()
    assert middle % STORED[1] == pytest.approx(STORED[1] / 2, abs=10)


def test_a_case_keeps_a_photos_reading_and_notes_and_marks_no_face_on_another_reading(tagged):
    photo = replace(read_photo(tagged), file_notes=("There is a gap.",))
    case = Case()
    old = case.add_probe(decode(replace(photo, reading=FIRST_READING)))
    number = probe_for(case, photo)
    new = case.contents.probes[number]
    assert [case.photo(p.picture).pixels.shape[:2] for p in (old, new)] == [STORED, SQUARE]
    assert case.photo(old.picture).notes == ("There is a gap.",)
