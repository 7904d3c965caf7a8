"""Giving a case's originals back, byte for byte, under the report's rule on who is named."""

from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from canthus.casework.case import Case
from canthus.casework.disclosure import ReportOptions
from canthus.casework.records import Picture
from canthus.casework.reporting import disclosing
from canthus.media.still import open_still
from canthus.progress import Progress, Workflow
from canthus.storage.damage import failing_to
from canthus.storage.drafts import draft
from canthus.storage.filenames import prepare_folder, safe_name

CHECKSUMS = "SHA256SUMS"  # as `sha256sum --check` reads it


@dataclass(frozen=True)
class ExtractedFile:
    file: Path
    sha256: str
    side: str  # "questioned" or "known"
    name: str  # as the case has it
    whole_sha256: str  # of the video or document that it was cut from, if any


def extract(
    case: Case, folder: Path | str, options: ReportOptions | None = None
) -> Workflow[list[ExtractedFile]]:
    """Into a new or empty folder. If it fails or is cancelled, it leaves no file and no entry."""
    folder, paths = Path(folder), []
    written: list[ExtractedFile] = []
    try:
        with disclosing(case, "originals", options or ReportOptions()) as disclosure:
            prepare_folder(folder)
            for side, picture in (photos := disclosure.photos()):
                yield Progress("Extracting the originals", len(written), len(photos))
                data = case.value(picture.sha256)
                paths.append(folder / f"{side}-{_name(picture, data)}")
                _write(paths[-1], data)
                facts = side, PureWindowsPath(picture.name).name, picture.whole_sha256
                written.append(ExtractedFile(paths[-1], picture.sha256, *facts))
            paths.append(folder / CHECKSUMS)
            _write(paths[-1], "".join(f"{e.sha256} *{e.file.name}\n" for e in written).encode())
    except BaseException:
        for path in paths:
            path.unlink(missing_ok=True)
        raise
    return written


def _name(picture: Picture, data: bytes) -> str:
    """The hash tells files of one name apart. The suffix is that of the bytes, PNG for a frame."""
    with open_still(data, picture.name) as image:
        kind = (image.format or "image").lower()
    suffix = {"jpeg": "jpg", "mpo": "jpg", "jpeg2000": "jp2"}.get(kind, kind)
    name = PureWindowsPath(picture.name)
    return (
        f"{picture.sha256[:12]}-{safe_name(name.name if '#' in name.name else name.stem)}.{suffix}"
    )


def _write(path: Path, data: bytes) -> None:
    with failing_to("write", path), draft(path) as partial:
        partial.write_bytes(data)
