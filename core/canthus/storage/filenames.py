"""Names and folders for what is exported."""

import re
import unicodedata
from pathlib import Path

from canthus.errors import CanthusError

LONGEST = 100  # bytes, which leaves room for an id and a suffix
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)", re.IGNORECASE)


def safe_name(text: str) -> str:
    """A user's text as one part of a path, on any system. Different texts can give one name."""
    plain = unicodedata.normalize("NFC", text)
    name = "".join(c if c.isalnum() or c in " .,()'-" else "_" for c in plain)
    name = name.encode()[:LONGEST].decode(errors="ignore").lstrip(" .-").rstrip(" .")
    return f"_{name}" if not name or _DEVICE.match(name) else name


def prepare_folder(folder: Path) -> None:
    """Make a folder for its owner only. One with files is refused, so that exports never mix."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        used = any(folder.glob("[!.]*"))
    except OSError as error:
        raise CanthusError(f"The folder {folder} cannot be made: {error.strerror}.") from error
    if used:
        raise CanthusError(f"{folder} already holds files. Choose a new or empty folder.")
