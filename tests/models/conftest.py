import hashlib
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import onnx
import pytest

from canthus.models import catalogue, install
from canthus.models.catalogue import YUNET

MANIFEST = 'size = 12\nside = 32\nchannels = "BGR"\nmean = 127.5\nstd = [50, 60, 70]\n'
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
    return MODEL


@pytest.fixture
def data():
    return DATA


@pytest.fixture
def write_descriptor(tmp_path):
    """A laboratory's descriptor: a random projection of each quarter of the face."""

    def write(name="Lab-Net", manifest=MANIFEST, seed=0):
        weights = np.random.default_rng(seed).normal(size=(3, 3, 16, 16)).astype(np.float32)
        model = onnx.parser.parse_model(
            '<ir_version: 8, opset_import: ["": 13]> lab (float[1,3,32,32] x) => (float[1,12] y)'
            "{ z = Conv<strides=[16,16]>(x, w)  y = Flatten(z) }"
        )
        model.graph.initializer.append(onnx.numpy_helper.from_array(weights, "w"))
        onnx.save(model, tmp_path / f"{name}.onnx")
        (tmp_path / f"{name}.toml").write_text(manifest, encoding="utf-8-sig")
        return tmp_path / f"{name}.toml"

    return write


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A models folder that does not exist yet."""
    monkeypatch.setenv("CANTHUS_MODELS", str(tmp_path / "models"))
    return tmp_path / "models"
