"""Sharing a gallery or case with a group of the operating system, which then decides who writes."""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from canthus.errors import InputError
from canthus.storage.damage import failing_to
from canthus.storage.file import JournalledFile

_DOING = "changing who may open it"
_PRIVATE = "Only its owner can open it now. Its folder was left as it is."


def _shared(file: JournalledFile[Any], group: str, with_folder: bool) -> str:
    what = "it and its folder" if with_folder else "it"
    keys = " Each member also needs a passphrase." if file.protection else ""
    return f"The group {group} can now read and change {what}.{keys}"


def _has_folder_to_itself(path: Path) -> bool:
    return all(n == path or n.name.startswith(f"{path.name}-") for n in path.parent.iterdir())


def _no_group(group: str) -> InputError:
    return InputError(f"There is no group {group}. Yours are: {', '.join(own_groups())}.")


if sys.platform == "win32":
    from canthus.storage import windows

    def own_groups() -> list[str]:
        return windows.own_groups()

    def shared_with(path: Path) -> str | None:
        return next(iter(windows.others(path)), None)

    def share(file: JournalledFile[Any], group: str | None) -> str:
        path = file.path
        with file.alone(_DOING), failing_to("share", path):
            if group is None:
                windows.open_to(path, None)
                return _PRIVATE
            if not (found := windows.find_group(group := group.strip())):
                raise _no_group(group)
            windows.open_to(path, found)
            if _has_folder_to_itself(path):
                with suppress(PermissionError):
                    windows.let_add_files(path.parent, found)
                    return _shared(file, group, with_folder=True)
        needed = f"They also need the right to create files in {path.parent}."
        return f"{_shared(file, group, with_folder=False)} {needed}"

else:
    import grp

    def own_groups() -> list[str]:
        """Those to which this account can give a file."""
        return sorted(map(_group_name, {os.getgid(), *os.getgroups()}))

    def shared_with(path: Path) -> str | None:
        """The group that can write the file, if any."""
        status = path.stat()
        return _group_name(status.st_gid) if status.st_mode & stat.S_IWGRP else None

    def share(file: JournalledFile[Any], group: str | None) -> str:
        """With a group, by name or number, or with no one. Returns what the owner should know.

        Writers make a journal and a lock beside the file, so the group needs its folder too.
        """
        path, folder = file.path, file.path.parent
        with file.alone(_DOING), failing_to("share", path):
            if os.geteuid() not in (0, path.stat().st_uid):
                raise InputError(f"Only the owner of {path} can change who may open it.")
            if group is None:
                path.chmod(0o600)
                return _PRIVATE
            number = _group_number(group)
            _require_reachable(folder, number)
            opening = not _allows(folder, number, 0o7) or folder.stat().st_mode & stat.S_ISVTX
            if opening:
                _require_own_folder(path)
                os.chown(folder, -1, number)
                folder.chmod(stat.S_IMODE(folder.stat().st_mode) & 0o005 | 0o2770)
            os.chown(path, -1, number)
            path.chmod(0o660)
        return _shared(file, _group_name(number), bool(opening))

    def _group_name(number: int) -> str:
        try:
            return grp.getgrgid(number).gr_name
        except KeyError:
            return str(number)

    def _group_number(group: str) -> int:
        group = group.strip()
        try:
            number = int(group) if group.isdecimal() else grp.getgrnam(group).gr_gid
        except (KeyError, ValueError):
            number = -1
        if not 0 <= number < (1 << 32) - 1:
            raise _no_group(group)
        if os.geteuid() and _group_name(number) not in own_groups():
            raise InputError(f"You are not in {group}. Your groups are: {', '.join(own_groups())}.")
        return number

    def _allows(folder: Path, group: int, rights: int) -> bool:
        status = folder.stat()
        return status.st_mode >> (3 if status.st_gid == group else 0) & rights == rights

    def _require_reachable(folder: Path, group: int) -> None:
        """A folder that admits another group may admit these people too, so it passes."""
        for above in folder.parents:
            if not (_allows(above, group, 0o1) or above.stat().st_mode & stat.S_IXGRP):
                raise InputError(
                    f"The group cannot enter {above}, so it would not reach the file."
                    " Move the file to a folder that the group can reach."
                )

    def _require_own_folder(path: Path) -> None:
        """Whoever can write in a folder can remove or replace all that is in it."""
        folder = path.parent
        if not _has_folder_to_itself(path) or os.geteuid() not in (0, folder.stat().st_uid):
            raise InputError(
                f"The group must be able to write in {folder}, which is not this file's alone."
                " Move the file into a new folder of your own, or into one that the group has."
            )
