"""The laboratory's name, address and logo, which head every document made on this account."""

import io
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image, ImageOps
from platformdirs import user_config_path

from canthus.errors import CanthusError, InputError
from canthus.media.files import read_file
from canthus.storage.damage import failing_to
from canthus.storage.drafts import draft

LONGEST_NAME, LONGEST_ADDRESS = 120, 300
LOGO_SIDE = 1200  # pixels that are kept of the longer side
LARGEST_LOGO = 50_000_000  # pixels in the file


@dataclass(frozen=True)
class Laboratory:
    name: str = ""
    address: str = ""  # and whatever else a reader needs to reach it
    logo: bytes = field(default=b"", repr=False)  # a PNG file, as `read_logo` gives it


def read_laboratory() -> Laboratory:
    """It is empty until one is saved."""
    try:
        with zipfile.ZipFile(_file()) as stored:
            name, address, logo = map(stored.read, ("name.txt", "address.txt", "logo.png"))
        return Laboratory(name.decode(), address.decode(), logo)
    except FileNotFoundError:
        return Laboratory()
    except (OSError, zipfile.BadZipFile, KeyError, ValueError) as error:
        raise CanthusError(
            f"The laboratory's name and logo cannot be read from {_file()}. Delete that file, and"
            " set them again."
        ) from error


def save_laboratory(laboratory: Laboratory) -> Laboratory:
    """Returns it as it was saved, with the name and the address each on one line."""
    name = _one_line(laboratory.name, "name", LONGEST_NAME)
    address = _one_line(laboratory.address, "address", LONGEST_ADDRESS)
    with failing_to("write", _file()):
        _file().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with draft(_file()) as partial, zipfile.ZipFile(partial, "w") as stored:
            stored.writestr("name.txt", name)
            stored.writestr("address.txt", address)
            stored.writestr("logo.png", laboratory.logo)
    return Laboratory(name, address, laboratory.logo)


def read_logo(path: Path) -> bytes:
    """The picture alone, as a PNG file: upright, with its transparency and without its metadata."""
    too_large = f"{path.name} is too large for a logo: the limit is 50 megapixels."
    try:
        with Image.open(io.BytesIO(read_file(path)), formats=("PNG", "JPEG")) as image:
            if image.width * image.height > LARGEST_LOGO:
                raise InputError(too_large)
            logo = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise InputError(too_large) from None
    except (OSError, SyntaxError, ValueError):  # Pillow raises each of these for a damaged file
        raise InputError(f"{path.name} is not a whole PNG or JPEG picture.") from None
    logo.thumbnail((LOGO_SIDE, LOGO_SIDE))
    logo.info.clear()
    logo.save(png := io.BytesIO(), "PNG")
    return png.getvalue()


def _one_line(text: str, what: str, longest: int) -> str:
    line = ", ".join(" ".join(each.split()) for each in text.splitlines() if each.strip())
    if len(line) > longest:
        raise InputError(f"The laboratory's {what} can have up to {longest} characters.")
    return line.encode(errors="replace").decode()


def _file() -> Path:
    return user_config_path("canthus", appauthor=False) / "laboratory.zip"
