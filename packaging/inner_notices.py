"""The notices of what is compiled into Qt and into Rust extensions, which their wheels leave out.

conda-forge builds the same projects and keeps those notices, so they are taken from its packages.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Collection, Iterable, Iterator
from importlib.metadata import Distribution, version
from pathlib import Path
from xml.etree import ElementTree

# Qt's wheels have these compiled in. conda-forge's Qt links to them, so its list leaves them out.
IN_QT = (
    *("double-conversion", "freetype", "harfbuzz", "libjpeg-turbo"),
    *("libpng", "libtiff", "libwebp-base", "pcre2"),
)
_FIELD = re.compile(r"^(\w+): (?:<text>(.*?)</text>|([^\n]*))", re.MULTILINE | re.DOTALL)
_RUST = re.compile(rb"/rustc/([0-9a-f]{40})")


def write_inner_notices(files: dict[Distribution, set[Path]], folder: Path) -> None:
    """`files` are those that each package has in the bundle."""
    qt = [file for each in files.values() for file in each if _is_qt(file)]
    rust = {package: commit for package, each in files.items() if (commit := _rust_commit(each))}
    series = version("shiboken6").rsplit(".", 1)[0]
    wanted = f"qt6-main={series}", *IN_QT, *(f"{each.name}<={each.version}" for each in rust)
    with tempfile.TemporaryDirectory() as scratch:
        packages = _conda_packages(wanted, Path(scratch, "conda"))
        for name in IN_QT:
            shutil.copytree(packages[name] / "info/licenses", folder / "qt" / name)
        # PCRE2's licence file only refers to this one.
        shutil.copy(next(packages["pcre2"].glob("**/doc/pcre2/LICENCE*")), folder / "qt/pcre2")
        protocols = _wayland_notices(packages["qt6-main"].glob("**/wayland/**/*.xml"))
        (folder / "qt/WAYLAND.txt").write_text("\n".join(protocols), encoding="utf-8")
        notices, licences = qt_notices(qt, packages["qt6-main"].glob("**/sbom/*.spdx"))
        (folder / "qt/COMPONENTS.txt").write_text(notices, encoding="utf-8")
        for package, commit in rust.items():
            notices_file = packages[package.name] / "info/licenses/THIRDPARTY.yml"
            listing = crate_list(package, commit, notices_file.read_text(encoding="utf-8"))
            place = folder / "rust" / package.name
            place.mkdir(parents=True)
            shutil.copyfile(notices_file, place / notices_file.name)
            (place / "CRATES.txt").write_text(listing, encoding="utf-8")
        # Rust's standard library and OpenSSL are under the first, and OpenCV's font the second.
        _write_texts({*licences, "Apache-2.0", "OFL-1.1"}, folder / "texts", Path(scratch))


def _is_qt(file: Path) -> bool:
    return file.name.removeprefix("lib").startswith("Qt6") or "plugins" in file.parts[-3:-2]


def _rust_commit(files: Iterable[Path]) -> str:
    """That of the compiler, which its standard library names in every program."""
    extensions = (file for file in files if {".so", ".pyd", ".dll", ".dylib"} & set(file.suffixes))
    return next((m[1].decode() for f in extensions if (m := _RUST.search(f.read_bytes()))), "")


def _conda_packages(wanted: Iterable[str], prefix: Path) -> dict[str, Path]:
    """The folder in which each was unpacked."""
    options = "--yes", "--quiet", "--no-deps", "--override-channels", "--channel=conda-forge"
    subprocess.run(["micromamba", "create", *options, "--prefix", prefix, *wanted], check=True)
    records = (json.loads(file.read_bytes()) for file in prefix.glob("conda-meta/*.json"))
    return {record["name"]: Path(record["extracted_package_dir"]) for record in records}


def qt_notices(bundled: Collection[Path], lists: Iterable[Path]) -> tuple[str, set[str]]:
    """Reads Qt's SPDX `lists`, one a module. Gives the notices, and the licences that they name."""
    unlisted = {file.name.partition(".")[0] for file in bundled}
    names, paragraphs, licences = set(unlisted), [], set()
    for file in sorted(lists):
        text = file.read_text(encoding="utf-8")
        built = set(re.findall(r"^FileName: .*/([^./\n]+)[^/\n]*$", text, re.MULTILINE))
        if names.isdisjoint(built):
            continue
        unlisted -= built
        paragraphs.append(f"=== {file.stem} ===")
        for part in _records(text, "PackageName"):
            if "qt-3rdparty-sources" in part["SPDXID"] or "qt-bundled-3rd" in part["SPDXID"]:
                licence = part["PackageLicenseConcluded"]
                licences |= set(re.findall(r"[\w.+-]+", licence)) - {"AND", "OR", "WITH"}
                title = f"{part['PackageName']}, version {part['PackageVersion']}"
                paragraphs.append(f"{title}\n{licence}\n{part['PackageCopyrightText'].strip()}")
        for own in _records(text, "LicenseID"):
            if own["LicenseID"] in licences:
                licences.remove(own["LicenseID"])
                paragraphs.append(f"{own['LicenseID']}\n{own['ExtractedText'].strip()}")
    if unlisted:
        sys.exit(f"Qt's lists of components do not cover {', '.join(sorted(unlisted))}.")
    return "\n\n".join(paragraphs) + "\n", licences


def _wayland_notices(protocols: Iterable[Path]) -> Iterator[str]:
    """Qt's code is generated from these files, and its list names only some of them."""
    for file in sorted(protocols):
        if notice := ElementTree.parse(file).findtext("copyright"):
            yield f"=== {file.stem} ==={notice}"


def _records(text: str, first: str) -> Iterator[dict[str, str]]:
    """The fields from each tag `first` up to the next."""
    for record in re.split(rf"^(?={first}: )", text, flags=re.MULTILINE)[1:]:
        yield {tag: long or short for tag, long, short in reversed(_FIELD.findall(record))}


def crate_list(package: Distribution, commit: str, notices: str) -> str:
    """What the wheel says that it holds. Stops if `notices` does not cover one of its crates."""
    covered = dict(re.findall(r"package_name: (\S+)\n +package_version: (\S+)", notices))
    lists = [f for f in package.files or () if f.parent.name == "sboms" and f.suffix == ".json"]
    parts = [p for f in lists for p in json.loads(f.read_text("utf-8")).get("components", ())]
    crates = [p for p in parts if p.get("purl", "").startswith("pkg:cargo/")]
    if not crates:
        sys.exit(f"{package.name} holds Rust code, but does not list its crates.")
    lines = [f"Rust's standard library, commit {commit}: MIT OR Apache-2.0"]
    for crate in crates:
        name, is_own = crate["name"], "download_url=file:" in crate["purl"]
        if is_own or crate.get("scope") == "excluded":  # the latter only helped to build it
            continue
        if name not in covered:
            sys.exit(f"{package.name} holds the crate {name}, whose notice was not found.")
        licence = crate["licenses"][0]["expression"]
        lines.append(f"{name} {crate['version']}: {licence} (notice from {covered[name]})")
    return "\n".join(lines) + "\n"


def _write_texts(licences: set[str], folder: Path, scratch: Path) -> None:
    """Takes each text, by its SPDX identifier, from ScanCode's collection."""
    download = "download", "--quiet", "--no-deps", "--only-binary=:all:", "--dest", scratch
    subprocess.run([sys.executable, "-m", "pip", *download, "licensedcode-data>=33"], check=True)
    folder.mkdir()
    with zipfile.ZipFile(next(scratch.glob("licensedcode_data-*.whl"))) as wheel:
        for name in filter(re.compile(r"/licenses/.*\.LICENSE$").search, wheel.namelist()):
            facts, _, text = wheel.read(name).partition(b"\n---\n")
            key = re.search(rb"^spdx_license_key: (\S+)", facts, re.MULTILINE)
            if key and key[1].decode() in licences and text.strip():
                (folder / f"{key[1].decode()}.txt").write_bytes(text.strip(b"\n") + b"\n")
    if missing := licences - {file.stem for file in folder.iterdir()}:
        sys.exit(f"No text was found for {', '.join(sorted(missing))}.")
