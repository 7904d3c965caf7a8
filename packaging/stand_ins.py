"""Keeps libraries out of the Linux bundle that Canthus never calls, and whose terms conflict.

x264 and x265 are encoders under the GPL. OpenCV holds Intel's IPP, whose source is closed, and
OpenCV's own FFmpeg holds OpenSSL 1.1.1: the GPL allows neither. The wheels do not load without the
encoders and that FFmpeg, so each of those libraries is replaced by one that has only the names of
the functions that are linked to. No other file is changed.
"""

import re
import subprocess
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

REPLACED = re.compile(r"/libx26[45]-|/opencv\w*\.libs/lib(av(codec|format|util)|sw[a-z]+|vpx)-")
# These return zero, since libheif calls them as it starts and ends. Any other ends the program.
_HARMLESS = re.compile(r"x265_(api_get_\d+|cleanup)")
_OWN_FUNCTION = re.compile(r"av|sw[rs]|x26[45]")
_REFUSAL = r"""
#include <stdio.h>
#include <stdlib.h>
static void *refuse(const char *name) {
    fprintf(stderr, "%s was called, but its library is left out of this bundle.\n", name);
    abort();
}
"""


def stand_ins(binaries: Iterable[Path], folder: Path) -> dict[str, Path | None]:
    """By the file name of each replaced library: its stand-in, or None if nothing links to it."""
    files = set(binaries)
    replaced = {file for file in files if REPLACED.search(file.as_posix())}
    needs = {file: _needed(file) for file in files - replaced}
    made: dict[str, Path | None] = {}
    for library in replaced:
        users = [file for file, names in needs.items() if library.name in names]
        wanted = {symbol for file in users for symbol in _symbols(file, "--undefined-only")}
        symbols = filter(_OWN_FUNCTION.match, wanted & _symbols(library, "--defined-only"))
        made[library.name] = _compile(sorted(symbols), folder / library.name) if users else None
    return made


def _needed(file: Path) -> list[str]:
    listing = subprocess.check_output(["objdump", "--private-headers", file], text=True)
    return re.findall(r"NEEDED +(\S+)", listing)


def _symbols(file: Path, which: str) -> set[str]:
    """Each is a name, with `@` and a version if it has one."""
    listing = subprocess.check_output(["nm", "--dynamic", which, file], text=True)
    return {line.split()[-1].replace("@@", "@") for line in listing.splitlines()}


def _compile(symbols: Iterable[str], library: Path) -> Path:
    source, versions = _REFUSAL, defaultdict(list)
    for symbol in symbols:
        name, _, version = symbol.partition("@")
        result = "0" if _HARMLESS.fullmatch(name) else "refuse(__func__)"
        source += f"void *{name}(void) {{ return {result}; }}\n"
        versions[version].append(f"{name};")
    library.parent.mkdir(parents=True, exist_ok=True)
    script = library.with_name(f"{library.name}.versions")
    script.write_text("".join(f"{v} {{ {' '.join(names)} }};" for v, names in versions.items()))
    linking = f"-Wl,-soname={library.name},--version-script={script}"
    command = ["cc", "-shared", "-fPIC", "-xc", "-", linking, "-o", str(library)]
    subprocess.run(command, input=source, text=True, check=True)
    return library
