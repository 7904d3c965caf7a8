import os
import shutil
import subprocess
import sys

import pytest

from canthus_resources import FOLDER

COMMAND = "import sys; from canthus_app.cli.main import main; sys.exit(main())"


@pytest.mark.parametrize("name", ["detector.onnx", "descriptor.onnx", "generic_depth.npz"])
def test_a_damaged_model_stops_the_job_and_no_photo_is_blamed(name, demo, tmp_path):
    copy = shutil.copytree(FOLDER, tmp_path / FOLDER.name, ignore=shutil.ignore_patterns("demo"))
    (copy / name).write_bytes((FOLDER / name).read_bytes()[:100])
    words = "enroll", tmp_path / "g.h5", demo.probes["masked"].path
    done = subprocess.run(
        [sys.executable, "-c", COMMAND, *words],
        env=os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stdout) == (2, "")
    assert f"{name} cannot be loaded (" in done.stderr
