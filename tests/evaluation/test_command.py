import csv
import json
import subprocess
import sys

import pytest
from PIL import Image

from canthus_app.cli.main import main

# It reports on standard error whether Qt was imported.
COMMAND = (
    "import sys; from canthus_app.cli.main import main; status = main(sys.argv[1:]);"
    "print('Qt' if 'PySide6' in sys.modules else 'no Qt', file=sys.stderr); sys.exit(status)"
)


def sheet(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_json_csv_and_plots_agree_and_need_no_qt(people, tmp_path):
    (people / "P0").rename(people / "=1+1")
    (people / "=1+1/P0_0002.jpg").write_bytes(b"cut short")
    words = ["evaluate", ".", "--matcher", "deep", "--far", "5%", "--json", "--out", "../out"]
    done = subprocess.run(
        [sys.executable, "-c", COMMAND, *words], cwd=people, capture_output=True, text=True
    )
    assert done.returncode == 1, done.stderr
    assert done.stderr.endswith("no Qt\n")
    row, out = json.loads(done.stdout), tmp_path / "out"
    assert (row["matcher"], row["far"], row["vr"], row["unreadable"]) == ("deep", 0.05, 0.75, 1)
    assert [failure["status"] for failure in row["failures"]] == ["unreadable"]
    assert float(sheet(out / "figures.csv")[0]["auc"]) == row["auc"]
    assert float(sheet(out / "cmc.csv")[0]["deep"]) == row["rank_1"] == 0.75
    assert float(sheet(out / "roc.csv")[-1]["vr"]) == 0.75
    assert len(sheet(out / "folds.csv")) == 2
    assert [pair["deep"] for pair in sheet(out / "scores.csv")].count("") == 7
    assert sheet(out / "failures.csv")[0]["file"].startswith("'=1+1")
    for name in ("roc", "det", "cmc", "scores-deep"):
        with Image.open(out / f"{name}.png") as plot:
            assert (31, 119, 180) in {colour for _, colour in plot.convert("RGB").getcolors(9999)}


def test_the_table_has_a_row_for_each_matcher(pair_list, capsys):
    assert main(["evaluate", str(pair_list), "--matcher", "deep", "--matcher", "pls"]) == 0
    heading, deep, pls, *notes = capsys.readouterr().out.splitlines()
    assert "VR at 0.1% FAR" in heading
    assert deep.split()[:5] == ["Deep", "100.00%", "±", "0.00", "1.0000"]
    assert pls.startswith("PLS")
    assert "Refitted on each fold's training pairs: PLS." in notes


def test_earlier_results_are_never_overwritten(people, capsys):
    assert main(["evaluate", str(people), "--out", str(people / "P0")]) == 2
    assert "already holds files" in capsys.readouterr().err


@pytest.mark.parametrize("far", ["0", "1", "nan", "100%", "few"])
def test_a_senseless_far_is_wrong_usage(far, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["evaluate", "people", "--far", far])
    assert "between 0 and 1" in capsys.readouterr().err
