import numpy as np
import onnx
import pytest

MANIFEST = 'size = 12\nside = 32\nchannels = "BGR"\nmean = 127.5\nstd = [50, 60, 70]\n'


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
