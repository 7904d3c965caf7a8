"""The evidential report: the order of its parts."""

from pathlib import Path

from canthus.casework.case import Case
from canthus.casework.disclosure import LEAD_ONLY, Disclosure, ReportOptions
from canthus.casework.reporting import reporting
from canthus.progress import Progress, Workflow
from canthus_app.report.closing import closing
from canthus_app.report.examination import examination_section
from canthus_app.report.flow import Strip, Strips
from canthus_app.report.opening import opening, title_of
from canthus_app.report.pdf import Document, write_pdf
from canthus_app.report.probe import probe_section

OPINION_ONLY = "This reports opinions and measurements. The software identifies no one."


def write_report(case: Case, path: Path, options: ReportOptions) -> Workflow[None]:
    yield Progress("Laying out the report")
    with reporting(case, path, "pdf", options) as disclosure:
        contents = disclosure.contents
        document = Document(
            title_of(disclosure),
            _strips(case, disclosure),
            contents.details.reference and f"Case {contents.details.reference}",
            LEAD_ONLY if disclosure.searches else OPINION_ONLY,
            ("Last hash of the case's log", contents.log_hash),
            contents.details.laboratory,
        )
        yield from write_pdf(document, path)


def _strips(case: Case, disclosure: Disclosure) -> Strips:
    yield from opening(case, disclosure)
    yield Strip(0, room=1)
    for probe in disclosure.probes:
        yield from probe_section(case, disclosure, probe)
    for examination in disclosure.examinations:
        yield from examination_section(case, disclosure, examination)
    yield from closing(disclosure)
