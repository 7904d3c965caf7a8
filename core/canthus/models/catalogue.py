"""The optional models that Canthus knows, and what a models folder holds."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from platformdirs import user_data_path

from canthus.errors import InputError
from canthus.media.files import read_file
from canthus.models.descriptor import (
    DescriptorSpec,
    descriptor_name,
    read_descriptor_manifest,
    try_out,
)

_LICENCE_TERMS = {
    "MIT": "Its makers publish the file under the MIT licence, without warranty. Copies must keep"
    " its notice.",
    "Apache-2.0": "Its makers publish the file under the Apache licence 2.0, without warranty."
    " Copies must keep its notices and state any changes.",
}
OWN_MODELS_TERMS = (
    "Canthus's own networks learnt from the outputs of YuNet and SFace, so the doubt about those"
    " photos' terms applies even if you install neither. Ask your legal adviser."
)


@dataclass(frozen=True)
class PublishedModel:
    name: str
    title: str
    purpose: str
    repository: str  # on huggingface.co
    file: str
    bytes: int
    sha256: str
    licence: str
    training_terms: str  # what is known of the photos behind it; docs/models/terms.md has sources

    @property
    def licence_summary(self) -> str:
        terms = _LICENCE_TERMS[self.licence]
        return f"{terms} {self.training_terms} The licence's full text is at {self.page}"

    @property
    def page(self) -> str:
        """Where its makers publish it, with the licence's text."""
        return f"https://huggingface.co/{self.repository}"


YUNET = PublishedModel(
    name="yunet",
    title="YuNet",
    purpose="a second face detector",
    repository="opencv/face_detection_yunet",
    file="face_detection_yunet_2023mar.onnx",
    bytes=232_589,
    sha256="8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
    licence="MIT",
    training_terms="It was trained on the WIDER FACE photos, which are offered for non-commercial"
    " use only. Whether that limits use of the model is not known.",
)
SFACE = PublishedModel(
    name="sface",
    title="SFace",
    purpose="a stronger face descriptor",
    repository="opencv/face_recognition_sface",
    file="face_recognition_sface_2021dec_int8bq.onnx",
    bytes=10_667_852,
    sha256="fb143eea07838aa532d1c95df5f69899974ea0140e1fba05e94204be13ed74ee",
    licence="Apache-2.0",
    training_terms="They do not say which photos trained it. Its authors' code uses CASIA-WebFace,"
    " VGGFace2 and MS-Celeb-1M, in copies that are offered for non-commercial research only."
    " Whether that limits use of the model is not known.",
)
PUBLISHED = (YUNET, SFACE)


@dataclass(frozen=True)
class Installed:
    detector: Path | None  # YuNet
    descriptors: tuple[DescriptorSpec, ...]  # SFace first, then a laboratory's own by name
    problems: dict[str, str]  # why a model cannot be used, by its name or its manifest's


@dataclass(frozen=True)
class ModelStatus:
    name: str
    title: str
    purpose: str
    licence: str
    bytes: int  # 0 if unknown
    status: Literal["installed", "absent", "unusable"]
    message: str  # why it is unusable
    published: PublishedModel | None  # None for a laboratory's own


def models_folder() -> Path:
    """It need not exist: only installing a model creates it."""
    named = os.environ.get("CANTHUS_MODELS")
    return Path(named) if named else user_data_path("canthus", appauthor=False) / "models"


def installed(folder: Path) -> Installed:
    """What the folder holds, with every hash checked. It writes nothing and never fails."""
    problems: dict[str, str] = {}
    whole: list[PublishedModel] = []
    for model in PUBLISHED:
        if os.path.lexists(folder / model.file):
            try:
                verify(model, read_file(folder / model.file))
                whole.append(model)
            except InputError as error:
                problems[model.name] = f"{model.title} is not used. {error} Install it again."
    descriptors = []
    if SFACE in whole:
        descriptors.append(DescriptorSpec(SFACE.name, folder / SFACE.file, 128, SFACE.licence))
    try:
        described = manifests(folder)
    except InputError as error:
        described, problems["folder"] = [], str(error)
    for manifest in described:
        name = descriptor_name(manifest)
        try:
            if any(spec.name == name for spec in descriptors):
                raise InputError("Another model has the same name.")
            descriptors.append(read_descriptor_manifest(manifest))
        except InputError as error:
            problems[manifest.name] = f"The descriptor in {manifest.name} is not used. {error}"
    return Installed(folder / YUNET.file if YUNET in whole else None, tuple(descriptors), problems)


def manifests(folder: Path) -> list[Path]:
    try:
        return sorted(file for file in folder.iterdir() if file.match("[!.]*.toml"))
    except FileNotFoundError:
        return []
    except OSError as error:
        raise InputError(f"The models folder {folder} cannot be read: {error.strerror}.") from None


def listing(folder: Path) -> list[ModelStatus]:
    """The published models, installed or not, and then a laboratory's own."""
    held = installed(folder)
    problems, rows = dict(held.problems), []
    for model in PUBLISHED:
        about = model.name, model.title, model.purpose, model.licence, model.bytes
        if problem := problems.pop(model.name, ""):
            rows.append(ModelStatus(*about, "unusable", problem, model))
        else:
            there = os.path.lexists(folder / model.file)
            rows.append(ModelStatus(*about, "installed" if there else "absent", "", model))
    purpose = "a laboratory's own face descriptor"
    for spec in held.descriptors:
        if spec.name != SFACE.name:
            about = spec.name, spec.name, purpose, spec.licence, spec.path.stat().st_size
            try:
                try_out(spec)
                rows.append(ModelStatus(*about, "installed", "", None))
            except InputError as error:
                rows.append(ModelStatus(*about, "unusable", str(error), None))
    for name, problem in problems.items():
        rows.append(ModelStatus(name, name, purpose, "", 0, "unusable", problem, None))
    return rows


def verify(model: PublishedModel, data: bytes) -> None:
    """Raises `InputError` unless these are the published file's bytes."""
    if len(data) != model.bytes:
        raise InputError(f"{model.file} has {len(data):,} bytes, and should have {model.bytes:,}.")
    if hashlib.sha256(data).hexdigest() != model.sha256:
        raise InputError(f"{model.file} is corrupt: its SHA-256 is not the published one.")
