import gc
import json
import os
import shutil

import pytest
from hypothesis import settings
from PIL import Image

from canthus.gallery.gallery import Gallery
from canthus.progress import finish
from canthus.workflows.demo import SECOND, Demo, demo_path, demo_probes, enrol_people
from canthus_app.cli.main import main

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if "WINDIR" in os.environ:  # where Qt finds no fonts by itself when it is off screen
    os.environ.setdefault("QT_QPA_FONTDIR", f"{os.environ['WINDIR']}/Fonts")
settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_runtest_setup():
    """As in the application, cycles are collected on this thread only: Qt objects must die here."""
    gc.disable()
    gc.collect(1)


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    """No test reads or writes the user's own models, settings, caches or log."""
    home = tmp_path_factory.mktemp("home")
    (home / "models").mkdir()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CANTHUS_MODELS", str(home / "models"))
        for name in ("CONFIG", "CACHE", "DATA", "STATE"):
            patch.setenv(f"XDG_{name}_HOME", str(home / name.lower()))
        patch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(home))
        yield home


@pytest.fixture(scope="session")
def engine(private_home):
    from canthus.engine import Engine

    return Engine()


@pytest.fixture(scope="session")
def demo(engine, private_home):
    """The demo's people, without its unsolved face. A window's own demo starts from a copy."""
    with Gallery.create(private_home / "demo.h5") as gallery:
        finish(enrol_people(engine, gallery))
    shutil.copy(gallery.path, demo_path())
    return Demo(gallery.path, demo_probes())


@pytest.fixture
def gallery(demo, tmp_path):
    with Gallery.open(shutil.copy(demo.gallery, tmp_path / "copy.h5")) as copy:
        yield copy


@pytest.fixture
def tiny(tmp_path):
    """A photo whose face is found, but is too small to compare."""
    Image.open(SECOND / "Demo Alder" / "smiling.jpg").reduce(12).save(tmp_path / "tiny.png")
    return tmp_path / "tiny.png"


@pytest.fixture
def canthus(capsys):
    """Runs a command, and returns its exit status and its rows."""

    def run(*words):
        status = main([*map(str, words), "--json"])
        return status, [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return run
