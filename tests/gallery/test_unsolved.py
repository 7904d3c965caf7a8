import shutil
from dataclasses import replace
from datetime import date
from functools import cache

import numpy as np
import pytest

from canthus.casework.case import Case
from canthus.errors import InputError
from canthus.gallery import editing, search
from canthus.gallery.adding import add_photos
from canthus.gallery.check import check
from canthus.gallery.conflicts import EditConflict
from canthus.gallery.erasure import erase, remove_photo
from canthus.gallery.gallery import Gallery
from canthus.gallery.history import history
from canthus.gallery.hits import decide, list_hits, unsolved_counts
from canthus.gallery.later import LaterState
from canthus.gallery.records import Claim, NewPhoto, Origin, Undecided
from canthus.gallery.retention import due_for_review
from canthus.gallery.unsolved import each_unsolved, edit_unsolved, erase_unsolved, unsolved_photo
from canthus.matchers import waiting
from canthus.matchers.sample import stack
from canthus.media.photo import read_photo
from canthus.media.preparation import Preparation
from canthus.progress import finish
from canthus.workflows import unsolved_hits
from canthus.workflows.analysis import analyse
from canthus.workflows.case_audit import log_saved_case
from canthus.workflows.correct import correct
from canthus.workflows.demo import PEOPLE, SECOND
from canthus.workflows.unsolved import add_unsolved
from canthus.workflows.unsolved_hits import find_hits
from canthus.workflows.unsolved_probes import UnsolvedProbes
from canthus_app.cli.main import main
from synthetic_gallery import chunk_starts, flip

ALDER, BIRCH = (PEOPLE / name / "neutral.jpg" for name in ("Demo Alder", "Demo Birch"))
SMILING = SECOND / "Demo Alder" / "smiling.jpg"


@cache
def seen(engine, path, **steps):
    photo = read_photo(path, Preparation(**steps))
    return photo, engine.finder.find(photo.pixels)[0]


@cache
def new(engine, path, label):
    photo, face = seen(engine, path)
    analysis = analyse(engine, photo.pixels, face)
    return NewPhoto(Claim(label), photo.data, Origin(path.name), analysis)


@pytest.fixture(scope="module")
def waiting_file(engine, tmp_path_factory):
    with Gallery.create(tmp_path_factory.mktemp("unsolved") / "lab.h5") as gallery:
        add_photos(gallery, [new(engine, BIRCH, "Birch")])
        kept = finish(add_unsolved(engine, gallery, [seen(engine, SMILING, mirror=True)], "R-1"))
    assert (kept.status, kept.hits) == ("added", ())
    return gallery.path


@pytest.fixture
def gallery(waiting_file, tmp_path):
    """Birch is enrolled, and Alder's face waits under the reference R-1."""
    with Gallery.open(shutil.copy(waiting_file, tmp_path / "lab.h5")) as gallery:
        yield gallery


@pytest.fixture
def hit(engine, gallery):
    """Enrolled as by a program that is killed before it compares anything."""
    add_photos(gallery, [new(engine, ALDER, "Alder")])
    with Gallery.open(gallery.path, read_only=True) as reader:
        assert "yet to be compared" in finish(find_hits(engine, reader)).message
    (hit,) = finish(find_hits(engine, gallery)).hits
    return hit


def test_it_is_kept_whole_and_is_no_subject(engine, gallery):
    (face,), pair = each_unsolved(gallery), seen(engine, SMILING, mirror=True)
    assert np.array_equal(unsolved_photo(gallery, face.id).pixels, pair[0].pixels)
    assert face.review_by > date.today() and gallery.find("R-1") == []
    assert gallery.summary().subjects == search.scope(gallery, {}).photos == 1
    assert finish(add_unsolved(engine, gallery, [pair], " R-1")).status == "duplicate"
    assert "1 in 100" in unsolved_counts(gallery).expectation


def test_a_hit_is_raised_once_and_waits_until_it_is_decided(engine, gallery, hit):
    assert (hit.reference, hit.subject) == ("R-1", "Alder") and hit.score > hit.threshold
    assert finish(find_hits(engine, gallery)).hits == () and list_hits(gallery) == [hit]
    assert decide(gallery, hit.id, "dismissed").decided_by == gallery.log()[0].user
    with pytest.raises(InputError, match="dismissed by"):
        decide(gallery, hit.id, "confirmed")
    assert list_hits(gallery) == []
    add_photos(gallery, [new(engine, SMILING, "Alder")])
    (again,) = finish(find_hits(engine, gallery)).hits
    assert again.id == hit.id and again.score > hit.score and finish(check(gallery)) == []


def test_a_set_meets_those_enrolled_before_it_and_other_cases(engine, gallery, hit):
    kept = finish(
        add_unsolved(engine, gallery, [seen(engine, SMILING), seen(engine, ALDER)], "R-2")
    )
    assert {(each.subject, each.other_reference) for each in kept.hits} == {
        ("Alder", None),
        (None, "R-1"),
    }
    assert len(kept.face.images) == 2


def test_no_pair_that_passes_its_line_is_skipped(engine, gallery):
    """A set scores as its best image does where that beats the sum, as with a poor companion."""
    pair = [seen(engine, SMILING), seen(engine, ALDER, smoothing=2.0)]
    finish(add_unsolved(engine, gallery, pair, "R-2"))
    with gallery.reading() as layout:
        probes = UnsolvedProbes.load(layout, engine.matcher())
    photos = (new(engine, path, "").finding for path in (ALDER, BIRCH, SMILING))
    references = stack(list(photos), engine.kinds)
    scores = np.array([probes.probe(place).scores(references) for place in range(2)])
    assert probes.starts.tolist() == [0, 1, 3]
    for lines in scores.T:
        assert probes.reaching(references, lines - 1e-3)[scores >= lines[:, None]].all()
        assert (probes.reaching(references, lines + 1e-3)[0] == (scores[0] > lines[0])).all()


def test_a_settled_review_raises_it_and_a_correction_withdraws_it(engine, gallery):
    alder = new(engine, ALDER, "Alder")
    (queued,) = add_photos(gallery, [replace(alder, finding=Undecided("Which?", (), b"x"))])
    assert finish(find_hits(engine, gallery)).hits == ()
    correct(engine, gallery, queued.photo_id, alder.finding.face)
    assert len(list_hits(gallery)) == 1
    editing.set_face(gallery, queued.photo_id, new(engine, BIRCH, "Birch").finding)
    finish(find_hits(engine, gallery))
    assert [each.status for each in list_hits(gallery, decided=True)] == ["withdrawn"]


def test_the_lead_outlives_the_removal_of_its_best_photo(engine, gallery):
    _, best = add_photos(gallery, [new(engine, ALDER, "Alder"), new(engine, SMILING, "Alder")])
    assert [each.photo_id for each in finish(find_hits(engine, gallery)).hits] == [best.photo_id]
    remove_photo(gallery, best.photo_id)
    assert [each.subject for each in finish(find_hits(engine, gallery)).hits] == ["Alder"]


def test_two_writers_who_compare_at_once_count_a_photo_once(engine, gallery, monkeypatch):
    add_photos(gallery, [new(engine, ALDER, "Alder")])
    commit = unsolved_hits._commit
    monkeypatch.setattr(unsolved_hits, "_commit", lambda *both: commit(*both) + commit(*both))
    assert len(finish(find_hits(engine, gallery)).hits) == 1
    with gallery.reading() as layout:
        assert layout.unsolved.totals.compared == 1


def test_new_models_get_their_templates_and_search_afresh(engine, gallery, hit):
    with gallery.writing() as layout:  # as if all had been done with older ones
        store = layout.unsolved
        store.put_templates(0, {"deep-old": np.full(8, 7.25, np.float32)})
        for kind in engine.kinds:
            store.wipe_templates(kind, [0])
        store.faces[0] = store.faces[0]._replace(matchers=[1, 0, 0, 0])
        store.hits[0] = store.hits.blank
    (again,) = finish(find_hits(engine, gallery)).hits
    assert again.score == pytest.approx(hit.score, abs=0.1)  # its landmarks are stored rounded
    assert np.full(8, 7.25, "<f4").tobytes() not in gallery.path.read_bytes()
    assert finish(check(gallery)) == []


def test_erasure_reaches_hits_and_respects_holds(engine, gallery, hit):
    decide(gallery, hit.id, "confirmed")
    assert hit.unsolved_id in erase(gallery, hit.subject_id).message
    assert list_hits(gallery, decided=True) == []
    (face,) = each_unsolved(gallery)
    held = edit_unsolved(gallery, face, "Quarry Lane", date(2020, 1, 1), True)
    assert due_for_review(gallery).message == "Due for review: 1 unsolved face."
    with pytest.raises(EditConflict):
        edit_unsolved(gallery, face, "R-3", None, False)
    with pytest.raises(InputError, match="legal hold"):
        erase_unsolved(gallery, face.id)
    edit_unsolved(gallery, held, held.reference, None, False)
    with gallery.reading() as layout:
        template = layout.unsolved.templates(engine.kinds[0], np.arange(1)).tobytes()
    erase_unsolved(gallery, face.id)
    stored = gallery.path.read_bytes()
    for part in (b"Quarry", b"R-1", b"smiling", SMILING.read_bytes()[-200:], template):
        assert part not in stored
    assert finish(check(gallery)) == [] and unsolved_counts(gallery).faces == 0


def test_a_restore_keeps_a_later_hold(gallery, waiting_file, tmp_path):
    (face,) = each_unsolved(gallery)
    edit_unsolved(gallery, face, face.reference, None, True)
    with gallery.reading() as layout:
        later = LaterState.of(layout, 0)
    with Gallery.open(shutil.copy(waiting_file, tmp_path / "backup.h5")) as backup:
        with backup.writing() as layout:
            assert later.carry_over(layout) == ""
        assert next(each_unsolved(backup)).legal_hold
    with Gallery.create(tmp_path / "early.h5") as early, early.writing() as layout:
        assert face.id in later.carry_over(layout)


def test_check_finds_damage_in_every_dataset(gallery, hit):
    starts = {n: at for n, at in chunk_starts(gallery.path).items() if n.startswith("unsolved")}
    assert len(starts) >= 8
    for name, start in starts.items():
        flip(gallery.path, start + 2)
        assert finish(check(gallery)), name
        flip(gallery.path, start + 2)


def test_the_shares_of_the_rate_never_add_up_to_more_than_it():
    sizes = 2 ** np.arange(40)
    later = sum(size * waiting.later_share(size - 1, size) for size in sizes)
    whole = sum(500 * waiting.whole_gallery_share(searches, 500) for searches in range(50))
    parts = np.array([waiting.link_share(0, older) for older in range(1, 3000)])
    links = max(n * parts[n - 1] + parts[n:].sum() for n in (1, 10, 100, 2000))
    assert 0.9 < later + whole + links / (1 - waiting.REPEAT) <= 1


def test_a_triage_is_logged_with_its_case_and_so_is_a_copy_of_that(canthus, gallery, tmp_path):
    case = tmp_path / "door.case"
    canthus("triage", SMILING, "--gallery", gallery.path, "--case", case, "--reason", "Door")
    with Case.open(shutil.copy(case, tmp_path / "copy.case")) as copy:
        for _ in range(2):
            assert log_saved_case(gallery, copy) is None
    looks = [entry for entry in history(gallery) if entry.log == "access"]
    assert [(each.action, each.purpose) for each in looks] == [
        ("search", "Door"),
        ("save case", ""),
    ]
    copies = erase(gallery, gallery.find("Birch")[0].id).copies
    assert [each.path for each in copies] == [str(case), str(tmp_path / "copy.case")]


def test_the_commands_go_from_a_probe_to_a_confirmed_hit(canthus, capsys, tmp_path):
    path, lost = tmp_path / "new.h5", tmp_path / "lost.jpg"
    canthus("gallery", "create", path)
    status, rows = canthus("unsolved", "add", path, SMILING, lost, "--reference", "=R 7")
    assert (status, [row["status"] for row in rows]) == (1, ["added", "unreadable"])
    assert main(["enroll", str(path), str(ALDER), "--subject", "Demo Alder"]) == 0
    assert "1 new hit on unsolved faces" in capsys.readouterr().err
    _, (hit,) = canthus("unsolved", "hits", path, "--reason", "Morning round")
    assert (hit["reference"], hit["subject"]) == ("=R 7", "Demo Alder")
    assert canthus("unsolved", "confirm", path, hit["id"])[0] == 0
    assert canthus("unsolved", "hits", path) == (0, [])
    canthus("unsolved", "export", path, tmp_path / "out")
    assert [file.read_bytes() for file in tmp_path.glob("out/*/*")] == [SMILING.read_bytes()]
    assert '"\'=R 7"' in (tmp_path / "out" / "hits.csv").read_text("utf-8-sig")
    _, log = canthus("gallery", "log", path, "--subject", "Demo Alder")
    assert [(row["action"], row["purpose"]) for row in log[2:4]] == [
        ("raise hit", ""),
        ("view hits", "Morning round"),
    ]
    canthus("unsolved", "edit", path, "=r 7", "--review-by", "1 Jan 2020")
    assert canthus("gallery", "info", path)[1][0]["due"] == 1
    _, (erased,) = canthus("unsolved", "erase", path, hit["unsolved_id"], "--yes")
    assert [copy["kind"] for copy in erased["copies"]] == ["export"]
    assert canthus("unsolved", "list", path) == (0, [])
