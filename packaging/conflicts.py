"""Finds code in a bundle whose terms conflict with those of its other parts."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

# Text that the code itself holds, since a library may be linked into a file of any name.
_MARKS = {
    "OpenSSL before version 3": re.compile(rb"OpenSSL [01]\.\d\.\d+[a-z]*(-fips)? +\d+ \w{3} 20"),
    "an FFmpeg that was built with OpenSSL": re.compile(rb" --enable-openssl"),
    "an FFmpeg that is not under the LGPL": re.compile(rb"license: (GPL version|nonfree)"),
    "x264": re.compile(rb"x264 \[%s\]: "),
    "x265": re.compile(rb"x265 \(build %d\)"),
    "GNU Readline": re.compile(rb"rl_gnu_readline_p\0"),
    "GNU dbm": re.compile(rb"GDBM version \d"),
}


def conflicts(binaries: Iterable[Path]) -> Iterator[str]:
    """A sentence for each one that is found."""
    for file in sorted(binaries):
        content = file.read_bytes()
        for name, mark in _MARKS.items():
            if mark.search(content):
                yield f"{file.name} holds {name}, which must not be in the bundle."
