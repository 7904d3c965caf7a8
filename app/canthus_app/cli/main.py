"""Reads the command line and runs one command, or opens the window."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from canthus.errors import CanthusError, InputError
from canthus.runtime.collector import spare_start_and_exit
from canthus.storage.passphrases import asking
from canthus_app.cli import (
    calibrations,
    case,
    compare,
    enroll,
    evaluate,
    fit,
    gallery,
    inspect,
    laboratory,
    matchers,
    models,
    search,
    self_test,
    triage,
    unsolved,
)
from canthus_app.cli.output import cell
from canthus_app.cli.passphrase import TerminalPrompt

# Each module has `add_parser(commands)`, which sets `run(arguments) -> exit status` as a default.
COMMANDS = (
    enroll,
    search,
    triage,
    compare,
    inspect,
    gallery,
    unsolved,
    case,
    evaluate,
    fit,
    matchers,
    calibrations,
    laboratory,
    models,
    self_test,
)


def main(argv: Sequence[str] | None = None) -> int:
    # A face's matrices are small, and threads that spin for each other make a busy computer crawl.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = argparse.ArgumentParser(
        prog="canthus",
        usage="canthus [GALLERY.h5 | FILE.case | COMMAND ...]",
        description="Forensic face comparison. With no command, it opens the window.",
        epilog="A search gives a lead, never an identification.",
    )
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", prog="canthus")
    commands.add_parser("demo", help="open the window on a gallery of people who do not exist")
    for module in COMMANDS:
        module.add_parser(commands)
    try:
        if not words or words == ["demo"] or _names_gallery(words, list(commands.choices)):
            return _open_window(words[0] if words else None)
        arguments = parser.parse_args(words)
        if arguments.version:
            print(self_test.release())
            return 0
        if argv is None:  # no other program has called this
            spare_start_and_exit()
        with asking(TerminalPrompt()):
            status: int = arguments.run(arguments)
        return status
    except CanthusError as error:
        print(f"canthus: {cell(error)}", file=sys.stderr)
        return 1 if isinstance(error, InputError) else 2
    except KeyboardInterrupt:
        print("canthus: stopped.", file=sys.stderr)
        return 130
    except BrokenPipeError:
        # The reader has gone, as after `| head`. Python would complain again when it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Exception as error:
        from canthus_app.log import explain

        print(f"canthus: {cell(explain(error))}", file=sys.stderr)
        return 2


def _names_gallery(words: list[str], commands: list[str]) -> bool:
    if len(words) > 1 or words[0] in commands:
        return False
    return Path(words[0]).suffix.lower() in (".h5", ".hdf5") or Path(words[0]).is_file()


def _open_window(word: str | None) -> int:
    from canthus_app.application import run

    demo = word == "demo"
    return run(gallery=Path(word) if word and not demo else None, demo=demo)
