"""Timing work, and the rows of the speed benchmarks' Markdown table."""

import statistics
import time

HEAD = "| Work | Canthus | Beside | Target |\n|---|---|---|---|"


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def typical(work, inputs):
    """The median time over the inputs, after a first call that warms up."""
    work(inputs[0])
    return statistics.median(seconds(work, each) for each in inputs)


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def verdict(target, met):
    return f"{target}: {'met' if met else 'missed'}"


def row(work, ours, beside="", target=""):
    print(f"| {work} | {ours} | {beside} | {target} |", flush=True)


def timed_row(work, ours, most=None):
    row(work, duration(ours), target=verdict(duration(most), ours <= most) if most else "")


def race_row(work, ours, peer, theirs, wanted=None):
    """`wanted` is how many times the peer's speed is aimed at."""
    ratio = f"{theirs / ours:.2f}×"
    target = verdict(f"{wanted}×", theirs / ours >= wanted) if wanted else ""
    row(work, f"{duration(ours)}, {ratio} the peer's speed", f"{peer}: {duration(theirs)}", target)


def stall_row(work, ours, stall):
    met = verdict("stall of 50 ms", stall <= 0.05)
    row(work, f"{duration(ours)}, longest stall {1000 * stall:.0f} ms", target=met)
