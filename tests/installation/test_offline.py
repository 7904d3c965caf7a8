import json
from pathlib import Path


def test_the_demo_an_enrolment_a_search_and_a_report_try_no_connection(python, tmp_path):
    done = python(Path(__file__).with_name("watched_session.py"), QT_QPA_PLATFORM="offscreen")
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout.splitlines()[-1])
    assert (seen["enroll"], seen["search"], seen["demo"], seen["report"]) == (0, 0, True, 0)
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")
    assert (seen["tried"], seen["clients"]) == ([], [])
    assert not seen["qt"], "the commands need no Qt"
    assert set(seen["written"]) == {".network"}, "only compiled networks go in the home folder"
