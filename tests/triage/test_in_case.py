import shutil
from dataclasses import replace

import pytest

from canthus.casework.case import Case
from canthus.errors import InputError
from canthus.gallery.gallery import Gallery
from canthus.media.files import file_sha256
from canthus.progress import finish
from canthus.storage import keys
from canthus.triaging import editing
from canthus.triaging.saving import save_triage, saved_triage, unfinished_job
from canthus.triaging.table import rows
from canthus.workflows import triage_files
from canthus.workflows.demo import PEOPLE, enrol_people
from canthus.workflows.triage import triage
from canthus.workflows.triage_people import person_photos, search_people


@pytest.fixture
def case(tmp_path):
    with Case.create(tmp_path / "a.case") as case:
        yield case


@pytest.fixture
def clip(film, head, tmp_path, monkeypatch):
    """Three stretches: Demo Oak, no one, and Demo Fir."""
    monkeypatch.setattr(triage_files, "STRETCH", 1)
    frames = [[(head("Oak"), 50)]] * 5 + [[]] * 5 + [[(head("Fir"), 150)]] * 5
    return film(tmp_path / "door.mp4", frames, sc_threshold="0")


@pytest.fixture
def scanned(monkeypatch):
    """The start of each stretch that is scanned."""
    starts, scan = [], triage_files.scan_stretch

    def noted(playback, start, *rest):
        starts.append(start)
        return scan(playback, start, *rest)

    monkeypatch.setattr(triage_files, "scan_stretch", noted)
    return starts


def test_a_job_that_was_cut_off_goes_on_from_its_case(engine, run, case, clip, scanned, tmp_path):
    job = triage(engine, [clip], case=case)
    next(each for each in job if each.done)
    crashed = shutil.copy(case.path, tmp_path / "crashed.case")  # as the disk holds it just now
    job.close()
    scanned.clear()
    with Case.open(crashed) as again:
        assert unfinished_job(again) == ([clip], None) and not saved_triage(again)
        found = run(clip, case=again)
        assert scanned == [1, 2] and not unfinished_job(again)
    assert list(rows(found)) == list(rows(run(clip)))


def test_corrections_outlast_another_run_but_not_another_file(run, case, clip, scanned, film):
    save_triage(case, editing.merge(run(clip, case=case), [1, 2]))
    steps = len(case.contents.steps)
    assert len(run(clip, case=case).people) == 1
    assert (len(scanned), len(case.contents.steps)) == (3, steps)
    assert not run(film(clip, [[]] * 2), case=case).people


def test_a_case_keeps_the_hash_and_only_the_frames_of_leads(canthus, run, case, clip, gallery):
    found = run(clip, gallery=gallery, case=case, settings=None)
    assert [person.lead.subject for person in found.people] == ["Demo Oak", "Demo Fir"]
    sha256, data = file_sha256(clip), clip.read_bytes()
    clip.unlink()
    kept = saved_triage(case)
    assert list(rows(kept)) == list(rows(found)) and kept.sources[0].sha256 == sha256
    names = [probe.picture.name for probe in case.contents.probes.values()]
    assert names == [found.address(view).name for each in found.people for view in each.views]
    assert [photo.name for photo, _ in person_photos(kept, kept.person(1), case)] == names[:1]
    assert data[-300:] not in case.path.read_bytes()
    assert canthus("case", "verify", case.path)[0] == 0


def test_a_file_that_has_changed_gives_no_frames(run, clip, film, head):
    found = run(clip)
    film(clip, [[(head("Elm"), 50)]] * 5)
    with pytest.raises(InputError, match="has changed since it was read"):
        person_photos(found, found.person(1))


def test_each_person_is_searched_and_logged_once(canthus, gallery, clip, tmp_path):
    words = "triage", clip, "--gallery", gallery.path, "--case", tmp_path / "b.case"
    before = len(canthus("gallery", "log", gallery.path)[1])
    assert canthus(*words, "--reason", "Burglary") == canthus(*words)
    logged = canthus("gallery", "log", gallery.path)[1][before:]
    wanted = "search", "Burglary", str(words[-1])
    assert [(row["action"], row["purpose"], row["copy"]) for row in logged] == [wanted] * 2


def test_a_protected_job_leaves_nothing_plain(engine, run, clip, case, tmp_path, monkeypatch):
    monkeypatch.setattr(keys, "MEMORY", 64)
    monkeypatch.setattr("canthus.workflows.demo.PEOPLE", PEOPLE / "Demo Oak")
    monkeypatch.setattr("tempfile.tempdir", str(safe := tmp_path / "safe"))
    safe.mkdir()
    with (
        Gallery.create(safe / "g.h5", keys.Protection.new("Ann's passphrase", "Ann")) as gallery,
        Case.open_or_create(safe / "b.case", gallery) as protected,
    ):
        finish(enrol_people(engine, gallery))
        found = run(clip, gallery=gallery, case=protected)
        assert saved_triage(protected).person(1).lead == found.person(1).lead
        held = b"".join(path.read_bytes() for path in safe.iterdir())
        for plain in (b"door.mp4", b"JFIF", b"\x89PNG", b"index.json", b"Demo Oak"):
            assert plain not in held
        without_lead = replace(found, people=found.people[1:])
        with pytest.raises(InputError, match="is not protected"):
            finish(search_people(engine, gallery, without_lead, case=case))
        assert not saved_triage(case)


def test_more_material_keeps_the_numbers_and_the_corrections(run, case, head, tmp_path):
    def photo(name, person):
        head(person, 200).save(tmp_path / name)
        return tmp_path / name

    def files(people):
        return {p.number: [found.sources[t.source].name for t in p.tracks] for p in people}

    first = [photo(f"{n}.png", name) for n, name in enumerate(["Oak", "Fir", "Elm", "Elm", "Yew"])]
    found = run(*first, case=case)
    found = editing.split(found, 3, [found.person(3).tracks[1].number])
    save_triage(case, editing.discard(editing.merge(found, [1, 2]), [4]))
    more = [photo(f"{name}.png", name) for name in ("Fir", "Elm", "Yew")]
    found = run(*more, *first, case=case)
    assert files(found.people) == {
        1: ["Fir.png", "0.png", "1.png"],
        3: ["2.png"],
        5: ["3.png"],
        6: ["Elm.png"],
        7: ["Yew.png"],
    }
    assert files(found.discarded) == {4: ["4.png"]}
