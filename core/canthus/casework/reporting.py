"""Putting a report or a list on the disk, and in the log."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from canthus.casework.case import Case
from canthus.casework.disclosure import Disclosure, ReportOptions
from canthus.casework.records import Report
from canthus.errors import InputError
from canthus.storage.damage import failing_to
from canthus.storage.header import FileHeader


@contextmanager
def reporting(
    case: Case, path: Path, form: Literal["pdf", "csv"], options: ReportOptions
) -> Iterator[Disclosure]:
    """What to write to `path`, whose making is logged if the block succeeds and only then.

    The hash that it prints covers that entry, so other changes to the case wait for the block.
    """
    case.refresh()
    disclosure = Disclosure.of(case, options)
    _require_free(path)
    if case.read_only:
        yield disclosure
        return
    written = False
    try:
        with case.adding("report", Report(form, options.name_others)) as contents:
            yield Disclosure(contents, options)
            written = True
    except BaseException:
        if written:  # it gives a hash that the log will never have
            path.unlink(missing_ok=True)
        raise


def _require_free(path: Path) -> None:
    with failing_to("write", path):
        if not path.parent.is_dir():
            raise InputError(f"Could not write {path}: its folder does not exist.")
        if path.exists():
            with path.open("rb", buffering=0) as file:
                if FileHeader.read(file).title.startswith(b"Canthus "):
                    raise InputError(f"{path} is a case or a gallery. Choose another name.")
