"""The self-contained bundle, made from the Canthus that is installed beside PyInstaller.

    pyinstaller packaging/canthus.spec

The Windows and macOS branches are untested.
"""

# PyInstaller supplies the names that look undefined.
# ruff: noqa: F821

import re
import shutil
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import (
    collect_data_files,
    collect_submodules,
    copy_metadata,
    get_package_paths,
)
from PySide6.QtGui import QImageReader

from canthus_resources import FOLDER

HERE = Path(SPECPATH)
sys.path.insert(0, SPECPATH)
from conflicts import conflicts  # noqa: E402
from notices import write_notices  # noqa: E402
from stand_ins import stand_ins  # noqa: E402

ICON = FOLDER / "icons" / "canthus.svg"
LEFT_OUT = [
    # Training, clusters and tests, should the environment hold them.
    *("torch", "dask", "distributed", "onnx", "hypothesis", "mypy", "pytest"),
    # OpenVINO's converter and its telemetry.
    *("openvino.tools", "openvino.frontend.pytorch", "openvino_telemetry"),
    # Optional imports of the libraries that Canthus uses.
    *("readline", "setuptools", "tkinter", "PySide6.QtNetwork", "pyqtgraph.opengl"),
    # A faster way to download models, which holds over 200 libraries without their notices.
    "hf_xet",
]
# OpenVINO loads its plugins by name, so PyInstaller cannot see them. These run ONNX on a processor.
OPENVINO = re.compile(r"cpu_plugin|onnx_frontend|tbbbind|tbbmalloc(?!_proxy)")


def openvino_plugins():
    libraries = Path(get_package_paths("openvino")[1], "libs").iterdir()
    return [(str(file), "openvino/libs") for file in libraries if OPENVINO.search(file.name)]


def own_modules():
    """The library's calls and the window's workspaces are imported by name, when first used."""
    return [*collect_submodules("canthus"), *collect_submodules("canthus_app")]


def numba_modules():
    """Numba places its cache by the source file. Without one, it compiles anew in each folder."""
    root, package = map(Path, get_package_paths("canthus"))
    files = (file for file in package.rglob("*.py") if b"cache=True" in file.read_bytes())
    return [".".join(file.relative_to(root).with_suffix("").parts) for file in files]


def icon_picture():
    """PyInstaller turns it into the form that Windows or macOS wants."""
    reader, picture = QImageReader(str(ICON)), str(Path(workpath, "canthus.png"))
    reader.setScaledSize(reader.size() * 16)
    if not reader.read().save(picture):
        sys.exit(f"The icon cannot be drawn: {reader.errorString()}")
    return picture


def without_conflicts(binaries, datas):
    """`datas` holds the symbolic links to the libraries."""
    made = stand_ins((Path(source) for _, source, _ in binaries), Path(workpath, "stand-ins"))
    binaries, datas = (
        [entry for entry in entries if made.get(Path(entry[0]).name, True)]
        for entries in (binaries, datas)
    )
    binaries = [(to, str(made.get(Path(to).name, source)), kind) for to, source, kind in binaries]
    if found := "\n".join(conflicts(Path(source) for _, source, _ in binaries)):
        sys.exit(found)
    return binaries, datas


analysis = Analysis(
    [str(HERE / "entry.py")],
    binaries=openvino_plugins(),
    datas=[
        *collect_data_files("canthus_app"),
        *collect_data_files("canthus_resources"),
        *copy_metadata("canthus"),
    ],
    hiddenimports=[*own_modules(), "PySide6.QtSvg", "_pillow_heif"],
    hookspath=[str(HERE / "hooks")],
    hooksconfig={"matplotlib": {"backends": "Agg"}},
    excludes=LEFT_OUT,
    module_collection_mode=dict.fromkeys(numba_modules(), "py"),
)
# Canthus loads none of Qt's translations.
analysis.datas = [entry for entry in analysis.datas if not entry[0].endswith(".qm")]
if sys.platform == "linux":
    analysis.binaries, analysis.datas = without_conflicts(analysis.binaries, analysis.datas)
modules = PYZ(analysis.pure)
icon = None if sys.platform == "linux" else icon_picture()


def program(name, console):
    return EXE(
        modules, analysis.scripts, name=name, console=console, icon=icon, exclude_binaries=True
    )


# Windows and macOS keep programs with a window apart from those for a terminal.
programs = [] if sys.platform == "linux" else [program("canthus-window", console=False)]
programs.append(program("canthus", console=True))
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="canthus")

top = Path(folder.name)
contents = (*analysis.pure, *analysis.scripts, *analysis.binaries, *analysis.datas)
write_notices((source for _, source, _ in contents), top / "licences")
shutil.copy(HERE.parent / "LICENSE", top)
shutil.copytree(HERE.parent / "docs", top / "docs")
if sys.platform == "linux":
    for file in (ICON, HERE / "canthus.desktop", HERE / "add-to-menu.sh"):
        shutil.copy(file, top)
if sys.platform == "darwin":
    BUNDLE(
        *programs,
        analysis.binaries,
        analysis.datas,
        Tree(str(top / "licences"), prefix="licences"),
        name="Canthus.app",
        icon=icon,
        version=version("canthus"),
        info_plist={"CFBundleExecutable": "canthus-window", "LSBackgroundOnly": False},
    )
