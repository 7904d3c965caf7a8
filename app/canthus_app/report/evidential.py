"""The evidential report: the order of its parts, and its list of contents."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from canthus.casework.case import Case
from canthus.casework.disclosure import LEAD_ONLY, ReportOptions
from canthus.casework.reporting import reporting
from canthus.progress import Progress, Workflow
from canthus_app.report import closing, flow, method, wording
from canthus_app.report import typesetting as t
from canthus_app.report.annex_measurements import measurements
from canthus_app.report.annex_record import record
from canthus_app.report.annex_searches import search_details
from canthus_app.report.examination import examination_section
from canthus_app.report.exhibits import exhibits
from canthus_app.report.flow import Strip, Strips
from canthus_app.report.pdf import case_document, write_pdf
from canthus_app.report.preparation import preparation
from canthus_app.report.searches import searches
from canthus_app.report.source import ReportSource
from canthus_app.report.summary import summary, title_of

Part = tuple[str, Strips, float]  # its title, its text, and the share of a page that it needs


def write_report(case: Case, path: Path, options: ReportOptions) -> Workflow[None]:
    yield Progress("Laying out the report")
    with reporting(case, path, "pdf", options) as disclosure:
        source = ReportSource(case, disclosure)
        caution = LEAD_ONLY if source.searched else wording.OPINION_ONLY
        strips = _strips(source)
        yield from write_pdf(
            case_document(source.contents, title_of(source), strips, caution), path
        )


def _strips(source: ReportSource) -> list[Strip]:
    body, annexes = enumerate(_body(source), 1), zip("ABC", _annexes(source))
    titled = [(f"{n}. {title}", text, room) for n, (title, text, room) in body]
    titled += [(f"Annex {n}. {title}", text, room) for n, (title, text, room) in annexes]
    front = list(summary(source))
    rest = [s for title, text, room in titled for s in (*flow.section(title, room), *text)]
    titles = [title for title, _, _ in titled]
    # The list is as tall whatever its page numbers are, so one trial layout gives them.
    trial = flow.paginate([*front, *_contents(dict.fromkeys(titles, 0)), *rest], flow.HEIGHT)
    starts = {s.section: number for number, page in enumerate(trial, 1) for s in page if s.section}
    return [*front, *_contents({title: starts[title] for title in titles}), *rest]


def _body(source: ReportSource) -> Iterator[Part]:
    disclosure = source.disclosure
    yield "Request and propositions", method.request(source), 0.5
    yield "Exhibits and their continuity", exhibits(source), 0.25
    yield "Method", method.method(source), 0.2
    yield "Preparation of the images", preparation(source), 0.1
    if source.searched:
        yield "Searches", searches(source), 0.25
    for each in disclosure.examinations:
        yield f"Examination {each.number}", examination_section(source, each), 0.45
    yield "People and their qualifications", closing.people(source), 0.15
    yield "Limits and signatures", closing.limits(source), 0


def _annexes(source: ReportSource) -> Iterator[Part]:
    disclosure, room = source.disclosure, 1.0  # the first starts a page, so it can be detached
    if disclosure.detailed:
        yield "The searches in detail", search_details(source), room
        room = 0.35
    if any(source.contents.comparison_of(each.number) for each in disclosure.examinations):
        yield "The software's measurements", measurements(source), room
        room = 0.35
    yield "The record and how to check it", record(source), room


def _contents(pages: Mapping[str, int]) -> Strips:
    entries = [[(title, t.SMALL), (str(page), t.SMALL_FIGURE)] for title, page in pages.items()]
    half = (len(entries) + 1) // 2
    strips = list(flow.heading("Contents"))
    for left, right in zip(entries[:half], [*entries[half:], []]):
        strips += flow.row([*left, "", *right], [370, 64, 24, 458, 64], pad=1)
    return flow.together(strips)
