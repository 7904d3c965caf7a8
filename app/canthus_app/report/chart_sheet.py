"""One examiner's chart as a document of its own."""

from pathlib import Path

from canthus.casework.amendments import ORDINALS
from canthus.casework.case import Case
from canthus.casework.disclosure import Disclosure, ReportOptions
from canthus.casework.records import Examination, Picture, Role, moment, now
from canthus.casework.reporting import require_free
from canthus.progress import Workflow
from canthus_app.report import charts, flow
from canthus_app.report import typesetting as t
from canthus_app.report.flow import Strips
from canthus_app.report.pdf import case_document, write_pdf
from canthus_app.report.source import ReportSource

_CAUTION = "This chart illustrates an examiner's observations. It is not an identification."


class ChartSource(ReportSource):
    def label(self, picture: Picture) -> str:
        """The start of its hash, since a name or a report's label could end a blind examination."""
        return picture.sha256[:12]


def write_chart(case: Case, examination: Examination, role: Role, path: Path) -> Workflow[None]:
    """It names no one, and has nothing of the other examiner's. The caller logs the export."""
    require_free(path)
    source = ChartSource(case, Disclosure(case.contents, ReportOptions()))
    strips = _strips(source, examination, role)
    yield from write_pdf(case_document(source.contents, "Comparison chart", strips, _CAUTION), path)


def _strips(source: ChartSource, examination: Examination, role: Role) -> Strips:
    markers = examination.findings(role).markers
    yield from flow.paragraph("Comparison chart", t.TITLE)
    whose = f"{examination.number or 'Not begun'}, as the {ORDINALS[role]} examiner marked it"
    yield from flow.facts([("Examination", whose), ("Chart made", moment(now()))])
    if markers:
        yield from charts.chart(source, examination, role)
    else:
        yield from charts.pair_of(source, examination.exhibits)
    yield from flow.heading("SHA-256 and preparation of each image")
    for side in (0, 1):
        marks = (each.mark(side) for each in markers)
        marked = {examination.exhibits[side].picture.sha256, *(m.photo for m in marks if m)}
        for picture in (each.picture for each in source.contents.photos_of(examination, side)):
            if picture.sha256 in marked:
                digest = ("Known" if side else "Questioned"), (picture.sha256, t.HASH)
                yield from flow.facts([digest, ("", "\n".join(picture.preparation.steps()))])
