"""How to run an ONNX face descriptor, and the manifest in which a laboratory says so."""

import hashlib
import math
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from canthus.errors import InputError
from canthus.media.files import read_file, read_text

if TYPE_CHECKING:
    from canthus.runtime.network import Network

RESERVED_NAMES = ("deep", "fused", "pls", "sface", "spartans", "traits", "yunet")
_NAME = re.compile(r"[a-z][a-z0-9_]{0,31}")
_REQUIRED = ("size", "channels", "mean", "std")
_OPTIONAL = ("side", "licence", "sha256")


@dataclass(frozen=True)
class DescriptorSpec:
    """The network takes (1, 3, side, side) in the ArcFace five-point alignment.

    Its input is (pixel - mean) / std, for pixels from 0 to 255 in the order of `channels`.
    """

    name: str
    path: Path
    size: int  # of the descriptor
    licence: str = "not stated"
    side: int = 112
    channels: Literal["RGB", "BGR"] = "RGB"
    mean: tuple[float, float, float] = (0.0, 0.0, 0.0)
    std: tuple[float, float, float] = (1.0, 1.0, 1.0)


def descriptor_name(manifest: Path) -> str:
    return manifest.stem.lower().replace("-", "_")


def read_descriptor_manifest(manifest: Path) -> DescriptorSpec:
    """`NAME.toml`, which describes `NAME.onnx` beside it."""
    name, network = descriptor_name(manifest), manifest.with_suffix(".onnx")
    if not _NAME.fullmatch(name) or name in RESERVED_NAMES or name.startswith("spartans_"):
        raise InputError(
            f"Rename {manifest.name} and its network. A name has up to 32 letters, digits and"
            f" underscores, starts with a letter but not with spartans_, and is none of"
            f" {', '.join(RESERVED_NAMES)}."
        )
    try:
        settings = tomllib.loads(read_text(manifest))
        spec = _spec(name, network, settings)
    except ValueError as error:
        raise InputError(f"{manifest.name} is no valid manifest: {error}.") from None
    digest = hashlib.sha256(read_file(network)).hexdigest()
    if str(settings.get("sha256", digest)).lower() != digest:
        raise InputError(f"{network.name} is corrupt: its SHA-256 is not the one in its manifest.")
    return spec


def try_out(spec: DescriptorSpec, loaded: "Network | None" = None) -> None:
    """Raises `InputError` unless the network runs as its manifest says."""
    from canthus.runtime.network import Network

    shape = (1, 3, spec.side, spec.side)
    noise = np.random.default_rng(0).uniform(0, 255, shape)
    batch = (noise - np.reshape(spec.mean, (3, 1, 1))) / np.reshape(spec.std, (3, 1, 1))
    try:
        output = (loaded or Network(spec.path, shape))(batch.astype(np.float32))[0]
    except Exception as error:  # OpenVINO's messages end with the cause
        cause = str(error.__cause__ or error).strip().rpartition("\n")[2]
        raise InputError(
            f"{spec.path.name} is no ONNX network that takes an input of shape {shape}: {cause}"
        ) from None
    if output.size != spec.size:
        raise InputError(
            f"{spec.path.name} gives {output.size} numbers, but its manifest says {spec.size}."
        )
    if not (np.isfinite(output).all() and output.any()):
        raise InputError(f"{spec.path.name} gives no usable descriptor for a test picture.")


def _spec(name: str, network: Path, settings: dict[str, Any]) -> DescriptorSpec:
    if unknown := sorted(set(settings) - {*_REQUIRED, *_OPTIONAL}):
        raise ValueError(f"{unknown[0]} is none of {', '.join(_REQUIRED + _OPTIONAL)}")
    # A wrong guess at these would still give descriptors, only worse ones, so none has a default.
    if missing := [key for key in _REQUIRED if key not in settings]:
        raise ValueError(f"it lacks {', '.join(missing)}")
    channels = str(settings["channels"]).upper()
    if channels not in ("RGB", "BGR"):
        raise ValueError(f'channels must be "RGB" or "BGR", not {settings["channels"]!r}')
    std = _per_channel("std", settings["std"])
    if min(std) <= 0:
        raise ValueError("std must be above 0")
    return DescriptorSpec(
        name,
        network,
        size=_whole("size", settings["size"], 2, 8192),
        licence=str(settings.get("licence", DescriptorSpec.licence)),
        side=_whole("side", settings.get("side", DescriptorSpec.side), 16, 1024),
        channels="RGB" if channels == "RGB" else "BGR",
        mean=_per_channel("mean", settings["mean"]),
        std=std,
    )


def _whole(key: str, value: object, least: int, most: int) -> int:
    if not isinstance(value, int) or not least <= value <= most:
        raise ValueError(f"{key} must be a whole number from {least} to {most}, not {value!r}")
    return value


def _per_channel(key: str, value: Any) -> tuple[float, float, float]:
    numbers = value if isinstance(value, list) else [value] * 3
    if len(numbers) != 3 or not all(type(n) in (int, float) and math.isfinite(n) for n in numbers):
        raise ValueError(f"{key} must be one number or a list of three, not {value!r}")
    return float(numbers[0]), float(numbers[1]), float(numbers[2])
