import sys
import unicodedata

import pytest

from canthus.media.entries import list_entries


def test_subjects_come_from_sub_folders_and_stems_and_every_file_has_an_entry(tmp_path):
    split = unicodedata.normalize("NFD", "Zoë")
    expected = {
        "007/2019/a.jpg": ("007", None),
        "007/Thumbs.db": ("007", "Thumbs.db is a hidden or system file."),
        "007/b.jpg": ("007", None),
        "J. Ash.png": ("J. Ash", None),
        f"{split}/a.jpg": ("Zoë", None),
        "list.csv": ("", "list.csv is a table. If it is a manifest, import it by itself."),
    }
    for name in expected:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    entries = list_entries([tmp_path])
    assert [entry.path for entry in entries] == [tmp_path / name for name in expected]
    assert [(entry.subject, entry.problem) for entry in entries] == list(expected.values())


def test_a_frames_subject_is_its_videos_stem(tmp_path):
    assert list_entries([tmp_path / "door.mp4#t=1.5"])[0].subject == "door"


def test_an_empty_folder_is_reported(tmp_path):
    assert "holds no files" in list_entries([tmp_path])[0].problem


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_a_link_back_up_is_not_followed(tmp_path):
    (tmp_path / "Ash").mkdir()
    (tmp_path / "Ash" / "all").symlink_to(tmp_path)
    (entry,) = list_entries([tmp_path])
    assert "links back" in entry.problem


def test_loose_files_of_one_name_in_several_folders_do_not_become_one_person(tmp_path):
    for name in ("Ash/1.jpg", "Ash/2.jpg", "Ash/2.png", "Oak/1.jpg"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    entries = list_entries([tmp_path / "Ash", tmp_path / "Oak"])
    assert [entry.problem is None for entry in entries] == [False, True, True, False]
