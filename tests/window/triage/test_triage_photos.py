import shutil
import zipfile

import pytest
from pypdf import PdfReader
from PySide6.QtCore import QPoint

from canthus.casework.case import Case
from canthus.errors import CanthusError
from canthus.gallery.erasure import erase
from canthus.workflows.demo import PEOPLE, SECOND
from canthus_app.gallery.keep_unsolved import KeepUnsolvedDialog
from canthus_app.triage.starting import MoreMaterialDialog


@pytest.fixture
def seized(tmp_path, demo):
    """Oak twice, once in an archive; a stranger; and a file that is no photo."""
    folder = tmp_path / "seized"
    folder.mkdir()
    shutil.copy(SECOND / "Demo Oak" / "smiling.jpg", folder / "a.jpg")
    shutil.copy(demo.probes["stranger"].path, folder / "b.jpg")
    (folder / "<b>c.jpg").write_bytes(b"not a photo")
    with zipfile.ZipFile(folder / "d.zip", "w") as archive:
        archive.write(PEOPLE / "Demo Oak" / "neutral.jpg", "DCIM/1.jpg")
    return folder


@pytest.fixture
def triage(window, workspace, seized, shown, settle):
    """The folder is dropped on Search."""
    workspace.receive_files([seized])
    triage = shown(window, "Triage")
    settle(triage)
    return triage


@pytest.fixture
def said(cards):
    return lambda triage: [
        f"{card.title} {card.detail}".replace("\n", ", ") for card in cards(triage)
    ]


def test_corrections_are_searched_and_undone(triage, said, pick, click):
    first = ["Person 1 2 appearances, Demo Oak", "Person 2 1 appearance, No candidate"]
    assert said(triage) == first
    files = triage.sources.model
    assert [files.index(0, n).data() for n in (0, 1)] == ["seized/<b>c.jpg", "Unreadable"]
    assert files.rowCount() == 4 and "c.jpg" in files.index(0, 3).data()

    pick(triage, 0)
    lists = triage.person.lists
    assert not lists.split_button.isEnabled()
    click(lists.appearances.viewport(), QPoint(20, 20))
    click(lists.split_button)
    assert sorted(said(triage))[::2] == [f"Person {n} 1 appearance, Demo Oak" for n in (1, 3)]
    pick(triage, 0, 1)
    click(triage.person.merge)
    assert said(triage) == first
    pick(triage, 1)
    click(triage.person.discard)
    assert said(triage) == first[:1]
    click(triage.people.discarded)
    assert said(triage) == first[1:]
    triage.undo_stack.undo()
    assert said(triage) == first
    triage.undo_stack.undo()
    assert len(said(triage)) == 3
    triage.receive_files([SECOND / "Demo Fir" / "smiling.jpg"])
    dialog = triage.findChild(MoreMaterialDialog)
    dialog.add.click()
    click(dialog.proceed)
    assert sorted(said(triage))[2:] == [
        "Person 3 1 appearance, Demo Oak",
        "Person 4 1 appearance, Demo Fir",
    ]


def test_a_photo_finds_its_person_who_goes_to_search_and_the_unsolved(
    window, triage, demo, said, pick, click, wait, shown, turn_to, settle
):
    triage.receive_files([demo.probes["stranger"].path])
    click(triage.findChild(MoreMaterialDialog).proceed)
    likenesses = [
        "Person 2 1 appearance, Above threshold",
        "Person 1 2 appearances, Below threshold",
    ]
    assert said(triage) == likenesses
    triage.searching.search(again=True)
    assert said(triage) == likenesses
    assert set(triage.triage.overview.listed) == set(triage.triage.triage.people)
    assert triage.person.title.text() == "Person 2"
    click(triage.person.unsolved)
    wait(lambda: triage.findChild(KeepUnsolvedDialog))
    dialog = triage.findChild(KeepUnsolvedDialog)
    dialog.reference.setText("2027/9")
    click(dialog.proceed)
    wait(dialog.notice.text)
    dialog.reject()
    settle(triage)
    assert triage.status.search.text() == "Search again"
    click(triage.status.search)
    settle(triage)
    assert not triage.status.search.isVisible()
    click(triage.person.add)
    settle(triage)
    probes = window.state.case_state.case.contents.probes.values()
    assert [probe.picture.name for probe in probes] == ["b.jpg"]
    click(triage.person.examine)
    examine = shown(window, "Examine").examine_state
    wait(lambda: all(examine.sides))
    assert examine.sides[0].exhibit.face is triage.triage.person.best.face
    assert examine.sides[1].exhibit.picture.name == "stranger.jpg"

    pick(turn_to(window, "Triage"), 1)
    click(triage.person.search)
    search = shown(window, "Search").search
    wait(lambda: search.listing)
    assert len(search.images) == 2 and search.listing.rows[0].candidate.subject == "Demo Oak"


def test_a_lead_stays_unnamed_for_a_blind_review_and_leaves_with_an_erasure(
    window, workspace, seized, said, pick, click, wait, shown, turn_to, monkeypatch
):
    case_state, gallery = window.state.case_state, window.state.gallery
    case_state.set_blind(True)
    monkeypatch.setattr("random.SystemRandom.shuffle", lambda _, order: order.reverse())
    workspace.receive_files([seized])
    triage = shown(window, "Triage")
    assert said(triage)[0] == "Person 1 2 appearances, Name hidden"
    pick(triage, 0)
    assert "Oak" not in triage.person.verdict.text() and triage.person.pair.pictures[1].isNull()
    assert not triage.person.unsolved.isEnabled()
    click(triage.person.examine)
    examine = shown(window, "Examine").examine_state
    wait(lambda: examine.lineup)
    assert examine.blind and not case_state.case.contents.list_reveals
    assert examine.lineup.letter(examine.rank) == "A" != examine.lineup.letter(1)

    click(turn_to(window, "Triage").status.reveal)
    assert said(triage)[0] == "Person 1 2 appearances, Demo Oak"
    assert case_state.case.contents.list_seen(examine.lineup.search)
    erase(gallery, gallery.find("Demo Oak")[0].id)
    window.state.gallery_changed.emit()
    assert said(triage)[0] == "Person 1 2 appearances, No candidate"


def test_a_stopped_job_resumes_from_its_case_and_keeps_a_last_correction(
    window, new_window, seized, tmp_path, monkeypatch, said, pick, click, shown, turn_to, settle
):
    def cut_off(*_):
        raise CanthusError("The power failed.")

    file = tmp_path / "phone.case"
    window.state.case_state.open(file, create=True)
    shown(window, "Case")
    triage = turn_to(window, "Triage")
    with monkeypatch.context() as patch:
        patch.setattr("canthus.workflows.triage.save_triage", cut_off)
        triage.receive_files([seized])
        settle(triage)
    assert triage.notice.text() == "The power failed." and triage.status.resume.isVisible()
    assert window.close()

    def reopened():
        window = new_window()
        window.open_file(file)
        shown(window, "Case")
        settle(triage := turn_to(window, "Triage"))
        return triage

    monkeypatch.setattr("canthus.workflows.triage_files.scan_still", cut_off)
    triage = reopened()
    click(triage.status.resume)
    both = ["Person 1 2 appearances, Not searched", "Person 2 1 appearance, Not searched"]
    assert said(triage) == both and not triage.status.resume.isVisible()
    pick(triage, 0)
    click(triage.person.discard)
    assert triage.window().close()
    assert said(reopened()) == both[1:]


def test_the_command_writes_the_sheet_and_logs_the_names(
    qapp, canthus, seized, gallery_file, tmp_path
):
    file, sheet = tmp_path / "phone.case", tmp_path / "sheet.pdf"
    assert canthus("triage", seized, "--sheet", gallery_file) == (1, [])
    canthus("triage", seized, "--gallery", gallery_file, "--case", file, "--sheet", sheet)
    text = " ".join(page.extract_text() for page in PdfReader(sheet).pages)
    with Case.open(file) as case:
        assert case.contents.list_seen(1) and case.contents.log_hash in text
    assert all(each in " ".join(text.split()) for each in ("Demo Oak", "Person 2", "<b>c.jpg"))
