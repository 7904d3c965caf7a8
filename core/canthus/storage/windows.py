"""Access lists and folder handles on Windows, which Python's own calls do not reach."""

# ruff: noqa: E402
import sys

assert sys.platform == "win32"  # which also tells mypy to skip the rest elsewhere

import msvcrt
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import ntsecuritycon as rights
import pywintypes
import win32api
import win32file
import win32security as security

_LIST = security.DACL_SECURITY_INFORMATION
_MODIFY = rights.FILE_GENERIC_READ | rights.FILE_GENERIC_WRITE | rights.DELETE
_ADD_FILES = rights.FILE_GENERIC_READ | rights.FILE_TRAVERSE | rights.FILE_ADD_FILE
_SHARING = win32file.FILE_SHARE_READ | win32file.FILE_SHARE_WRITE  # as for Python's own files
_GROUPS = security.SidTypeGroup, security.SidTypeAlias
_ALWAYS = [  # as root can on other systems
    security.ConvertStringSidToSid("S-1-5-18"),  # the system
    security.ConvertStringSidToSid("S-1-5-32-544"),  # administrators
]


def create(path: str | Path, model: Path | None = None) -> int:
    """A new file's descriptor. It has the access list of `model`, or else is for this account."""
    attributes = security.SECURITY_ATTRIBUTES()
    attributes.bInheritHandle = False
    attributes.SECURITY_DESCRIPTOR = _private()
    if model:
        with suppress(pywintypes.error):  # as when there is no model yet
            attributes.SECURITY_DESCRIPTOR = security.GetFileSecurity(str(model), _LIST)
    access = win32file.GENERIC_READ | win32file.GENERIC_WRITE
    for _ in range(2):
        with suppress(PermissionError):  # also raised while a file of that name is being removed
            return _open(path, access, attributes, win32file.CREATE_NEW, 0)
        time.sleep(0.01)
    return _open(path, access, attributes, win32file.CREATE_NEW, 0)


def open_folder(folder: Path) -> int:
    """A descriptor that can be synced."""
    flags = win32file.FILE_FLAG_BACKUP_SEMANTICS
    access = rights.FILE_ADD_FILE | rights.FILE_READ_ATTRIBUTES
    return _open(folder, access, None, win32file.OPEN_EXISTING, flags)


def own_groups() -> list[str]:
    sids = (sid for sid, _ in _about_account(security.TokenGroups) if sid not in _ALWAYS)
    return sorted(name for name, kind in map(_name_and_kind, sids) if kind in _GROUPS)


def others(path: Path, right: int = rights.FILE_WRITE_DATA) -> list[str]:
    """Who has that right, besides the file's owner, this account and administrators."""
    with _os_errors(path):
        found = security.GetFileSecurity(str(path), _LIST | security.OWNER_SECURITY_INFORMATION)
    if (entries := found.GetSecurityDescriptorDacl()) is None:  # as on FAT, which has no lists
        return ["Everyone"]
    own = [found.GetSecurityDescriptorOwner(), _account(), *_ALWAYS]
    return [
        _name_and_kind(sid)[0]
        for (kind, _), mask, *_, sid in map(entries.GetAce, range(entries.GetAceCount()))
        if kind == security.ACCESS_ALLOWED_ACE_TYPE and mask & right and sid not in own
    ]


def find_group(name: str) -> Any:
    """Its security identifier, or None."""
    with suppress(pywintypes.error):
        sid, _, kind = security.LookupAccountName(None, name)
        return sid if kind in _GROUPS else None
    return None


def open_to(path: Path, group: Any) -> None:
    """To this account and that group, which may be None, and to no one else."""
    with _os_errors(path):
        security.SetFileSecurity(str(path), _LIST, _private(group))


def let_add_files(folder: Path, group: Any) -> None:
    with _os_errors(folder):
        found = security.GetFileSecurity(str(folder), _LIST)
        if (entries := found.GetSecurityDescriptorDacl()) is not None:
            entries.AddAccessAllowedAce(security.ACL_REVISION, _ADD_FILES, group)
            found.SetSecurityDescriptorDacl(True, entries, False)
            security.SetFileSecurity(str(folder), _LIST, found)


def _private(group: Any = None) -> Any:
    entries, result = security.ACL(), security.SECURITY_DESCRIPTOR()
    for sid in (_account(), *_ALWAYS):
        entries.AddAccessAllowedAce(security.ACL_REVISION, rights.FILE_ALL_ACCESS, sid)
    if group:
        entries.AddAccessAllowedAce(security.ACL_REVISION, _MODIFY, group)
    result.SetSecurityDescriptorDacl(True, entries, False)
    # Otherwise the folder's entries would be added.
    result.SetSecurityDescriptorControl(security.SE_DACL_PROTECTED, security.SE_DACL_PROTECTED)
    return result


def _account() -> Any:
    return _about_account(security.TokenUser)[0]


def _about_account(what: int) -> Any:
    token = security.OpenProcessToken(win32api.GetCurrentProcess(), security.TOKEN_QUERY)
    return security.GetTokenInformation(token, what)


def _name_and_kind(sid: Any) -> tuple[str, int]:
    try:
        name, domain, kind = security.LookupAccountSid(None, sid)
    except pywintypes.error:
        return security.ConvertSidToStringSid(sid), security.SidTypeUnknown
    return f"{domain}\\{name}".lstrip("\\"), kind


def _open(path: str | Path, access: int, attributes: Any, how: int, flags: int) -> int:
    with _os_errors(path):
        handle = win32file.CreateFile(str(path), access, _SHARING, attributes, how, flags, None)
    return msvcrt.open_osfhandle(handle.Detach(), os.O_NOINHERIT)


@contextmanager
def _os_errors(path: str | Path) -> Iterator[None]:
    try:
        yield
    except pywintypes.error as error:
        raise OSError(0, error.strerror.rstrip("."), str(path), error.winerror) from None
