"""Putting a report or a list on the disk, and in the log."""

from pathlib import Path
from typing import Literal

from canthus.casework.case import Case
from canthus.casework.disclosure import Disclosure, ReportOptions
from canthus.casework.records import Report
from canthus.errors import InputError
from canthus.storage.damage import failing_to
from canthus.storage.header import Header


def begin_report(
    case: Case, path: Path, form: Literal["pdf", "csv"], options: ReportOptions
) -> Disclosure:
    """It is logged first, so that the hash that it prints covers its own making."""
    Disclosure.of(case, options)
    with failing_to("write", path):
        if not path.parent.is_dir():
            raise InputError(f"Could not write {path}: its folder does not exist.")
        if path.exists():
            with path.open("rb", buffering=0) as file:
                if Header.read(file).title.startswith(b"Canthus "):
                    raise InputError(f"{path} is a case or a gallery. Choose another name.")
    if not case.read_only:
        case.add("report", Report(form, options.name_others))
    return Disclosure.of(case, options)
