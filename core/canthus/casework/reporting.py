"""Putting a report or a list on the disk, and in the log."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from canthus.casework.case import Case
from canthus.casework.disclosure import Disclosure, ReportOptions
from canthus.casework.records import Report, ReportForm, Role
from canthus.errors import InputError
from canthus.storage.damage import failing_to
from canthus.storage.header import FileHeader


@contextmanager
def reporting(
    case: Case, path: Path, form: ReportForm, options: ReportOptions
) -> Iterator[Disclosure]:
    """What to write to `path`, whose making is logged if the block succeeds and only then.

    The hash that it prints covers that entry, so other changes to the case wait for the block.
    """
    require_free(path)
    with _removed_unless_logged() as written, disclosing(case, form, options) as disclosure:
        yield disclosure
        written.append(path)


@contextmanager
def charting(case: Case, examination: int, role: Role, path: Path) -> Iterator[None]:
    """Logs one examiner's chart if the block succeeds. It names no one, so no list is revealed."""
    if not case.path:
        raise InputError("Save the case first: a chart is noted in its log.")
    shown = [examination] if role == 1 else []
    with _removed_unless_logged() as written, case.exporting(Report("chart", False), (), shown):
        yield
        written.append(path)


@contextmanager
def disclosing(case: Case, form: ReportForm, options: ReportOptions) -> Iterator[Disclosure]:
    """Every list and examination that an export covers counts as seen once it is made."""
    with case.changing():
        disclosure = Disclosure.of(case, options)
        searches = [each.number for each in disclosure.searches]
        examinations = [each.number for each in disclosure.examinations if form != "csv"]
        with case.exporting(Report(form, options.name_others), searches, examinations) as contents:
            yield Disclosure(contents, options)


def require_free(path: Path) -> None:
    with failing_to("write", path):
        if not path.parent.is_dir():
            raise InputError(f"Could not write {path}: its folder does not exist.")
        if path.exists():
            with path.open("rb", buffering=0) as file:
                if FileHeader.read(file).title.startswith(b"Canthus "):
                    raise InputError(f"{path} is a case or a gallery. Choose another name.")


@contextmanager
def _removed_unless_logged() -> Iterator[list[Path]]:
    """A file that is added to the list is removed if the block then fails, as in logging it."""
    written: list[Path] = []
    try:
        yield written
    except BaseException:
        for path in written:
            path.unlink(missing_ok=True)
        raise
