"""Gathers the licences of everything that went into a bundle."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

import native_libraries
from inner_notices import write_inner_notices

LICENCE = re.compile("licen[cs]e|copying|notice|third.party|sboms", re.IGNORECASE)
# Some packages keep the licence of code or data that they borrowed beside it.
BORROWED = re.compile(r"LICEN[CS]E|COPYING|.* license ")
WITHOUT_FILES = {"pyside6_essentials", "shiboken6"}  # licences/README.txt speaks for these


def write_notices(sources: Iterable[str], folder: Path) -> None:
    """`sources` are the bundled files' paths on this machine."""
    bundled = {Path(source).resolve() for source in sources}
    shutil.copytree(Path(__file__).with_name("licences"), folder, dirs_exist_ok=True)
    packages = {
        package: held
        for package in distributions()
        if (held := bundled & {Path(file.locate()).resolve() for file in package.files or ()})
    }
    parts = dict([_python(), *map(_python_package, packages), *_system_packages(bundled)])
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
    write_inner_notices(packages, folder)


def _python() -> tuple[str, dict[str, Path]]:
    folder = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    return f"python-{platform.python_version()}", {"LICENSE.txt": Path(folder, "LICENSE.txt")}


def _python_package(package: Distribution) -> tuple[str, dict[str, Path]]:
    name, files = package.name.lower().replace("-", "_"), package.files or ()
    licences = {
        "/".join(part for part in file.parts[1:] if part != "licenses"): Path(file.locate())
        for file in files
        if file.parts[0].endswith(".dist-info") and LICENCE.search(str(file))
    }
    if all(each.startswith("sboms") for each in licences) and name not in WITHOUT_FILES:
        sys.exit(f"{name} is in the bundle, but comes with no licence file.")
    for file in files:
        if BORROWED.match(file.name) and not file.parts[0].endswith(".dist-info"):
            licences[file.as_posix()] = Path(file.locate())
    return f"{name}-{package.version}", licences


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
    # Python's own licence file leaves out those of the code inside it, such as Expat.
    if not (pythons := sorted(Path("/usr/share/doc").glob("libpython3.*-minimal/copyright"))):
        sys.exit("Install the system's python3, which has the notices of the code inside Python.")
    yield "python-components", {"copyright": pythons[-1]}
    # Those files refer to these for the full texts.
    yield "common-licenses", {f.name: f for f in Path("/usr/share/common-licenses").iterdir()}
