"""Notes beside a file that say who has it locked, so that whoever waits can name them.

A note is itself locked while it is true, which tells it from one that a killed process left.
"""

import getpass
import glob
import os
import platform
import secrets
import sys
from contextlib import suppress
from io import FileIO
from pathlib import Path

import portalocker

from canthus.storage.access import opener_like
from canthus.storage.drafts import beside

_ROLE = "held-"
_LONGEST = 300  # bytes


def account() -> str:
    """By its number where there is one, since anyone can set the variables that give a name."""
    if sys.platform != "win32":
        import pwd

        with suppress(KeyError):
            return pwd.getpwuid(os.getuid()).pw_name
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # an account without a name, as in containers
        return "unknown" if sys.platform == "win32" else f"user {os.getuid()}"


class HolderNote:
    def __init__(self, path: Path, doing: str) -> None:
        """`doing` follows "who is", as in "checking it"."""
        self.path = beside(path, _ROLE + secrets.token_hex(4))
        self._file: FileIO | None = None
        text = f"{account()} on {platform.node()} (process {os.getpid()}), who is {doing}"
        with suppress(OSError, portalocker.LockException):  # the lock holds without its note
            self._file = FileIO(self.path, "x+", opener=opener_like(path))
            self._file.write(text.encode(errors="replace"))
            self._file.seek(0)
            portalocker.lock(self._file, portalocker.LOCK_SH | portalocker.LOCK_NB)

    def close(self) -> None:
        if self._file:
            self._file.close()
            with suppress(OSError):
                self.path.unlink()


def holders(path: Path, own: HolderNote | None = None) -> list[str]:
    """What the true notes say, but for one's own. The others are removed."""
    found = []
    for note in path.parent.glob(f"{glob.escape(path.name)}-{_ROLE}{'[0-9a-f]' * 8}"):
        if own and note == own.path:
            continue
        with suppress(OSError):
            with FileIO(note) as file:
                text = file.read(_LONGEST).decode(errors="replace")
                try:
                    portalocker.lock(file, portalocker.LOCK_EX | portalocker.LOCK_NB)
                except portalocker.LockException:
                    found.append("".join(filter(str.isprintable, text)))
                    continue
            note.unlink()
    return sorted(found)
