"""Who may open a file. What is made beside a gallery or case, or in its place, follows it."""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

from canthus.storage.drafts import Opener, private

if sys.platform == "win32":
    from canthus.storage import windows

_ACL = "system.posix_acl_access"


def writable(path: Path) -> bool:
    if sys.platform == "win32":  # where `os.access` does not read access lists
        try:
            path.open("r+b").close()
        except OSError:
            return False
    return os.access(path, os.W_OK)


def opener_like(model: Path) -> Opener:
    """An opener for the mode "x", which gives the new file the access that `model` has."""

    def opener(path: str | Path, flags: int) -> int:
        if sys.platform == "win32":
            return windows.create(path, model)
        descriptor = private(path, flags)
        _copy_access(model, descriptor)
        return descriptor

    return opener


def _copy_access(model: Path, target: int) -> None:
    """Open `target`, a private file, to those who can open `model`, and to no one else."""
    assert sys.platform != "win32"
    with suppress(OSError):  # as when there is no model yet, or the share sets rights itself
        status = model.stat()
        for owner in (status.st_uid, -1):  # only root can give a file away
            with suppress(PermissionError):
                os.fchown(target, owner, status.st_gid)
                break
        else:  # its group is another than the model's, and so gets what strangers get
            others = status.st_mode & 0o006
            os.fchmod(target, 0o600 | others << 3 | others)
            return
        if sys.platform == "linux":
            with suppress(OSError):  # most files have no access list
                os.setxattr(target, _ACL, os.getxattr(model, _ACL))
        os.fchmod(target, stat.S_IMODE(status.st_mode) & 0o666 | 0o600)
