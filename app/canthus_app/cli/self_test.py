"""`canthus self-test` and `canthus --version`: what a laboratory checks an installation with."""

import argparse
import os
import sys
from pathlib import Path

from canthus.progress import finish
from canthus_app.cli.options import Commands, add_command
from canthus_app.cli.output import ProgressLines, RowPrinter


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "self-test", "check this installation against known answers")
    parser.set_defaults(run=run)


def release() -> str:
    from importlib.metadata import version

    return f"Canthus {version('canthus')}"


def run(arguments: argparse.Namespace) -> int:
    import platform
    from tempfile import TemporaryDirectory

    from canthus.runtime.network_cache import without_cache

    # With no caches, the compilers are tested too, and nothing is left behind.
    with TemporaryDirectory(prefix="canthus-") as folder, without_cache():
        os.environ["NUMBA_CACHE_DIR"] = folder
        from canthus.engine import Engine
        from canthus.workflows.self_test import self_test

        checks = finish(self_test(Engine(), Path(folder)), ProgressLines())
    table = RowPrinter(arguments.json, check=25, ok=3, difference=10, tolerance=9, message=0)
    for check in checks:
        figures = {"difference": check.difference, "tolerance": check.tolerance}
        table.print({"check": check.name, "ok": check.ok, **figures, "message": check.message})
    failed = sum(not check.ok for check in checks)
    verdict = f"FAILED {failed} of {len(checks)}" if failed else f"passed all {len(checks)}"
    print(
        f"{release()} {verdict} checks, on {platform.platform()}"
        f" with Python {platform.python_version()}.",
        file=sys.stderr if arguments.json else sys.stdout,
    )
    return int(failed > 0)
