"""Who may open a file. What is made beside a gallery or case, or in its place, follows it."""

import os
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from canthus.storage.drafts import private

_ACL = "system.posix_acl_access"


def copy_access(model: Path, target: int | Path) -> None:
    """Open `target`, a private file, to those who can open `model`, and to no one else."""
    if sys.platform == "win32":  # where a new file takes its folder's rights
        return
    with suppress(OSError):  # as when there is no model yet, or the share sets rights itself
        status = model.stat()
        for owner in (status.st_uid, -1):  # only root can give a file away
            with suppress(PermissionError):
                os.chown(target, owner, status.st_gid)
                break
        else:  # its group is another than the model's, and so gets what strangers get
            others = status.st_mode & 0o006
            os.chmod(target, 0o600 | others << 3 | others)  # noqa: PTH101
            return
        if sys.platform == "linux":
            with suppress(OSError):  # most files have no access list
                os.setxattr(target, _ACL, os.getxattr(model, _ACL))
        os.chmod(target, stat.S_IMODE(status.st_mode) & 0o666 | 0o600)  # noqa: PTH101


def opener_like(model: Path) -> Callable[[str | Path, int], int]:
    """An opener for the mode "x", which gives the new file the access that `model` has."""

    def opener(path: str | Path, flags: int) -> int:
        descriptor = private(path, flags)
        copy_access(model, descriptor)
        return descriptor

    return opener
