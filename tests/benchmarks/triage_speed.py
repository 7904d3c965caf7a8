"""The time and the memory of `canthus triage`, start-up and workers included.

python triage_speed.py [--peer FOOTAGE.py] [--runs N] [--case] PATH...

Each path is a job of its own. With --peer, that tool's OpenCV pipeline runs in turn on each clip.
Memory is the peak of the proportional set sizes' sum over all of the job's processes.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

CANTHUS = "import sys; from canthus_app.cli.main import main; sys.exit(main())"


def memory_of(process):
    total = 0
    with suppress(psutil.Error):
        for each in (process, *process.children(recursive=True)):
            total += each.memory_full_info().pss
    return total


def measured(command):
    def spent():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    began, before, peak = time.perf_counter(), spent(), 0
    with tempfile.TemporaryFile() as output:
        process = psutil.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.TimeoutExpired):
                process.wait(1)
            peak = max(peak, memory_of(process))
        seconds = time.perf_counter() - began
        output.seek(0)
        rows = list(map(json.loads, output))
    return rows, {"seconds": seconds, "CPU seconds": spent() - before, "MB": peak / 1e6}


def ours(path, with_case):
    with tempfile.TemporaryDirectory() as folder:
        case = Path(folder, "a.case")
        command = [sys.executable, "-c", CANTHUS, "triage", path, "--json"]
        rows, figures = measured(command + ["--case", case] * with_case)
        figures["people"] = sum(bool(row["person"]) for row in rows)
        return figures | ({"case MB": case.stat().st_size / 1e6} if with_case else {})


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--peer")
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--case", action="store_true")
    parser.add_argument("paths", nargs="+")
    given = parser.parse_args()
    for path in given.paths * given.runs:
        figures = ours(path, given.case)
        if given.peer:
            (row,), peer = measured([sys.executable, given.peer, "peer", path])
            figures["peer's seconds"] = row["seconds"]  # without its start-up
            figures["peer's CPU seconds"] = peer["CPU seconds"]
            figures["times as fast"] = row["seconds"] / figures["seconds"]
        print(path, {name: round(value, 2) for name, value in figures.items()}, flush=True)
