import json
import os
import subprocess
import sys

import pytest

from canthus.errors import InputError
from canthus.models.catalogue import installed, listing
from canthus.models.install import copy_in, download
from canthus.progress import finish
from canthus_app.cli.main import main


def test_a_download_reports_progress_and_is_then_installed(hub, folder, published, data):
    reports = []
    finish(download(published, folder, hub.url), reports.append)
    done = [report.done for report in reports]
    assert len(done) > 3 and done == sorted(done) and done[-1] == len(data)
    assert installed(folder).detector.read_bytes() == data
    assert hub.requests[0][0] == f"/{published.repository}/resolve/main/{published.file}"


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda data: (403, 0, b""), r"refused it \(HTTP 403\)"),
        (lambda data: (200, len(data), data[:100_000]), "connection was cut"),
        (lambda data: (200, len(data), data[::-1]), "corrupt"),
        (lambda data: (200, 14, b"<html>Sign in!"), "has 14 bytes"),
        (lambda data: (200, len(data) + 1, data + b"!"), "larger file"),
    ],
    ids=["refused", "cut", "corrupt", "portal", "too long"],
)
def test_a_failed_download_says_why_and_leaves_nothing(hub, folder, answer, cause, published, data):
    hub.answer = answer(data)
    with pytest.raises(InputError, match=f"YuNet was not installed.*{cause}"):
        finish(download(published, folder, hub.url))
    assert not folder.exists()


def test_a_cancelled_download_leaves_nothing(hub, folder, published):
    workflow = download(published, folder, hub.url)
    assert [next(workflow).done > 0 for _ in range(2)] == [False, True]
    workflow.close()
    assert not folder.exists()


def test_the_command_sends_no_token_or_telemetry_and_writes_nothing_else(hub, folder, tmp_path):
    hub.answer = (403, 0, b"")
    (home := tmp_path / "home").mkdir()
    kept = {name: v for name, v in os.environ.items() if not name.startswith(("HF_", "XDG_"))}
    own = {"HF_ENDPOINT": hub.url, "HF_TOKEN": "hf_made_up", "HOME": str(home)}
    own["USERPROFILE"] = own["WIN_PD_OVERRIDE_LOCAL_APPDATA"] = str(home)
    code = "import sys; from canthus_app.cli.main import main; sys.exit(main())"
    command = [sys.executable, "-c", code, "models", "install", "--json"]
    done = subprocess.run(command, env=kept | own, capture_output=True, text=True)
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert (done.returncode, [row["status"] for row in rows]) == (1, ["failed", "failed"])
    assert "MIT licence" in done.stderr and "Apache licence" in done.stderr
    assert len(hub.requests) == 4
    assert "hf_made_up" not in str(hub.requests) and "python/" not in str(hub.requests)
    assert not list(home.iterdir()) and not folder.exists()


def test_installing_from_a_folder_listing_and_removing(folder, published, tmp_path, capsys, data):
    def statuses(*words):
        assert main(["models", "--json", *map(str, words)]) == 0
        return [json.loads(line)["status"] for line in capsys.readouterr().out.splitlines()]

    (tmp_path / "clone").mkdir()
    (tmp_path / "clone" / published.file).write_bytes(data)
    assert statuses() == ["absent"] and not folder.exists()
    assert statuses("install", "--from", tmp_path) == statuses("list") == ["installed"]
    assert statuses("remove", "yunet") == ["removed"]
    assert list(folder.iterdir()) == []
    assert main(["models", "remove", "yunet"]) == 1


@pytest.mark.parametrize("cause", ["There is no", "corrupt"])
def test_a_bad_copy_leaves_the_installed_one(folder, tmp_path, cause, published, data):
    folder.mkdir()
    (folder / published.file).write_bytes(data)
    (source := tmp_path / "stick").mkdir()
    if cause == "corrupt":
        (source / published.file).write_bytes(data[::-1])
    with pytest.raises(InputError, match=cause):
        finish(copy_in(published, source, folder))
    assert (folder / published.file).read_bytes() == data


def test_a_model_damaged_on_the_disk_is_not_used(folder, published, data):
    folder.mkdir()
    (folder / published.file).write_bytes(data[::-1])
    (row,) = listing(folder)
    assert (installed(folder).detector, row.status) == (None, "unusable")
    assert "corrupt" in row.message


def test_a_models_folder_that_cannot_be_written_is_named(hub, tmp_path, published):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=r"models folder .* cannot be changed"):
        finish(download(published, tmp_path / "file" / "models", hub.url))


def test_a_models_folder_that_cannot_be_read_is_a_problem_and_no_failure(tmp_path):
    (tmp_path / "file").touch()
    (problem,) = installed(tmp_path / "file").problems.values()
    assert f"{tmp_path / 'file'} cannot be read" in problem
    assert installed(tmp_path / "absent").problems == {}
