"""Times every feature through the commands, the library and the window, beside its peer.

    python tests/benchmarks/speed.py PEOPLE FOLDER [--parts PART ...] [--people N] [--sizes N ...]

PEOPLE has a folder of photos for each person, as LFW has. FOLDER keeps the synthetic galleries of
gallery_scale.py. It needs the optional models and the `benchmark` extra, and prints Markdown.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

from speed_inputs import Inputs
from speed_table import HEAD

# Each part runs in a new process, which imports only its own module.
PARTS = {
    "enrol": ("speed_commands", lambda part, inputs: part.enrolment(inputs)),
    "probe": ("speed_library", lambda part, inputs: part.probes(inputs)),
    "steps": ("speed_library", lambda part, inputs: part.steps(inputs)),
    "scan": ("speed_library", lambda part, inputs: part.scan(inputs)),
    "pls": ("pls_speed", lambda part, _: part.measure()),
    "commands": ("speed_commands", lambda part, inputs: part.commands(inputs)),
    "window": ("window_speed", lambda part, inputs: part.measure(inputs)),
    "laboratory": ("laboratory_window", lambda part, inputs: part.measure(inputs)),
    "browse": ("gallery_window", lambda part, inputs: part.measure(inputs.largest)),
    "scale": ("gallery_scale", lambda part, inputs: part.measure(inputs.kept, inputs.sizes)),
    "enrol-all": ("speed_commands", lambda part, inputs: part.enrolment_of_all(inputs)),
}
HOBBLING = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "OMP_NUM_THREADS")


def environment(scratch):
    """Threads and kernels are as the commands have them. The user's settings are left alone."""
    from canthus.models.catalogue import models_folder

    kept = {name: value for name, value in os.environ.items() if name not in HOBBLING}
    if sys.platform == "linux" and not (kept.get("DISPLAY") or kept.get("WAYLAND_DISPLAY")):
        kept["QT_QPA_PLATFORM"] = "offscreen"
    kept["OPENBLAS_NUM_THREADS"] = "1"
    return kept | {"XDG_CONFIG_HOME": scratch, "CANTHUS_MODELS": str(models_folder())}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, metavar="PEOPLE")
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS)[:-1])
    parser.add_argument("--people", type=int, help="use only so many; default: all")
    parser.add_argument("--sizes", type=int, nargs="+", default=[10, 10_000, 100_000, 1_000_000])
    parser.add_argument("--here", nargs=2, help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.here:
        (module, run), scratch = PARTS[given.here[0]], Path(given.here[1])
        inputs = Inputs(given.photos, given.people, given.folder, given.sizes, scratch)
        return run(import_module(module), inputs)
    given.folder.mkdir(parents=True, exist_ok=True)
    print(HEAD, flush=True)
    with tempfile.TemporaryDirectory(dir=given.folder.resolve()) as scratch:
        again, settings = [sys.executable, *sys.argv, "--here"], environment(scratch)
        failed = [
            part
            for part in given.parts
            if subprocess.run([*again, part, scratch], env=settings).returncode
        ]
    sys.exit(f"These parts failed: {', '.join(failed)}." if failed else 0)


if __name__ == "__main__":
    main()
