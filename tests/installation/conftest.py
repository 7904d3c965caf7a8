import os
import subprocess
import sys

import pytest

HOME_VARIABLES = "HOME", "USERPROFILE", "WIN_PD_OVERRIDE_LOCAL_APPDATA"


@pytest.fixture
def home(tmp_path):
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


@pytest.fixture
def python(home, tmp_path):
    """Runs Python in a process of its own, as a user with an empty home folder."""

    def python(*words, **variables):
        # Telemetry clients keep quiet where CI is set, which would hide them.
        kept = {k: v for k, v in os.environ.items() if not k.startswith("XDG_") and k != "CI"}
        environment = kept | dict.fromkeys(HOME_VARIABLES, str(home)) | variables
        command = [sys.executable, *words]
        return subprocess.run(
            command, env=environment, cwd=tmp_path, capture_output=True, text=True
        )

    return python
