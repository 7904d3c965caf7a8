import csv
import gzip
from dataclasses import replace
from pathlib import Path

import pytest

from canthus.gallery import audit, editing, search
from canthus.gallery.access_log import Note
from canthus.gallery.adding import add_photos
from canthus.gallery.backup import back_up, restore
from canthus.gallery.check import check
from canthus.gallery.erasure import erase, remove_photo
from canthus.gallery.gallery import Gallery
from canthus.gallery.history import export_history, history
from canthus.gallery.naming import hide_names, name_key
from canthus.progress import finish
from canthus_app.cli.main import main
from synthetic_gallery import made_up


def accesses(gallery, about=None):
    return [entry for entry in history(gallery, about) if entry.log == "access"]


def test_an_access_is_logged_and_changes_nothing_else(gallery, who):
    before, scope = gallery.summary(), search.scope(gallery, {})
    assert audit.record(gallery, "search", [who("Ann").id, who("Bob").id], "2027/14") is None
    assert gallery.summary() == before and search.scope(gallery, {}) is scope
    (entry,) = accesses(gallery, who("Bob").id)
    assert (entry.action, entry.purpose, entry.user) == ("search", "2027/14", gallery.log()[0].user)
    assert accesses(gallery, who("Cy").id) == []
    actions = [entry.action for entry in history(gallery, who("Bob").id)]
    assert actions == ["add subject", "enrol", "search"]


def test_a_look_follows_the_person_through_merges_and_splits(gallery, who):
    audit.record(gallery, "view", [who("Bob").id])
    audit.record(gallery, "search", [who("Ann").id, who("Ann").photo_ids[1]])
    editing.merge(gallery, who("Cy").id, who("Bob").id)
    other = editing.split(gallery, who("Ann").photo_ids[1:], "Other")
    assert [entry.action for entry in accesses(gallery, who("Cy").id)] == ["view"]
    assert [entry.action for entry in accesses(gallery, other.id)] == ["search"]


def test_an_erasure_lists_the_copies_of_that_person_alone(gallery, who, tmp_path):
    audit.record(gallery, audit.BACKUP, copy=tmp_path / "early.h5")
    add_photos(gallery, [made_up("Dee Ward"), made_up("Dee Ward", 1)])
    dee = who("Dee Ward")
    audit.record(gallery, audit.BACKUP, copy=tmp_path / "late.h5")
    for _ in range(2):
        audit.record(gallery, "search", [dee.id, dee.photo_ids[0]], copy=tmp_path / "Ward.case")
    audit.record(gallery, "search", [who("Bob").id], copy=tmp_path / "other.case")
    removed = remove_photo(gallery, dee.photo_ids[1]).message
    assert "late.h5" in removed and "Ward.case" not in removed
    done = erase(gallery, dee.id)
    listed = [(copy.kind, Path(copy.path).name) for copy in done.copies]
    assert listed == [("backup", "late.h5"), ("case", "Ward.case")]
    assert all(copy.path in done.message for copy in done.copies)


def test_no_name_is_shown_and_none_outlives_an_erasure(gallery, who, tmp_path):
    add_photos(gallery, [made_up("Zoë Quintrel"), made_up("Wilmot Yarrow")])
    zoe = who("Zoë Quintrel")
    audit.record(gallery, "view", [zoe.id], "Asked about quintrel, case 12")
    audit.record(gallery, "search", [], "Is it QUINTREL, Zoe?", tmp_path / "wilmot_yarrow.case")
    shown = [(entry.purpose, Path(entry.copy).name) for entry in accesses(gallery)]
    assert shown == [("Asked about [name], case 12", ""), ("Is it [name]?", "[name].case")]
    editing.edit_subject(gallery, replace(who("Wilmot Yarrow"), label="Wilmot Vane"))
    editing.merge(gallery, who("Wilmot Vane").id, zoe.id)
    erase(gallery, who("Wilmot Vane").id, "Vane was acquitted")
    stored = gallery.path.read_bytes().lower()
    assert not any(word in stored for word in (b"quintrel", b"wilmot", b"yarrow", b"vane"))
    last = list(history(gallery))[-1]
    assert (last.log, last.action, last.purpose) == ("changes", "erase", "[name] was acquitted")
    assert accesses(gallery)[0].purpose == shown[0][0] and finish(check(gallery)) == []


@pytest.mark.parametrize(
    ("name", "text", "hidden"),
    [
        ("Ann Example", "AnnExample2.case, aexample", "[name]2.case, [name]"),
        ("Rose de Wit", "prosecution de facto", "prosecution de facto"),
        ("Rose de Wit", "de Wit, Rose", "[name]"),
        ("12", "case 2027/12", "case 2027/12"),
        ("P 12", "p12 in case 12", "[name] in case 12"),
        ("王小明", "关于王小明的查询 7", "[name] 7"),
    ],
)
def test_names_are_found_as_people_write_them(name, text, hidden):
    assert hide_names(text, names=[name]) == hidden
    assert hide_names(hidden, {name_key("name")}, ["Name"]) == hidden


def test_a_rewritten_reason_is_found(gallery):
    audit.record(gallery, "search", [], "Curiosity")
    with gallery.writing() as layout:
        layout.access.rewrite_notes(lambda text: text and "Case 7")
    assert "note of entry 1" in finish(check(gallery))[0]


def test_a_later_log_takes_the_place_of_an_earlier_one(gallery):
    audit.record(gallery, "search", [], "First")
    with gallery.reading() as layout:
        later = layout.access.stored()
    audit.record(gallery, "view", [], "Discarded")
    with gallery.writing() as layout:
        layout.access.continue_with(later)
    assert [entry.purpose for entry in accesses(gallery)] == ["First"]
    assert b"Discarded" not in gallery.path.read_bytes() and finish(check(gallery)) == []


def test_what_cannot_be_logged_says_so_and_leaves_the_file(gallery, tmp_path):
    with Gallery.open(gallery.path, read_only=True) as reader:
        assert "could not be logged" in audit.record(reader, "search")
    old = gzip.decompress(Path(__file__).with_name("format-1.h5.gz").read_bytes())
    (tmp_path / "old.h5").write_bytes(old)
    with Gallery.open(tmp_path / "old.h5") as opened:
        assert "format 1" in audit.record(opened, "search")
        assert next(history(opened)).action == "create" and opened.path.read_bytes() == old
        audit.upgrade(opened)
        assert audit.record(opened, "search") is None and len(accesses(opened)) == 1


def test_the_export_keeps_text_as_text(gallery, who, tmp_path):
    with gallery.writing() as layout:
        layout.access.add("export", len(layout.log), [who("Bob").id] * 2001, Note("=1+1"))
    export_history(gallery, str(tmp_path / "log.csv"), who("Bob").id)
    with (tmp_path / "log.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))[2:]
    assert [(row["purpose"], len(row["ids"].split())) for row in rows] == [
        ("'=1+1", 2000),
        ("'=1+1", 1),
    ]
    assert accesses(gallery)[-1].action == "export log"


def test_a_restore_keeps_who_looked_since_and_knows_its_backup(gallery, who, tmp_path):
    backup = tmp_path / "monday.h5"
    assert finish(back_up(gallery, backup, purpose="Weekly")) is None
    add_photos(gallery, [made_up("Nia Latecomer")])
    audit.record(gallery, "view", [who("Bob").id], "Seen with Nia Latecomer")
    finish(restore(backup, gallery.path, replace=True))
    purposes = [entry.purpose for entry in accesses(gallery, who("Bob").id)]
    assert purposes[:2] == ["Weekly", "Seen with [name]"] and finish(check(gallery)) == []
    assert b"Latecomer" not in gallery.path.read_bytes()
    finish(restore(backup, tmp_path / "apart.h5"))
    with Gallery.open(tmp_path / "apart.h5") as apart:
        assert [copy.path for copy in erase(apart, who("Bob").id).copies] == [str(backup)]


def test_the_commands_log_views_and_copies(canthus, gallery, who, tmp_path):
    path, bob = gallery.path, who("Bob")
    canthus("gallery", "show", path, "Bob", "--reason", "Case 4")
    canthus("gallery", "export", path, tmp_path / "york", "--where", "Town=York")
    canthus("gallery", "export", path, tmp_path / "leeds", "--where", "Town=Leeds")
    canthus("gallery", "backup", path, tmp_path / "all.h5")
    _, (erased,) = canthus("gallery", "erase", path, "Bob", "--yes", "--reason", "Acquitted")
    assert [Path(copy["path"]).name for copy in erased["copies"]] == ["york", "all.h5"]
    _, log = canthus("gallery", "log", path, "--subject", bob.id)
    assert [(row["action"], row["purpose"]) for row in log[2:]] == [
        *[("view", "Case 4"), ("export", ""), ("back up", "")],
        *[("remove photo", ""), ("erase", "Acquitted")],
    ]


def test_a_list_is_logged_only_when_it_singles_people_out(canthus, gallery, who):
    canthus("gallery", "list", gallery.path)
    canthus("gallery", "list", gallery.path, "--filter", "bob", "--reason", "Bail check")
    (entry,) = accesses(gallery)
    assert (entry.action, entry.purpose, entry.ids[0]) == ("look up", "Bail check", who("Bob").id)


def test_a_view_of_another_gallerys_subject_is_not_logged(gallery, who):
    audit.record_view(gallery, "examine", ["s0-00000001", "p9999-00000001"])
    audit.record_view(gallery, "examine", [who("Bob").id])
    assert [entry.ids for entry in accesses(gallery)] == [(who("Bob").id,)]


def test_an_erasure_prints_every_one_of_many_copies(gallery, tmp_path, capsys):
    backups = [tmp_path / f"night {night}.h5" for night in range(7)]
    for backup in backups:
        audit.record(gallery, audit.BACKUP, copy=backup)
    assert main(["gallery", "erase", str(gallery.path), "Bob", "--yes"]) == 0
    printed = capsys.readouterr().out
    assert "and 2 more" in printed and all(str(backup) in printed for backup in backups)
