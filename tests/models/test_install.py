import hashlib
import json
import os
import subprocess
import sys
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from canthus.errors import InputError
from canthus.models import catalogue, install
from canthus.models.catalogue import YUNET, installed, listing
from canthus.models.install import copy_in, download
from canthus.progress import finish
from canthus_app.cli.main import main

DATA = bytes(range(256)) * 1000
MODEL = replace(YUNET, bytes=len(DATA), sha256=hashlib.sha256(DATA).hexdigest())


class Hub(BaseHTTPRequestHandler):
    """Redirects to the file, as the hub does, and then answers as the test has set."""

    def do_GET(self):
        self.server.requests.append((self.path, dict(self.headers)))
        status, length, body = self.server.answer if self.path == "/file" else (302, 0, b"")
        self.send_response(status)
        self.send_header("Location", "/file")
        self.send_header("Content-Length", str(length))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests, server.answer = [], (200, len(DATA), DATA)
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def published(monkeypatch):
    """Our bytes stand in for the published ones, which are not part of the project."""
    for module in (catalogue, install):
        monkeypatch.setattr(module, "PUBLISHED", (MODEL,))
    monkeypatch.setattr(catalogue, "YUNET", MODEL)


def test_a_download_reports_progress_and_is_then_installed(hub, folder, published):
    reports = []
    finish(download(MODEL, folder, hub.url), reports.append)
    done = [report.done for report in reports]
    assert len(done) > 3 and done == sorted(done) and done[-1] == len(DATA)
    assert installed(folder).detector.read_bytes() == DATA
    assert hub.requests[0][0] == f"/{MODEL.repository}/resolve/main/{MODEL.file}"


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((403, 0, b""), r"refused it \(HTTP 403\)"),
        ((200, len(DATA), DATA[:100_000]), "connection was cut"),
        ((200, len(DATA), DATA[::-1]), "corrupt"),
        ((200, 14, b"<html>Sign in!"), "has 14 bytes"),
        ((200, len(DATA) + 1, DATA + b"!"), "larger file"),
    ],
    ids=["refused", "cut", "corrupt", "portal", "too long"],
)
def test_a_failed_download_says_why_and_leaves_nothing(hub, folder, answer, cause):
    hub.answer = answer
    with pytest.raises(InputError, match=f"YuNet was not installed.*{cause}"):
        finish(download(MODEL, folder, hub.url))
    assert not folder.exists()


def test_a_cancelled_download_leaves_nothing(hub, folder):
    workflow = download(MODEL, folder, hub.url)
    assert [next(workflow).done > 0 for _ in range(2)] == [False, True]
    workflow.close()
    assert not folder.exists()


def test_the_command_sends_no_token_or_telemetry_and_writes_nothing_else(hub, folder, tmp_path):
    hub.answer = (403, 0, b"")
    (home := tmp_path / "home").mkdir()
    kept = {name: v for name, v in os.environ.items() if not name.startswith(("HF_", "XDG_"))}
    own = {"HF_ENDPOINT": hub.url, "HF_TOKEN": "hf_made_up", "HOME": home, "USERPROFILE": home}
    code = "import sys; from canthus_app.cli.main import main; sys.exit(main())"
    command = [sys.executable, "-c", code, "models", "install", "--json"]
    done = subprocess.run(command, env=kept | own, capture_output=True, text=True)
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert (done.returncode, [row["status"] for row in rows]) == (1, ["failed", "failed"])
    assert "MIT licence" in done.stderr and "Apache licence" in done.stderr
    assert len(hub.requests) == 4
    assert "hf_made_up" not in str(hub.requests) and "python/" not in str(hub.requests)
    assert not list(home.iterdir()) and not folder.exists()


def test_installing_from_a_folder_listing_and_removing(folder, published, tmp_path, capsys):
    def statuses(*words):
        assert main(["models", "--json", *map(str, words)]) == 0
        return [json.loads(line)["status"] for line in capsys.readouterr().out.splitlines()]

    (tmp_path / "clone").mkdir()
    (tmp_path / "clone" / MODEL.file).write_bytes(DATA)
    assert statuses() == ["absent"] and not folder.exists()
    assert statuses("install", "--from", tmp_path) == statuses("list") == ["installed"]
    assert statuses("remove", "yunet") == ["removed"]
    assert list(folder.iterdir()) == []
    assert main(["models", "remove", "yunet"]) == 1


@pytest.mark.parametrize(
    ("data", "cause"), [(None, "There is no"), (DATA[::-1], "corrupt")], ids=["absent", "corrupt"]
)
def test_a_bad_copy_leaves_the_installed_one(folder, tmp_path, data, cause):
    folder.mkdir()
    (folder / MODEL.file).write_bytes(DATA)
    (source := tmp_path / "stick").mkdir()
    if data:
        (source / MODEL.file).write_bytes(data)
    with pytest.raises(InputError, match=cause):
        finish(copy_in(MODEL, source, folder))
    assert (folder / MODEL.file).read_bytes() == DATA


def test_a_model_damaged_on_the_disk_is_not_used(folder, published):
    folder.mkdir()
    (folder / MODEL.file).write_bytes(DATA[::-1])
    (row,) = listing(folder)
    assert (installed(folder).detector, row.status) == (None, "unusable")
    assert "corrupt" in row.message


def test_a_models_folder_that_cannot_be_written_is_named(hub, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=r"models folder .* cannot be changed"):
        finish(download(MODEL, tmp_path / "file" / "models", hub.url))
