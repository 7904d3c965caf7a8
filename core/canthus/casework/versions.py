"""The versions of everything that a result rests on."""

from functools import cache
from importlib.metadata import version

from canthus.engine import Engine
from canthus.matchers.describer import template_kind
from canthus.matchers.matcher_store import SHIPPED
from canthus_resources import FOLDER

REVISION = 1  # raise it when the code around these files changes what they give
_SHIPPED = {
    "finder": (
        "detector.onnx",
        "landmarker.onnx",
        "profile_landmarker.onnx",
        "masm.npz",
        "ranges.json",
    ),
    "quality": ("detail.onnx", "causes.npz", "style.npz", "ranges.json"),
    "correlation": ("correlation_maps.npz", "descriptor.onnx", "ranges.json"),
    "calibration": tuple(sorted(f"{SHIPPED.name}/{file.name}" for file in SHIPPED.glob("*.npz"))),
}


def versions(engine: Engine) -> dict[str, str]:
    """The release, and a digest of each model's files."""
    adopted = {each.name: each.version.rpartition(" ")[2] for each in engine.adopted}
    return {"canthus": version("canthus"), **engine.named_kinds, **_shipped(), **adopted}


def finder_version() -> str:
    return _shipped()["finder"]


@cache
def _shipped() -> dict[str, str]:
    return {
        name: template_kind(name, REVISION, *(FOLDER / file for file in files))
        for name, files in _SHIPPED.items()
    }
