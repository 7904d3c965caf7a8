"""What a short job imports, and that its quick start and exit lose nothing."""

import json
import subprocess
import sys

import pytest

# Each takes from 10 ms to half a second, and a still photo needs none of them.
UNNEEDED = {
    *("PySide6", "av", "huggingface_hub", "joblib", "matplotlib", "openpyxl", "psutil"),
    *("numba", "scipy", "sklearn", "canthus.casework.case", "canthus.gallery.scan_loop"),
    *("canthus.workflows.enrol", "canthus.workflows.triage"),
}
FOR_GALLERIES = {"cryptography", "h5py", "portalocker"}
COMMAND = "from canthus_app.cli.main import main; assert main() == 0"
LIBRARY = "import canthus; getattr(canthus, sys.argv[1])(*sys.argv[2:])"


def python(script, *words):
    done = subprocess.run([sys.executable, "-c", script, *words], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()[-1]


@pytest.mark.parametrize("way", [COMMAND, LIBRARY], ids=["command", "library"])
@pytest.mark.parametrize(("job", "needed"), [("search", FOR_GALLERIES), ("compare", set())])
def test_a_small_job_imports_only_the_heavy_modules_that_it_needs(demo, gallery, way, job, needed):
    first = gallery.path if job == "search" else demo.probes["stranger"].path
    script = f"import json, sys; {way}; print(json.dumps(list(sys.modules)))"
    imported = json.loads(python(script, job, first, demo.probes["masked"].path))
    assert (UNNEEDED | FOR_GALLERIES).intersection(imported) == needed


SPARING = """
import atexit, gc, threading, time
from canthus.runtime import collector

def work():
    threading.main_thread().join()
    while not gc.isenabled():
        time.sleep(0.01)
    print("thread", end=" ")

atexit.register(print, "handler", end="")
collector.PAUSE = 0.01
collector.spare_start_and_exit()
threading.Thread(target=work).start()
"""


def test_collecting_resumes_and_the_exit_waits_for_threads_handlers_and_output():
    assert python(SPARING) == "thread handler"
