import errno
import json
import shutil
import sys
from dataclasses import replace

import cv2
import pytest

from canthus.casework.case import Case
from canthus.casework.checklist import checklist
from canthus.casework.disclosure import Disclosure, ReportOptions
from canthus.casework.records import Marking, Observation, Opinion, Showing
from canthus.casework.steps import plain
from canthus.errors import GalleryError, InputError
from canthus.face.face import Face
from canthus.gallery.erasure import erase
from canthus.gallery.gallery import Gallery
from canthus.media.entry import Entry
from canthus.media.photo import decode_photo, read_photo
from canthus.progress import finish
from canthus.storage import journal
from canthus.workflows.demo import demo_probes
from canthus.workflows.enrol import enrol

LEAD = demo_probes()["masked"].subjects[0]


def history(case):
    return [(step.action, step.time, plain(step.record)) for step in case.contents.steps]


def test_a_quick_search_is_saved_with_all_that_was_done_and_goes_on(analyst, tmp_path):
    with Case() as case:
        search = analyst.search(case, analyst.add(case, "masked"))
        analyst.examine(case, search, 1)
        before = history(case)
        assert case.path is None
        case.save_as(tmp_path / "a.case")
        case.edit_probe(1, notes="Seen on camera 2 \udcff", reviewed=True)
        after = history(case)
    with Case.open(tmp_path / "a.case") as case:
        assert history(case) == after and after[: len(before)] == before
        assert [entry.action for entry in case.contents.log[-2:]] == ["save", "edit probe"]
        original = demo_probes()["masked"].path.read_bytes()
        assert case.photo(case.contents.probes[1].picture).data == original
        lead = case.contents.searches[1].candidates[0].exhibit
        assert lead.subject == LEAD
        assert case.photo(lead.picture).data == analyst.gallery.original(lead.photo_id)
        assert case.contents.searches[1].gallery.log_hash == analyst.gallery.summary().log_hash
    assert sys.platform == "win32" or (tmp_path / "a.case").stat().st_mode & 0o077 == 0


def test_each_step_is_on_the_disk_at_once(worked, tmp_path):
    with Case.open(worked) as case:
        case.edit_examination(1, notes="Unsaved?")
        with Case.open(shutil.copy(worked, tmp_path / "after a crash.case")) as left:
            assert left.contents.examinations[1].notes == "Unsaved?"


@pytest.mark.parametrize("writes", [0, 3])
def test_a_full_disk_loses_nothing_and_the_work_can_go_on(worked, writes, monkeypatch):
    calls, write = iter(range(writes)), journal._write

    def write_until_full(*arguments):
        if next(calls, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")
        write(*arguments)

    photo = read_photo(demo_probes()["group"].path)
    with Case.open(worked) as case:
        before = history(case)
        with monkeypatch.context() as patch:
            patch.setattr(journal, "_write", write_until_full)
            with pytest.raises(GalleryError, match="No space left"):
                case.add_probe(photo)
        assert history(case) == before
        probe = case.add_probe(photo)
    with Case.open(worked) as case:
        assert history(case)[:-1] == before and case.photo(probe.picture).data == photo.data


def test_saving_never_replaces_a_file(worked):
    before, case = worked.read_bytes(), Case()
    with pytest.raises(GalleryError, match="already exists"):
        case.save_as(worked)
    assert worked.read_bytes() == before and case.path is None


def test_two_writers_keep_each_others_work_and_the_second_is_told(worked, caplog):
    with Case.open(worked) as first, Case.open(worked) as second:
        first.edit_details(title="Theirs", analyst="A")
        second.edit_details(reference="R/1")
        assert not caplog.messages
        second.edit_details(title="Mine")
        assert "had also changed the title of the case" in caplog.messages[0]
        added = [case.add("show list", Showing(1)).number for case in (first, second)]
        assert added[1] == added[0] + 1
        first.refresh()
        details = first.contents.details
        assert (details.title, details.analyst, details.reference) == ("Mine", "A", "R/1")
        assert "Theirs" in [each.title for each in first.contents.versions(details)]
        assert first.contents.log == second.contents.log


def test_a_gallery_is_no_case(gallery):
    with pytest.raises(GalleryError, match="not a Canthus case"):
        Case.open(gallery.path)


def test_empty_refused_and_overridden_searches_are_all_kept(analyst):
    case, face = Case(), analyst.add(Case(), "turned").marking.face
    small = cv2.resize(read_photo(demo_probes()["turned"].path).pixels, None, fx=0.08, fy=0.08)
    tiny = decode_photo(cv2.imencode(".png", small[..., ::-1])[1].tobytes(), "tiny.png")
    probe = case.edit_probe(case.add_probe(tiny).number, marking=Marking(Face(face.points * 0.08)))
    refused = analyst.search(case, probe)
    forced = analyst.search(case, probe, override="The only frame")
    stranger = analyst.search(case, analyst.add(case, "stranger"))
    assert (refused.status, refused.candidates) == ("unsuitable", ())
    assert forced.settings.override == "The only frame" and len(forced.candidates) == 3
    assert stranger.status == "no_candidate"
    analyst.search(case, probe)
    assert list(case.contents.searches) == [1, 2, 3, 4]
    detailed = Disclosure(case.contents, ReportOptions()).detailed
    assert [search.number for search in detailed] == [2, 3, 4]


def test_repeats_add_nothing_and_changes_do(analyst):
    case = Case()
    probe = analyst.add(case, "masked")
    first = analyst.search(case, probe)
    examination = case.examine_candidate(1, 1)
    steps = len(case.contents.steps)
    assert analyst.search(case, probe) is first
    case.edit_probe(1, notes="")
    assert len(case.contents.steps) == steps
    moved = replace(probe, marking=Marking(Face(probe.marking.face.points + 1), pins={0: (1, 2)}))
    assert analyst.search(case, moved).number == 2
    assert case.examine_candidate(2, 1) is examination
    assert [bool(p.marking and p.marking.pins) for p in case.contents.versions(probe)] == [0, 0, 1]


def test_a_review_is_blind_only_if_that_face_was_never_listed(analyst):
    case = Case()
    first = analyst.search(case, analyst.add(case, "masked"))
    assert not case.add_review(first.number, (2, 3, 1), ()).list_seen
    again = analyst.search(case, analyst.add(case, "masked"))
    assert case.add_review(again.number, (2, 3, 1), (1,)).list_seen


def test_the_log_names_no_one(worked):
    with Case.open(worked) as case:
        log = json.dumps([vars(entry) for entry in case.contents.log], default=str)
    assert '"search"' in log
    assert not any(word in log for word in ("Demo", "masked", "Examiner", "2027/014"))


def test_erasure_reaches_a_quick_search_but_not_a_saved_case(analyst, tmp_path):
    quick = Case()
    with Case.create(tmp_path / "kept.case") as saved:
        for case in (quick, saved):
            analyst.examine(case, analyst.search(case, analyst.add(case, "masked")), 1)
        lead = quick.contents.searches[1].candidates[0].exhibit
        original = analyst.gallery.original(lead.photo_id)
        erase(analyst.gallery, lead.subject_id)
        for case in (quick, saved):
            case.forget_erased(analyst.gallery)
        assert saved.photo(lead.picture).data == original
    with quick:
        quick.save_as(tmp_path / "later.case")
    written = (tmp_path / "later.case").read_bytes()
    assert LEAD.encode() not in written and original[1000:1100] not in written
    assert [each.rank for each in quick.contents.searches[1].candidates] == [2, 3]
    assert "rank 1 was erased" in quick.contents.searches[1].notes[-1]


def test_an_older_backup_erases_no_one_from_a_quick_search(analyst, demo):
    case, gallery = Case(), analyst.gallery
    late = [Entry(demo.probes["masked"].path, "Enrolled later")]
    finish(enrol(analyst.engine, gallery, late))
    assert analyst.search(case, analyst.add(case, "masked")).candidates[0].exhibit.subject != LEAD
    before = history(case)
    with Gallery.open(demo.gallery, read_only=True) as backup:
        case.forget_erased(backup)
    assert history(case) == before


def test_the_checklist_has_its_components_and_nothing_is_preselected():
    assert [component.key for component in checklist(1).components] == [
        *("skin", "outline", "composition", "hair", "forehead", "eyebrows", "eyes", "cheeks"),
        *("nose", "ears", "mouth", "chin and jaw", "neck", "facial hair", "lines", "scars"),
        *("marks", "alterations", "other"),
    ]
    assert [step.value for step in checklist(1).scale] == [-2, -1, 0, 1, 2]
    photo = read_photo(demo_probes()["masked"].path)
    fresh = Case().examine_photos(photo, photo)
    assert (fresh.opinion, fresh.second_opinion, fresh.observations) == (None, None, {})


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"opinion": Opinion(1, " ")}, "examiner's name"),
        ({"opinion": Opinion(3, "A")}, "no step 3"),
        ({"second_opinion": Opinion(1, "first  examiner ")}, "another examiner's"),
        ({"observations": {"gait": Observation("similar")}}, "no component gait"),
    ],
)
def test_what_does_not_fit_an_examination_is_refused(worked, change, cause):
    with Case.open(worked) as case:
        before = history(case)
        with pytest.raises(InputError, match=cause):
            case.edit_examination(1, **change)
        assert history(case) == before
