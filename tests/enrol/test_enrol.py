import json
import shutil
from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from PIL import Image

from canthus.errors import GalleryError
from canthus.gallery.gallery import Gallery
from canthus.media.entries import list_entries
from canthus.media.entry import Entry
from canthus.media.photo import read_photo
from canthus.progress import finish
from canthus.workers import batches
from canthus.workflows import export
from canthus.workflows.correct import correct
from canthus.workflows.demo import SECOND, demo_probes
from canthus_app.cli.main import main

GROUP = demo_probes()["group"].path


@pytest.fixture
def enroll(tmp_path, capsys):
    def run(*words):
        status = main(["enroll", str(tmp_path / "g.h5"), *map(str, words), "--json"])
        return status, [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return run


def statuses(rows):
    return [row.status for row in rows]


def test_every_file_has_a_row_and_importing_again_adds_nothing(enroll, people, tmp_path):
    for name, source in {
        "007/a.jpg": people[0].path,
        "007/copy.jpg": people[0].path,
        "1E5/same-photo.jpg": people[0].path,
        "NA.jpg": people[1].path,
        "group.jpg": GROUP,
        "notes.txt": __file__,
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(source, tmp_path / name)
    status, rows = enroll(tmp_path)
    assert status == 1
    assert [(row["subject"], row["status"]) for row in rows] == [
        ("007", "enrolled"),
        ("007", "duplicate"),
        ("1E5", "enrolled"),
        ("NA", "enrolled"),
        ("group", "review"),
        ("notes", "rejected"),
    ]
    assert rows[0]["file"] == str(tmp_path / "007" / "a.jpg")

    with Gallery.open(tmp_path / "g.h5") as gallery:
        before = gallery.summary()
    again = {row["subject"]: row for row in enroll(tmp_path)[1]}
    assert [again[name]["status"] for name in ("007", "group")] == ["duplicate", "review"]
    assert "the gallery itself" in again["g"]["message"]
    with Gallery.open(tmp_path / "g.h5") as gallery:
        assert gallery.summary() == before
        assert (before.subjects, before.photos, before.reviews) == (3, 3, 1)
    assert enroll(tmp_path / "NA.jpg")[0] == 0


def test_a_manifest_gives_fields_and_dates_and_keeps_namesakes_apart(enroll, people, tmp_path):
    lines = ["file;subject;ID;captured;source"]
    files = people[0].path, people[1].path, SECOND / people[0].subject / "smiling.jpg"
    for file, key in zip(files, ("07", "7", "07")):
        lines.append(f"{file};Ash;{key};01/02/2024;Custody")
    (tmp_path / "m.txt").write_text("\n".join(lines))
    assert "ambiguous" in enroll("--manifest", tmp_path / "m.txt")[1][0]["message"]
    status, rows = enroll("--manifest", tmp_path / "m.txt", "--dates", "day-first")
    assert status == 0
    assert ["has another “ID”" in row["message"] for row in rows] == [False, True, False]
    with Gallery.open(tmp_path / "g.h5") as gallery:
        found = gallery.find("Ash")
        assert {s.fields["ID"]: len(s.photo_ids) for s in found} == {"07": 2, "7": 1}
        origin = gallery.photo(found[0].photo_ids[0]).origin
        assert (origin.captured, origin.source) == (date(2024, 2, 1), "Custody")


def test_naming_the_face_on_the_command_line_resolves_a_review(enroll, engine, tmp_path):
    (waiting,) = enroll(GROUP, "--subject", "Ash")[1]
    assert "no face number 99" in enroll(GROUP, "--subject", "Oak", "--face", "99")[1][0]["message"]
    status, (row,) = enroll("--subject", "Ash", "--face", "2", GROUP)
    assert (status, row["status"], row["photo_id"]) == (0, "enrolled", waiting["photo_id"])
    faces = engine.finder.find(read_photo(GROUP).pixels)
    eyes = ",".join(map(str, faces[0].eyes.ravel()))
    (placed,) = enroll(GROUP, "--subject", "Oak", "--eyes", eyes)[1]
    with Gallery.open(tmp_path / "g.h5") as gallery:
        assert gallery.summary().reviews == 0
        assert np.allclose(gallery.photo(row["photo_id"]).face.eyes, faces[1].eyes, atol=1)
        assert np.allclose(gallery.photo(placed["photo_id"]).face.eyes, faces[0].eyes, atol=4)


def test_the_review_queue_keeps_the_faces_to_pick_from(engine, gallery, rows_of):
    (row,) = rows_of(gallery, list_entries([GROUP]))
    item = gallery.review(row.photo_id)
    assert len(item.faces) > 1 and gallery.summary().photos == 0
    correct(engine, gallery, item.id, item.faces[1])
    assert statuses(rows_of(gallery, list_entries([GROUP]))) == ["duplicate"]


def test_poor_quality_only_warns(gallery, rows_of, people, tmp_path):
    Image.open(people[0].path).reduce(6).save(tmp_path / "tiny.png")
    (row,) = rows_of(gallery, list_entries([tmp_path / "tiny.png"]))
    assert row.status == "enrolled" and "between the eyes" in row.message


def test_pages_with_faces_are_not_taken_for_one_person(gallery, rows_of, people, tmp_path):
    first, second = (Image.open(entry.path) for entry in people[:2])
    cover = Image.new("RGB", (200, 300), "white")
    cover.save(tmp_path / "one.tif", save_all=True, append_images=[first])
    first.save(tmp_path / "two.tif", save_all=True, append_images=[second])
    entries = list_entries([tmp_path / "one.tif", tmp_path / "two.tif"])
    assert statuses(rows_of(gallery, entries)) == ["review", "enrolled", "review", "review"]
    (row,) = rows_of(gallery, list_entries([tmp_path / "two.tif#page=2"]))
    assert (row.status, gallery.photo(row.photo_id).origin.page) == ("enrolled", 2)
    assert statuses(rows_of(gallery, entries)) == ["review", "duplicate", "review", "duplicate"]


def test_what_was_reported_survives_a_cancel_and_is_not_analysed_again(
    engine, gallery, rows_of, people, monkeypatch
):
    monkeypatch.setattr(batches, "MOST_ITEMS", 1)
    rows = rows_of(gallery, people[:5])
    reported = [next(rows), next(rows)]
    rows.close()
    with Gallery.open(gallery.path, read_only=True) as reader:
        assert [reader.photo(row.photo_id).subject for row in reported] == [
            entry.subject for entry in people[:2]
        ]
    calls, find = [], engine.finder.find
    monkeypatch.setattr(engine.finder, "find", lambda pixels, **_: calls.append(1) or find(pixels))
    assert statuses(rows_of(gallery, people[:5])) == ["duplicate"] * 2 + ["enrolled"] * 3
    assert len(calls) == 3


def test_a_photo_that_breaks_the_engine_does_not_stop_the_batch(
    engine, gallery, rows_of, people, monkeypatch
):
    fatal, find = read_photo(people[1].path).pixels, engine.finder.find
    monkeypatch.setattr(
        engine.finder,
        "find",
        lambda pixels, **_: 1 / bool((pixels != fatal).any()) and find(pixels),
    )
    assert statuses(rows_of(gallery, people[:3])) == ["enrolled", "rejected", "enrolled"]


def test_a_photo_can_be_added_to_one_subject_by_id(gallery, rows_of, people):
    (first,) = rows_of(gallery, people[:1])
    smiling = SECOND / people[0].subject / "smiling.jpg"
    (second,) = rows_of(gallery, [Entry(smiling, "Another label", subject_id=first.subject_id)])
    assert gallery.subject(first.subject_id).photo_ids == (first.photo_id, second.photo_id)


def test_a_read_only_gallery_is_refused_before_any_work(gallery, rows_of, people):
    with Gallery.open(gallery.path, True) as second, pytest.raises(GalleryError):
        next(rows_of(second, people))


def test_a_photo_in_the_gallerys_place_is_left_untouched(people, tmp_path):
    photo = shutil.copyfile(people[0].path, tmp_path / "a.jpg")
    assert main(["enroll", str(photo), str(people[1].path)]) == 2
    assert photo.read_bytes() == people[0].path.read_bytes()


def test_eyes_are_for_one_photo(enroll, people, tmp_path):
    with pytest.raises(SystemExit, match="2"):
        enroll(people[0].path, people[1].path, "--eyes", "1,2,30,4")
    assert not (tmp_path / "g.h5").exists()


def test_an_exported_page_is_a_duplicate_of_the_page(enroll, canthus, people, tmp_path):
    first, second = (Image.open(entry.path) for entry in people[:2])
    first.save(tmp_path / "scan.tif", save_all=True, append_images=[second])
    (page,) = enroll(f"{tmp_path / 'scan.tif'}#page=2")[1]
    assert canthus("gallery", "export", tmp_path / "g.h5", tmp_path / "out")[0] == 0
    (again,) = enroll("--manifest", tmp_path / "out" / "manifest.csv")[1]
    assert (again["status"], again["photo_id"]) == ("duplicate", page["photo_id"])


def test_choosing_another_face_for_an_enrolled_photo_says_that_the_first_stays(enroll):
    enroll(GROUP, "--face", "1")
    (row,) = enroll(GROUP, "--face", "2")[1]
    assert row["status"] == "duplicate" and "keeps the face" in row["message"]


def test_naming_the_subject_settles_files_of_one_name(enroll, people, tmp_path):
    folders = [people[0].path.parent, tmp_path / "later"]
    folders[1].mkdir()
    shutil.copyfile(SECOND / people[0].subject / "smiling.jpg", folders[1] / people[0].path.name)
    assert [row["status"] for row in enroll(*folders)[1]] == ["rejected"] * 2
    rows = enroll(*folders, "--subject", "Ash")[1]
    assert [(row["subject"], row["status"]) for row in rows] == [("Ash", "enrolled")] * 2


@pytest.mark.parametrize(
    "words",
    [[""], ["people.csv", "--subject", "Ash"], ["--manifest", "people.txt", "--subject", "Ash"]],
)
def test_a_slip_that_would_enrol_the_wrong_people_is_wrong_usage(enroll, words, tmp_path):
    with pytest.raises(SystemExit, match="2"):
        enroll(*words)
    assert not (tmp_path / "g.h5").exists()


def test_two_cameras_first_photos_do_not_become_one_subject(enroll, canthus, people, tmp_path):
    files = [tmp_path / day / "IMG_0001.jpg" for day in ("mon", "tue")]
    for file, entry in zip(files, (people[0], people[19])):
        file.parent.mkdir()
        shutil.copyfile(entry.path, file)
    assert [row["status"] for row in enroll(*files)[1]] == ["enrolled", "review"]
    status, (row,) = enroll(files[1], "--face", "largest")
    assert (status, row["status"]) == (1, "review") and "clearly differs" in row["message"]
    canthus("gallery", "split", tmp_path / "g.h5", row["photo_id"], "--label", "Tuesday")
    assert canthus("gallery", "resolve", tmp_path / "g.h5", row["photo_id"])[0] == 0
    listed = canthus("gallery", "list", tmp_path / "g.h5")[1]
    assert [(row["subject"], row["photos"]) for row in listed] == [("IMG_0001", 1), ("Tuesday", 1)]


def test_an_erased_person_returns_only_if_the_analyst_insists(enroll, canthus, people, tmp_path):
    (row,) = enroll(people[0].path)[1]
    canthus("gallery", "erase", tmp_path / "g.h5", row["subject_id"], "--yes")
    status, (row,) = enroll(people[0].path)
    assert (status, row["status"]) == (1, "rejected") and "was erased" in row["message"]
    assert enroll(people[0].path, "--insist")[0] == 0


def test_an_export_carries_holds_dates_fields_and_chosen_faces(
    engine, gallery, rows_of, people, tmp_path, monkeypatch
):
    face = engine.finder.find(read_photo(GROUP).pixels)[1]
    face = replace(face, visible=np.arange(len(face.points)) > 5)
    own = {"subject_fields": {"Ref": "old"}, "subject_review_by": date(2035, 1, 1)}
    first = Entry(GROUP, "Ash", {"Ref": "K-1"}, face=face, review_by=date(2030, 1, 1), **own)
    entries = [
        replace(first, legal_hold=True, reading=1),
        Entry(people[-1].path, "Ash", {"Ref": "K-2"}, review_by=date(2040, 1, 1)),
        Entry(tmp_path, "Oak", {"subject: x": "y"}, legal_hold=True, has_photo=False),
    ]
    for item in [row for row in rows_of(gallery, entries) if row.status == "review"]:
        correct(engine, gallery, item.photo_id, gallery.review(item.photo_id).faces[0])
    monkeypatch.setattr(export, "MOST_ROWS", 2)
    finish(export.export(gallery, tmp_path / "out"))
    manifests = [tmp_path / "out" / name for name in ("manifest.csv", "manifest-2.csv")]
    with Gallery.create(tmp_path / "new.h5") as new:
        assert statuses(rows_of(new, list_entries(manifests))) == ["enrolled"] * 3
        assert statuses(rows_of(new, list_entries(manifests))) == ["duplicate"] * 3
        (ash,), (oak,), (was,) = new.find("Ash"), new.find("Oak"), gallery.find("Ash")
        assert (ash.legal_hold, ash.review_by, oak.legal_hold) == (True, date(2030, 1, 1), True)
        assert (ash.fields["Ref"], oak.fields["(field) subject: x"]) == ("old; K-1; K-2", "y")
        assert new.own_particulars(ash.id).review_by == date(2035, 1, 1)
        for copy, photo in zip(map(new.photo, ash.photo_ids), map(gallery.photo, was.photo_ids)):
            assert copy.particulars == photo.particulars
            assert copy.origin.reading == photo.origin.reading == (1 if copy.id[1] == "0" else 2)
            assert np.allclose(copy.face.points, photo.face.points, atol=1e-3)
            assert np.array_equal(copy.face.visible, photo.face.visible)
