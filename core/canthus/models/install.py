"""Putting optional models into the models folder, whole and checked or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from canthus.errors import InputError
from canthus.media.files import read_file
from canthus.models.catalogue import PUBLISHED, PublishedModel, manifests, verify
from canthus.models.descriptor import (
    DescriptorSpec,
    descriptor_name,
    read_descriptor_manifest,
    try_out,
)
from canthus.progress import Progress, Workflow
from canthus.storage.drafts import draft

TIMEOUT = 15.0  # seconds of silence from the server
CHUNK = 65_536


def download(model: PublishedModel, folder: Path, endpoint: str | None = None) -> Workflow[None]:
    """From huggingface.co, or from the mirror that `endpoint` or else HF_ENDPOINT names.

    It is one plain request, with no token. The hub's own download call would add a cache in the
    user's home and details of this computer, and cannot be cancelled.
    """
    from huggingface_hub import get_session, hf_hub_url

    message, data = f"Downloading {model.title}", bytearray()
    yield Progress(message, 0, model.bytes)
    url = hf_hub_url(model.repository, model.file, endpoint=endpoint)
    try:
        with get_session().stream("GET", url, follow_redirects=True, timeout=TIMEOUT) as response:
            if response.status_code != 200:
                raise InputError(f"The server refused it (HTTP {response.status_code}).")
            for chunk in response.iter_bytes(CHUNK):
                data += chunk
                if len(data) > model.bytes:
                    raise InputError("The server sent a larger file than the published one.")
                yield Progress(message, len(data), model.bytes)
        verify(model, bytes(data))
    except Exception as error:  # the HTTP client's types differ between the hub's releases
        cause = f"The connection {'was cut' if data else 'failed'} ({error})."
        raise InputError(
            f"{model.title} was not installed. {error if isinstance(error, InputError) else cause}"
            f" Try again, or fetch {model.file} from {model.page} and install it from a folder."
        ) from None
    _put(folder / model.file, bytes(data))


def copy_in(model: PublishedModel, source: Path, folder: Path) -> Workflow[None]:
    """From a folder that holds the published file, itself or in a clone of its repository."""
    yield Progress(f"Checking {model.title}")
    found = [*source.glob(model.file), *source.glob(f"*/{model.file}")]
    try:
        if not found:
            raise InputError(f"There is no {model.file} in {source}.")
        verify(model, data := read_file(found[0]))
    except InputError as error:
        raise InputError(f"{model.title} was not installed. {error}") from None
    _put(folder / model.file, data)


def add_descriptor(manifest: Path, folder: Path) -> DescriptorSpec:
    """Install a laboratory's `NAME.toml` and `NAME.onnx`, once the network has been seen to run."""
    if manifest.suffix.lower() == ".onnx":
        manifest = manifest.with_suffix(".toml")
    spec = read_descriptor_manifest(manifest)
    try_out(spec)
    if any(descriptor_name(other) == spec.name for other in manifests(folder)):
        raise InputError(f"A descriptor called {spec.name} is installed already. Remove it first.")
    installed = folder / f"{spec.name}.toml"
    _put(installed.with_suffix(".onnx"), read_file(spec.path))
    _put(installed, read_file(manifest))  # last, since the manifest is what makes it count
    return read_descriptor_manifest(installed)


def remove(name: str, folder: Path) -> None:
    """By the name that `listing` gives. Galleries keep the model's templates."""
    files = [folder / model.file for model in PUBLISHED if model.name == name.lower()] or [
        file
        for manifest in manifests(folder)
        if name == manifest.name or name.lower() == descriptor_name(manifest)
        for file in (manifest, manifest.with_suffix(".onnx"))
    ]
    with _changing(folder):
        if not any(file.exists() for file in files):
            raise InputError(f"No model called {name} is installed.")
        for file in files:
            file.unlink(missing_ok=True)


def _put(path: Path, data: bytes) -> None:
    with _changing(path.parent):
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft(path) as partial:
            partial.write_bytes(data)
            partial.chmod(0o644)  # a model is no one's personal data, and a folder may be shared


@contextmanager
def _changing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"The models folder {folder} cannot be changed: {error.strerror}."
        ) from None
