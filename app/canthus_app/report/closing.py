"""The end of the report proper: who did the work, its limits, and room to sign."""

from canthus.casework.claims import opinions_given
from canthus.casework.records import ROLES, same_name
from canthus_app.report import flow, wording
from canthus_app.report import typesetting as t
from canthus_app.report.flow import Cell, Strips
from canthus_app.report.source import ReportSource

_OF_SEARCHES = (
    "A search finds only people who are in the gallery, and can miss them. It cannot tell close"
    " relatives or look-alikes apart with confidence.",
    "The software's error rates hold for photos like those that they were measured on. They can be"
    " worse for other cameras, for poor images, over a gap of years, for children, and for some"
    " groups by age, sex or origin. Each further search is another chance of a false candidate.",
    "The false-alarm rate is not the chance that a given candidate is the wrong person. That also"
    " depends on how likely the person sought was to be in the gallery at all.",
)
_OF_EXAMINATIONS = (
    "An opinion is its examiner's own, and the software neither suggests nor checks it. It concerns"
    " the images, and is not the chance that either proposition is true. This report gives no error"
    " rate for the scale or for the examiners.",
    "Pose, light, expression, the lens, compression and the passing of time can make one face look"
    " different, and two faces look alike. The software has no counts of how common a feature is.",
)
_OF_ALL = (
    "Names, dates and qualifications are as the gallery, the files or the laboratory gave them."
    " Nothing here shows whether an image is authentic.",
    "No synthesized view appears in this report. Printing changes an image, so examine the"
    " originals. The last annex says how to obtain them.",
    "Neither this report nor the software claims conformance to any standard.",
)


def people(source: ReportSource) -> Strips:
    rows: list[list[Cell]] = []
    for name, parts in _people(source).items():
        kept = source.contents.examiner(name)
        stated = (kept and kept.qualifications) or wording.NOT_RECORDED
        rows.append([(name, t.STRONG), "\n".join(parts), stated])
    if not rows:
        return flow.paragraph("The case names no analyst and no examiner.")
    return flow.table({"Name": 190, "Part taken": 320, "Qualifications": 0}, rows)


def limits(source: ReportSource) -> Strips:
    searched, examined = source.searched, bool(source.disclosure.examinations)
    texts = _OF_SEARCHES * searched + _OF_EXAMINATIONS * examined + _OF_ALL
    yield from flow.kept(flow.numbered(texts))  # on the page that is signed
    yield from flow.signatures(["Reported by (name)", "Checked by (name)"])


def _people(source: ReportSource) -> dict[str, list[str]]:
    contents, found = source.contents, dict[str, list[str]]()

    def add(name: str, part: str) -> None:
        parts = found.setdefault(next((n for n in found if same_name(n, name)), name), [])
        parts += [part] * (part not in parts)

    if contents.details.analyst.strip():
        add(contents.details.analyst, "Analyst of the case")
    for each in source.disclosure.examinations:
        names = [(given.role, given.opinion.examiner) for given in opinions_given(contents, each)]
        names += [(role, a.examiner) for role in ROLES if (a := contents.analysis_of(each, role))]
        for role, name in names:
            add(name, f"{'First' if role == 1 else 'Second'} examiner, examination {each.number}")
        for state in contents.versions(each):
            if state.resolution:
                add(state.resolution.by, f"Resolution, examination {each.number}")
    return found
