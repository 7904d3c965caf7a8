"""The one runtime for every network."""

import hashlib
import os
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from canthus.arrays import Floats, Pixels
from canthus.errors import loading
from canthus.runtime.eight_bits import round_to_bytes
from canthus.runtime.network_cache import NetworkCache, users_cache
from canthus.runtime.threads import Threads

# OpenVINO imports its model converter, and with it a telemetry client, unless that import fails.
sys.modules.setdefault("openvino.tools.ovc", None)  # type: ignore[arg-type]

import openvino  # noqa: E402

# One for the life of the process. Each gives its thread a stack for signals and frees it when it
# goes, so that with several, Ctrl+C can crash on a freed one.
_CORE = openvino.Core()
# The first such call builds a table. Two threads that make it at once, each in its first
# inference, can wait for each other for ever: one holds the table's guard, the other Python's lock.
openvino.Type.f32.to_dtype()
# These hold the runtime to an older instruction set. It would still choose bfloat16, and crash.
_CAPS = [os.environ[x] for x in ("ONEDNN_MAX_CPU_ISA", "DNNL_MAX_CPU_ISA") if x in os.environ]
_LOADER = Threads(1, "network")  # more would crowd out the window on two cores
REVISION = 1  # raise it when `_compile` would make another network from the same file and settings
LARGEST_CACHED = 40_000_000  # bytes of a model's file. A larger one would crowd out the others.


def as_batch(pixels: Pixels) -> Floats:
    """(height, width, 3) -> (1, 3, height, width) in float32."""
    return np.ascontiguousarray(pixels.transpose(2, 0, 1)[None], np.float32)


@dataclass(frozen=True)
class _CompileOptions:
    shape: tuple[int, ...]
    settings: dict[str, Any]
    inner: tuple[str, ...]
    ranges: dict[str, float]


class Network:
    """An ONNX model with one input. Any thread may call it.

    It loads in the background. The first call waits for that, and raises a `CanthusError` if it
    failed.

    Args:
        shape: the input's shape, with -1 for sizes that vary.
        exact: compute in float32 even where the processor has the faster bfloat16.
        threads: 0 for every core.
        inner: the names of tensors to return after the model's own outputs.
        ranges: by name, the largest values of the tensors that are to be rounded to 8 bits.
            The others are then computed in float32.
    """

    def __init__(
        self,
        path: Path,
        shape: tuple[int, ...],
        *,
        exact: bool = False,
        threads: int = 0,
        inner: tuple[str, ...] = (),
        ranges: Mapping[str, float] | None = None,
    ) -> None:
        settings: dict[str, Any] = {"INFERENCE_NUM_THREADS": threads, "ENABLE_CPU_PINNING": False}
        if -1 in shape:  # it keeps 2 MB for each size that it has seen. This allows some forty.
            settings["CPU_RUNTIME_CACHE_CAPACITY"] = 300
        if exact or ranges or _CAPS:
            settings["INFERENCE_PRECISION_HINT"] = "f32"
        if ranges:  # or else it would round the last layer's input too, in a way of its own
            settings["DYNAMIC_QUANTIZATION_GROUP_SIZE"] = 0
        options = _CompileOptions(shape, settings, inner, dict(ranges or {}))
        self._compiled = _LOADER.submit(_load, path, options, users_cache())
        self._local = threading.local()

    def __call__(self, batch: Floats) -> list[Floats]:
        if not hasattr(self._local, "request"):
            self._local.request = self._compiled.result().create_infer_request()
        return list(self._local.request.infer(batch, share_inputs=True).to_tuple())


def _load(path: Path, options: _CompileOptions, cache: NetworkCache | None) -> Any:
    with loading(path):
        model = path.read_bytes() if path.stat().st_size <= LARGEST_CACHED else b""
        # ONNX names weights that lie in other files by this word. The key would not cover those.
        if not (cache and model) or b"location" in model:
            return _compile(path, options)
        key = _cache_key(model, options)
        if (entry := cache.read(key)) is not None:
            with suppress(RuntimeError):  # the runtime refuses it
                tensor = openvino.Tensor(entry, shared_memory=True)
                imported = _CORE.import_model(tensor, "CPU", options.settings)
                imported.entry = entry  # it reads its weights from there, but does not own them
                return imported
        compiled = _compile(model, options)  # the very bytes that the key stands for
    with suppress(RuntimeError):  # not every network can be exported
        cache.write(key, compiled.export_model().getbuffer())
    return compiled


def _compile(source: Path | bytes, options: _CompileOptions) -> Any:
    model = _CORE.read_model(source)
    # Some files list their weights as further inputs, which nothing uses.
    model = openvino.Model(model.get_results(), model.get_parameters()[:1])
    model.add_outputs(list(options.inner))
    round_to_bytes(model, options.ranges)
    model.reshape(list(options.shape))
    return _CORE.compile_model(model, "CPU", options.settings)


def _cache_key(model: bytes, options: _CompileOptions) -> str:
    """All that a compiled network depends on. Several computers may share one home folder."""
    processor = [
        *(_CORE.get_property("CPU", x) for x in ("FULL_DEVICE_NAME", "OPTIMIZATION_CAPABILITIES")),
        np.show_config("dicts")["SIMD Extensions"],
        os.cpu_count(),
        _CAPS,
    ]
    digest = hashlib.sha256(repr((REVISION, openvino.__version__, processor, options)).encode())
    digest.update(model)
    return digest.hexdigest()
