import ast
import os
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path
from shutil import copy

import pytest

from canthus_app.cli.main import main

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def test_the_version_is_the_projects(capsys):
    assert main(["--version"]) == 0
    assert capsys.readouterr().out == f"Canthus {PROJECT['version']}\n"


def test_the_models_versions_are_those_that_a_gallery_records(canthus, engine):
    status, rows = canthus("models", "versions")
    assert status == 0
    assert {row["version"] for row in rows} >= {PROJECT["version"], *engine.kinds}


def imports(folder):
    for file in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module


def package(requirement):
    return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")


def test_the_requirements_are_exactly_what_the_source_imports():
    names = {name.partition(".")[0] for folder in ("app", "core") for name in imports(folder)}
    foreign = {name for name in names - sys.stdlib_module_names if not name.startswith("canthus")}
    only_on_windows = "ntsecuritycon", "pywintypes", "win32api", "win32file", "win32security"
    providers = {**packages_distributions(), **{name: ["pywin32"] for name in only_on_windows}}
    required = (*PROJECT["dependencies"], *PROJECT["optional-dependencies"]["cluster"])
    assert {package(providers[name][0]) for name in foreign} == set(map(package, required))


@pytest.mark.skipif(sys.platform != "linux", reason="desktop entries are for Linux")
def test_the_menu_entry_quotes_the_bundles_folder(tmp_path):
    bundle = tmp_path / 'my "100%" $tools'
    bundle.mkdir()
    for name in ("add-to-menu.sh", "canthus.desktop"):
        copy(ROOT / "packaging" / name, bundle)
    copy(ROOT / "resources/canthus_resources/icons/canthus.svg", bundle)
    environment = os.environ | {"XDG_DATA_HOME": str(tmp_path)}
    subprocess.run(["sh", bundle / "add-to-menu.sh"], env=environment, check=True)
    entry = (tmp_path / "applications/canthus.desktop").read_text().splitlines()
    assert [line for line in entry if line.startswith("Exec=")] == [
        rf'Exec="{tmp_path}/my \\"100%%\\" \\$tools/canthus" %f'
    ]
    assert (tmp_path / "icons/hicolor/scalable/apps/canthus.svg").exists()
