import cv2
import numpy as np
import psutil
import pytest

from canthus.models.catalogue import SFACE
from canthus.workers import tasks
from canthus.workflows.demo import PEOPLE, SECOND
from canthus_app.cli.main import main

NEUTRAL, SMILING = PEOPLE / "Demo Oak/neutral.jpg", SECOND / "Demo Oak/smiling.jpg"


@pytest.fixture
def refusable(tmp_path):
    portrait = cv2.imread(str(SMILING))
    cv2.imwrite(
        str(tmp_path / "tiny.png"),
        cv2.resize(portrait, None, fx=0.09, fy=0.09, interpolation=cv2.INTER_AREA),
    )
    cv2.imwrite(str(tmp_path / "wall.png"), np.full_like(portrait, 180))
    (tmp_path / "page.jpg").write_text("<html>")
    return tmp_path


def test_search_ranks_the_demo_probes(canthus, demo):
    probes = [demo.probes[name] for name in ("turned", "masked", "stranger")]
    status, rows = canthus("search", demo.gallery, *(p.path for p in probes), "--top", 3, "--psr")
    assert status == 0
    assert [row["status"] for row in rows] == ["candidates", "candidates", "no_candidate"]
    for probe, row in zip(probes, rows):
        assert row["probe"] == str(probe.path)
        assert [c["rank"] for c in row["candidates"]] == [1, 2, 3]
        assert all(
            c["above_threshold"] == (c["score"] > row["threshold"]) for c in row["candidates"]
        )
        assert (
            tuple(c["subject"] for c in row["candidates"] if c["above_threshold"]) == probe.subjects
        )
        assert all(c["psr"] > 0 for c in row["candidates"])


def test_each_refused_probe_has_its_row_and_the_rest_go_on(canthus, demo, refusable):
    names = ("page.jpg", "absent.jpg", "wall.png", "tiny.png")
    paths = [*(refusable / name for name in names), demo.probes["group"].path, SMILING]
    status, rows = canthus("search", demo.gallery, *paths)
    assert status == 1
    assert [row["status"] for row in rows] == [
        "unreadable",
        "unreadable",
        "no_face",
        "unsuitable",
        "several_faces",
        "candidates",
    ]
    assert all(row["candidates"] == [] and row["message"] for row in rows[:-1])


def test_processes_give_the_same_rows_in_order(canthus, demo, refusable, monkeypatch):
    probes = [probe.path for probe in demo.probes.values()]
    words = ("search", demo.gallery, *probes, refusable / "page.jpg", SMILING, "--top", 1)
    status, alone = canthus(*words, "--psr")
    monkeypatch.setattr(tasks, "TASKS_PER_PROCESS", 1)
    monkeypatch.setattr(tasks, "core_count", lambda: 2)
    before = psutil.Process().children()
    again, shared = canthus(*words)
    assert again == status and psutil.Process().children() == before
    for ours, theirs in zip(shared, alone, strict=True):
        assert all(ours[key] == theirs[key] for key in ("probe", "status", "message"))
        for one, other in zip(ours["candidates"], theirs["candidates"], strict=True):
            assert one["subject"] == other["subject"]
            assert one["score"] == pytest.approx(other["score"], abs=0.15)


def test_an_unsuitable_probe_is_ranked_only_with_a_reason(canthus, demo, refusable):
    words = ("search", demo.gallery, refusable / "tiny.png", "--override")
    assert canthus(*words, " ")[1][0]["candidates"] == []
    assert len(canthus(*words, "the only frame")[1][0]["candidates"]) == 10


def test_faces_are_numbered_as_inspect_lists_them(canthus, demo):
    group = demo.probes["group"]
    (row,) = canthus("inspect", group.path)[1]
    leftmost = min(range(4), key=lambda index: row["faces"][index]["box"][0])
    face = row["faces"][leftmost]
    assert np.shape(face["landmarks"]) == (79, 2)
    assert (
        face["box"][0] < face["eyes"][0][0] < face["eyes"][1][0] < face["box"][0] + face["box"][2]
    )
    eyes = ",".join(map(str, np.ravel(face["eyes"])))
    for how in (("--face", leftmost + 1), ("--eyes", eyes)):
        (found,) = canthus("search", demo.gallery, group.path, *how)[1]
        assert found["candidates"][0]["subject"] == group.subjects[0]


def test_inspect_reports_photos_without_a_face(canthus, refusable):
    status, rows = canthus("inspect", refusable / "wall.png", refusable / "page.jpg")
    assert status == 1
    assert [(row["status"], row["faces"]) for row in rows] == [("no_face", []), ("unreadable", [])]


@pytest.mark.parametrize("matcher", ["fused", "deep", "spartans", "pls"])
def test_compare_is_symmetric_and_tells_people_apart(canthus, matcher):
    pairs = [(SMILING, NEUTRAL), (NEUTRAL, SMILING), (SMILING, PEOPLE / "Demo Elm/neutral.jpg")]
    same, swapped, different = (
        canthus("compare", *pair, "--matcher", matcher)[1][0] for pair in pairs
    )
    assert same["score"] == pytest.approx(swapped["score"], abs=1e-5)
    assert same["score"] > different["score"]
    assert same["psr"] > different["psr"]


def test_compare_gives_no_score_without_a_face(canthus, refusable):
    status, (row,) = canthus("compare", NEUTRAL, refusable / "wall.png")
    assert (status, row["status"], row["score"], row["log10_lr"]) == (1, "no_face", None, None)


def test_an_unusable_gallery_is_status_two_with_its_cause(capsys, tmp_path):
    assert main(["search", str(tmp_path / "none.h5"), str(SMILING)]) == 2
    assert "none.h5" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_the_table_names_the_candidate_and_calls_it_a_lead(capsys, demo):
    assert main(["search", str(demo.gallery), str(SMILING), "--top", "2"]) == 0
    heading, _, _, first, *_ = capsys.readouterr().out.splitlines()
    assert "never an identification" in heading
    assert first.split()[0] == "1" and first.endswith("Demo Oak")


def test_a_face_from_a_group_can_be_compared_with_a_portrait(canthus, demo):
    group = demo.probes["group"].path
    (second,) = canthus("search", demo.gallery, group, "--face", 2)[1]
    best = second["candidates"][0]
    portrait = PEOPLE / best["subject"] / "neutral.jpg"
    for pair in (group, portrait), (portrait, group):
        (row,) = canthus("compare", *pair, "--face", 2)[1]
        assert row["parts"] == pytest.approx(best["parts"], abs=0.02)
    assert canthus("compare", NEUTRAL, SMILING, "--face", 2)[1][0]["status"] == "no_face"


def test_a_field_that_no_one_has_is_wrong_usage(canthus, demo):
    with pytest.raises(SystemExit, match="2"):
        canthus("search", demo.gallery, SMILING, "--where", "Twon=York")


@pytest.mark.parametrize("command", ["compare", "inspect"])
def test_a_corrupt_model_is_named_and_left_out(command, capsys, monkeypatch, tmp_path):
    (tmp_path / SFACE.file).write_bytes(b"cut short")
    monkeypatch.setenv("CANTHUS_MODELS", str(tmp_path))
    assert main([command, str(NEUTRAL), str(SMILING)]) == 0
    assert "SFace is not used" in capsys.readouterr().err
