from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

from canthus.casework.case import Case
from canthus.errors import InputError
from canthus.gallery.editing import edit_photo
from canthus.gallery.gallery import Gallery
from canthus.gallery.kinds import drop_kind
from canthus.gallery.records import Origin
from canthus.gallery.search import templates
from canthus.media.entries import list_entries
from canthus.media.entry import Entry
from canthus.media.photo import read_photo
from canthus.media.preparation import Preparation
from canthus.progress import finish
from canthus.workflows.correct import correct, stored_pixels
from canthus.workflows.demo import PEOPLE, SECOND, demo_probes
from canthus.workflows.export import export
from canthus.workflows.rebuild import rebuild

ALDER = PEOPLE / "Demo Alder" / "neutral.jpg"


def halved(source, path):
    image = Image.open(source)
    image.resize((image.width // 2, image.height)).save(path)
    return path


@pytest.fixture
def half(tmp_path):
    return halved(ALDER, tmp_path / "Alder.png")


def stretched(path):
    return read_photo(path, Preparation(aspect=2)).pixels


def vectors(gallery):
    kinds = sorted(gallery.summary().kinds)
    return np.concatenate([templates(gallery, kind, np.array([0]))[0] for kind in kinds])


def test_following_the_warning_and_the_refusal_mends_a_squashed_photo(canthus, half, tmp_path):
    path = tmp_path / "g.h5"
    _, (first,) = canthus("enroll", path, half)
    assert "looks squashed: too narrow. Try a pixel aspect of 2." in first["message"]
    status, (row,) = canthus("enroll", path, half, "--aspect", 2)
    assert (status, row["status"]) == (1, "rejected")
    assert first["photo_id"] in row["message"] and "remove that photo" in row["message"]
    assert canthus("gallery", "remove", path, first["photo_id"], "--yes")[0] == 0
    _, (row,) = canthus("enroll", path, half, "--aspect", 2, "--insist")
    assert row["status"] == "enrolled" and "squashed" not in row["message"]
    status, (row,) = canthus("enroll", path, half)
    assert status == 0 and row["message"].endswith("It keeps a pixel aspect of 2.")
    _, (row,) = canthus("enroll", path, half, "--aspect", "4/2")
    assert row["message"] == "Already enrolled for Alder."


def test_the_aspect_outlasts_an_edit_a_rebuild_a_correction_and_an_export(
    engine, gallery, rows_of, half, tmp_path
):
    (row,) = rows_of(gallery, [Entry(half, "Alder")], aspect=2)
    made = vectors(gallery)
    edit_photo(gallery, row.photo_id, Origin("another name"))
    assert gallery.original(row.photo_id) == half.read_bytes()
    assert np.array_equal(stored_pixels(gallery, row.photo_id), stretched(half))
    finish(drop_kind(gallery, engine.kinds[0]))
    assert finish(rebuild(engine, gallery)).photos == 1
    assert np.allclose(vectors(gallery), made, atol=2e-3)
    correct(engine, gallery, row.photo_id, gallery.photo(row.photo_id).face)
    assert np.allclose(vectors(gallery), made, atol=2e-3)

    finish(export(gallery, tmp_path / "out"))
    with Gallery.create(tmp_path / "again.h5") as again:
        (row,) = rows_of(again, list_entries([tmp_path / "out" / "manifest.csv"]))
        assert again.origin(row.photo_id).aspect == 2
        # The manifest rounds the landmarks, which moves a few pixels of the crop by one level.
        assert np.linalg.norm(vectors(again) - made) < 0.05 * np.linalg.norm(made)
        assert "pixel aspect" not in again.summary().fields


def test_a_case_keeps_verifies_and_reports_a_listed_photos_aspect(canthus, half, qapp, tmp_path):
    gallery, path = tmp_path / "g.h5", tmp_path / "a.case"
    canthus("enroll", gallery, half, "--aspect", 2)
    _, (row,) = canthus("search", gallery, SECOND / "Demo Alder" / "smiling.jpg", "--case", path)
    assert row["candidates"][0]["above_threshold"]
    with Case.open(path) as case:
        known = case.photo(case.examine_candidate(1, 1).known.picture)
        assert known.data == half.read_bytes() and np.array_equal(known.pixels, stretched(half))
    _, (found,) = canthus("case", "verify", path)
    assert found["ok"] and "replayed from the originals: 1." in found["summary"]
    canthus("case", "report", path, tmp_path / "a.pdf")
    text = " ".join(page.extract_text() for page in PdfReader(tmp_path / "a.pdf").pages)
    assert "K1.1, prepared from K1 Steps 1. The pixel aspect was set to 2" in " ".join(text.split())


def test_a_waiting_photo_takes_a_face_only_under_its_own_aspect(gallery, rows_of, tmp_path):
    group = Entry(halved(demo_probes()["group"].path, tmp_path / "group.png"), "One")
    (row,) = rows_of(gallery, [group], aspect=2)
    assert row.status == "review"
    assert np.array_equal(stored_pixels(gallery, row.photo_id), stretched(group.path))
    entries = [replace(group, aspect=aspect) for aspect in (None, 1.5, 2)]
    rows = rows_of(gallery, entries, choice="largest")
    assert [each.status for each in rows] == ["rejected", "rejected", "enrolled"]


def test_a_manifest_gives_each_row_its_aspect(gallery, rows_of, half, tmp_path):
    cells = ["A;2;", "A;1,5;yes", "B;24/11;", "C;;", "D;wide;", "E;9;", "F;0;", "G;nan;"]
    lines = ["file;subject;Pixel Aspect;legal hold", *(f"{half.name};{each}" for each in cells)]
    (tmp_path / "m.csv").write_text("\n".join(lines))
    a, other, b, c, *bad = rows_of(gallery, list_entries([tmp_path / "m.csv"]), aspect=1.9)
    assert [gallery.origin(each.photo_id).aspect for each in (a, b, c)] == [2, 24 / 11, 1.9]
    assert other.status == "rejected" and "with a pixel aspect of 2." in other.message
    assert gallery.subject(a.subject_id).legal_hold
    assert [each.status for each in bad] == ["rejected"] * 4
    assert all("width over its height" in each.message for each in bad)


def test_an_aspect_that_cannot_apply_is_refused(canthus, engine, gallery, rows_of, half, tmp_path):
    with pytest.raises(SystemExit):
        canthus("enroll", tmp_path / "g.h5", half, "--aspect", 9)
    assert not (tmp_path / "g.h5").exists()
    with pytest.raises(InputError, match="not 0"):
        list(rows_of(gallery, [Entry(half, "A")], aspect=0))
    face = engine.finder.find(read_photo(ALDER).pixels)[0]
    entries = [Entry(ALDER, "A", face=face), Entry(half, "A", aspect=-1)]
    marked, negative = rows_of(gallery, entries, aspect=2)
    assert "placed without this pixel aspect" in marked.message and "not -1" in negative.message
    assert gallery.summary().photos == 0
