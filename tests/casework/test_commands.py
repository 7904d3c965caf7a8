from PIL import Image

from canthus.casework.case import Case


def test_every_search_of_a_batch_is_recorded_and_verifies(canthus, demo, qapp, tmp_path):
    case, wall, broken = tmp_path / "a.case", tmp_path / "wall.png", tmp_path / "broken.jpg"
    Image.new("RGB", (80, 80), "grey").save(wall)
    broken.write_bytes(b"not a photo")
    masked, group = demo.probes["masked"].path, demo.probes["group"].path
    search = "search", demo.gallery, "--top", 2
    status, rows = canthus(*search, masked, group, wall, broken, "--case", case)
    assert status == 1 and rows[0] == canthus(*search, masked)[1][0]
    for face in (1, 2):
        assert canthus(*search, group, "--face", face, "--case", case)[0] == 0
    assert canthus("case", "edit", case, "--reference", "007")[0] == 0

    shown = canthus("case", "show", case)[1]
    searches = [row for row in shown if row["kind"] == "search"]
    assert shown[0]["reference"] == "007"
    assert [row["status"] for row in searches[:4]] == [row["status"] for row in rows]
    assert [row["probe"] for row in searches] == [1, 2, 3, None, 2, 4]
    assert searches[-1]["marking"]["among"] == 4

    _, (report,) = canthus("case", "report", case, tmp_path / "report.pdf")
    assert canthus("case", "log", case)[1][-1]["hash"] == report["log_hash"]
    status, (found,) = canthus("case", "verify", case, "--hash", report["log_hash"])
    assert (status, found["ok"], found["unchecked"]) == (0, True, [])


def test_a_changed_case_fails(canthus, worked):
    worked.write_bytes(worked.read_bytes().replace(b"2027/014", b"2027/015"))
    status, (found,) = canthus("case", "verify", worked)
    assert (status, found["ok"]) == (1, False)
    assert canthus("case", "show", worked) == (2, [])


def test_a_search_is_recorded_while_the_case_is_open_elsewhere(canthus, demo, worked):
    with Case.open(worked) as case:
        before = len(case.contents.searches)
        assert canthus("search", demo.gallery, demo.probes["masked"].path, "--case", worked)[0] == 0
        case.refresh()
        assert len(case.contents.searches) == before + 1


def test_a_report_replaces_a_file_only_when_told_to(canthus, worked, tmp_path):
    (output := tmp_path / "list.csv").write_text("mine")
    assert canthus("case", "report", worked, output)[0] == 1 and output.read_text() == "mine"
    assert canthus("case", "report", worked, output, "--replace")[0] == 0
    assert "masked.jpg" in output.read_text(encoding="utf-8")
