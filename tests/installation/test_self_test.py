import json
import math
import shutil

import pytest

from canthus.workflows import self_test
from canthus.workflows.demo import demo_probes
from canthus.workflows.self_test import ANSWERS, Measurement, judge

CANTHUS = ("-c", "import sys; from canthus_app.cli.main import main; sys.exit(main())")


def test_it_passes_without_bfloat16_or_avx_512_and_leaves_nothing(python, home, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    done = python(*CANTHUS, "self-test", "--json", ONEDNN_MAX_CPU_ISA="AVX2", TMPDIR=str(scratch))
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    failed = [row for row in rows if not row["ok"]]
    assert not failed, "after changing a model, run resources/recipes/make_self_test.py"
    assert done.returncode == 0, done.stderr
    unchecked = json.loads(ANSWERS.read_bytes()).keys() - {row["check"] for row in rows}
    assert unchecked == {"pairs: SFace scores"}
    assert set(tmp_path.rglob("*")) == {home, scratch}


def test_the_known_answers_are_also_the_true_ones():
    known, probes = json.loads(ANSWERS.read_bytes()), demo_probes()
    for name in ("turned", "masked", "stranger"):
        assert known[f"{name}: leads"] == list(probes[name].subjects)
    assert len(known["group: eyes"]) >= 4 * len(probes["group"].subjects)
    assert known["enrolment"] == ["30 enrolled"]
    same, different = known["pairs: log10 LR"]
    assert same > 0 > different


def test_a_damaged_model_is_named(canthus, tmp_path, monkeypatch):
    copy = shutil.copytree(self_test.FOLDER, tmp_path / "resources")
    with (copy / "descriptor.onnx").open("ab") as model:
        model.write(b"\0")
    monkeypatch.setattr(self_test, "FOLDER", copy)
    monkeypatch.setattr(self_test, "ANSWERS", copy / ANSWERS.name)
    monkeypatch.setenv("NUMBA_CACHE_DIR", "")  # to undo what the command sets
    status, (row,) = canthus("self-test")
    assert (status, row["check"], row["ok"]) == (1, "shipped files", False)
    assert "descriptor.onnx" in row["message"] and "detector.onnx" not in row["message"]


@pytest.mark.parametrize(
    ("values", "ok"),
    [
        ([1.05, 1.95], True),
        ([1, 1.85], False),
        ([1, math.nan], False),
        ([1, None], False),
        ([1], False),
    ],
)
def test_every_number_must_be_there_and_within_the_tolerance(values, ok):
    assert judge(Measurement("scores", values, 0.1), [1, 2]).ok is ok


def test_a_wrong_lead_and_a_lost_one_both_fail():
    check = judge(Measurement("leads", ["Elm"]), ["Oak"])
    assert (check.ok, check.message) == (False, "Unexpected: Elm; Missing: Oak")
