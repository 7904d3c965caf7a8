"""Gathers the licences of everything that went into a bundle."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import distributions
from pathlib import Path

import native_libraries

LICENCE = re.compile("licen[cs]e|copying|notice|third.party|sboms", re.IGNORECASE)
WITHOUT_FILES = {"pyside6_essentials", "shiboken6"}  # licences/README.txt speaks for these


def write_notices(sources: Iterable[str], folder: Path) -> None:
    """`sources` are the bundled files' paths on this machine."""
    bundled = {Path(source).resolve() for source in sources}
    shutil.copytree(Path(__file__).with_name("licences"), folder, dirs_exist_ok=True)
    parts = dict([_python(), *_python_packages(bundled), *_system_packages(bundled)])
    for part, files in parts.items():
        for name, file in files.items():
            (folder / part / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, folder / part / name)
    (folder / "INDEX.txt").write_text("\n".join(sorted(parts)) + "\n", encoding="utf-8")
    from_wheels = (
        f for f in bundled if f.is_relative_to(Path(sysconfig.get_path("platlib")).resolve())
    )
    paragraphs = native_libraries.sources(from_wheels)
    (folder / "SOURCES.txt").write_text("\n".join(paragraphs), encoding="utf-8")


def _python() -> tuple[str, dict[str, Path]]:
    folder = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    return f"python-{platform.python_version()}", {"LICENSE.txt": Path(folder, "LICENSE.txt")}


def _python_packages(bundled: set[Path]) -> Iterator[tuple[str, dict[str, Path]]]:
    for package in distributions():
        files = {file: Path(file.locate()).resolve() for file in package.files or ()}
        if bundled.isdisjoint(files.values()):
            continue
        name = package.name.lower().replace("-", "_")
        licences = {
            "/".join(part for part in file.parts[1:] if part != "licenses"): path
            for file, path in files.items()
            if file.parts[0].endswith(".dist-info") and LICENCE.search(str(file))
        }
        if all(each.startswith("sboms") for each in licences) and name not in WITHOUT_FILES:
            sys.exit(f"{name} is in the bundle, but comes with no licence file.")
        yield f"{name}-{package.version}", licences


def _system_packages(bundled: set[Path]) -> Iterator[tuple[str, dict[str, Path]]]:
    """On Linux, PyInstaller takes the libraries that Qt and Python link from the system."""
    if sys.platform != "linux":
        return
    if not shutil.which("dpkg-query"):
        sys.exit("Build on Debian or Ubuntu, which say what licence each system library has.")
    libraries = (path for path in bundled if path.is_relative_to("/usr/lib"))
    patterns = [f"*/{path.parent.name}/{path.name}" for path in libraries if ".so" in path.suffixes]
    listing = subprocess.check_output(["dpkg-query", "--search", *patterns], text=True)
    names = {line.partition(":")[0] for line in listing.splitlines()}
    fields = "${Package} ${source:Version}\n"
    listing = subprocess.check_output(["dpkg-query", "-W", "-f", fields, *names], text=True)
    for name, version in map(str.split, listing.splitlines()):
        epochless = version.rpartition(":")[2]  # a memory stick takes no colon in a name
        yield f"{name}-{epochless}", {"copyright": Path("/usr/share/doc", name, "copyright")}
    # Those files refer to these for the full texts.
    yield "common-licenses", {f.name: f for f in Path("/usr/share/common-licenses").iterdir()}
