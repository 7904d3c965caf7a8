"""What a case logs when a triage's table or contact sheet is written."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from canthus.casework.case import Case
from canthus.casework.contents import Contents
from canthus.casework.records import Report
from canthus.casework.reporting import require_free
from canthus.triaging.browsing import Order
from canthus.triaging.people import Triage
from canthus.triaging.table import write_table


@contextmanager
def exporting(
    triage: Triage, path: Path, form: Literal["contact sheet", "triage table"], case: Case | None
) -> Iterator[Contents | None]:
    """The block writes `path`, and gets a saved case's contents with this export in its log.

    Both exports name the candidates, so no later review of the faces in those files is blind.
    """
    require_free(path)
    if case and case.path:
        with case.exporting(Report(form, False), files=triage.lead_files) as contents:
            yield contents
    else:
        if case:
            case.show_triage(triage.lead_files)
        yield None


def export_table(triage: Triage, path: Path, order: Order, case: Case | None) -> None:
    with exporting(triage, path, "triage table", case):
        write_table(triage, path, order)
