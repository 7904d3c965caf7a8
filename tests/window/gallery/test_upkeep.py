from dataclasses import replace

from canthus.gallery.editing import edit_subject
from canthus.gallery.erasure import erase
from canthus.gallery.gallery import Gallery
from canthus.workflows.demo import PEOPLE


def press(analyst, action):
    (tool,) = [
        each for each in action.associatedObjects() if each.parent() is analyst.workspace.sidebar
    ]
    analyst.click(tool)
    analyst.settle()


def test_a_backup_is_restored_beside_the_gallery_and_opened(analyst, answer, people_file, tmp_path):
    upkeep = analyst.workspace.upkeep
    answer("getOpenFileName", answer("getSaveFileName", tmp_path / "backup.h5"))
    press(analyst, upkeep.back_up)
    erase(analyst.gallery, analyst.gallery.find("Demo Birch")[0].id)
    edit_subject(analyst.gallery, replace(analyst.gallery.find("Demo Alder")[0], legal_hold=True))

    answer("getSaveFileName", people_file)
    press(analyst, upkeep.restore)
    assert "was not restored" in analyst.workspace.notice.text()
    restored = answer("getSaveFileName", tmp_path / "restored.h5")
    press(analyst, upkeep.restore)
    assert analyst.gallery.path == restored and "Demo Birch" in analyst.listed()
    assert analyst.gallery.find("Demo Alder")[0].legal_hold
    assert "erased after the backup" in analyst.workspace.notice.text()
    with Gallery.open(people_file) as earlier:
        assert earlier.summary().subjects == 2


def test_the_selected_subjects_originals_are_exported(analyst, answer, tmp_path):
    place = answer("getExistingDirectory", tmp_path / "out")
    analyst.pick("Demo Birch")
    analyst.choose(analyst.subjects.subject_menu, "Export…")
    (photo,) = place.rglob("*.jpg")
    assert photo.read_bytes() == (PEOPLE / "Demo Birch" / "neutral.jpg").read_bytes()
    assert "Exported 1 photo to" in analyst.workspace.notice.text()


def test_the_check_tells_a_sound_gallery_from_one_with_a_changed_photo(
    analyst, people_file, tmp_path
):
    press(analyst, analyst.workspace.upkeep.check)
    assert "sound" in analyst.workspace.notice.text()
    data = bytearray(people_file.read_bytes())
    data[data.index((PEOPLE / "Demo Birch" / "neutral.jpg").read_bytes()[5000:5032])] ^= 1
    (damaged := tmp_path / "damaged.h5").write_bytes(data)
    press(analyst.open(damaged), analyst.workspace.upkeep.check)
    assert "1 problem" in analyst.workspace.notice.text()


def test_without_a_gallery_dropped_files_get_advice(bare_analyst):
    assert bare_analyst.workspace.receive_files([PEOPLE])
    assert "open a gallery first" in bare_analyst.workspace.notice.text()
