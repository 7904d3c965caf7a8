import sys
import threading

import pytest

from canthus.errors import InputError
from canthus.progress import finish
from canthus.storage import sharing
from canthus.storage.access import opener_like
from canthus.storage.keys import Protection
from canthus.storage.protecting import protect

if sys.platform != "win32":
    pytest.skip("these are Windows's own rules", allow_module_level=True)

from ntsecuritycon import FILE_READ_DATA

from canthus.storage import windows


def test_a_gallery_and_its_side_files_are_private(plain):
    side = plain.path.with_name("side")
    open(side, "xb", opener=opener_like(plain.path)).close()
    assert windows.others(plain.path, FILE_READ_DATA) == windows.others(side, FILE_READ_DATA) == []
    assert sharing.shared_with(plain.path) is None


def test_a_gallery_is_shared_with_a_group_and_made_private_again(plain, monkeypatch):
    """Wine turns an access list into a Unix mode, which names no group, so lists are kept here."""
    kept, get, put = {}, windows.security.GetFileSecurity, windows.security.SetFileSecurity

    def keep(path, what, rights):
        put(path, what, rights)
        kept[path] = rights

    monkeypatch.setattr(windows.security, "SetFileSecurity", keep)
    monkeypatch.setattr(windows.security, "GetFileSecurity", lambda p, w: kept.get(p) or get(p, w))
    group = sharing.own_groups()[0]
    with pytest.raises(InputError, match="There is no group"):
        sharing.share(plain.file, "no such group")
    assert "it and its folder" in sharing.share(plain.file, group)
    assert sharing.shared_with(plain.path) == group and group in windows.others(plain.path.parent)
    sharing.share(plain.file, None)
    assert sharing.shared_with(plain.path) is None


def test_replacing_waits_for_a_program_that_has_the_file_open(plain, monkeypatch):
    witness, replace = plain.path.open("rb"), type(plain.path).replace

    def replace_then_close(new, path):
        threading.Timer(0.05, witness.close).start()
        return replace(new, path)

    monkeypatch.setattr(type(plain.path), "replace", replace_then_close)
    finish(protect(plain.file, Protection.new("Ann's passphrase")))
    assert plain.protection and list(plain.path.parent.iterdir()) == [plain.path]
