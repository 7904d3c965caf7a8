import json
import shutil

import pytest

from canthus.gallery.gallery import Gallery
from canthus.progress import finish
from canthus.workflows.demo import open_demo
from canthus_app.cli.main import main


@pytest.fixture(scope="session")
def demo(engine):
    return finish(open_demo(engine))


@pytest.fixture
def gallery(demo, tmp_path):
    with Gallery.open(shutil.copy(demo.gallery, tmp_path / "copy.h5")) as copy:
        yield copy


@pytest.fixture
def canthus(capsys):
    """Runs a command, and returns its exit status and its rows."""

    def run(*words):
        status = main([*map(str, words), "--json"])
        return status, [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return run
