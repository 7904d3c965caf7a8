"""An examination: each examiner's analysis, chart and findings, and then the opinions."""

from collections.abc import Iterator

from canthus.casework.amendments import ORDINALS, disagreements
from canthus.casework.checklist import checklist
from canthus.casework.claims import analysis_claim
from canthus.casework.records import ROLES, Examination, Observation, Role, moment
from canthus_app.report import charts, flow, opinions, wording
from canthus_app.report import typesetting as t
from canthus_app.report.flow import Cell, Strips
from canthus_app.report.source import ReportSource


def examination_section(source: ReportSource, examination: Examination) -> Strips:
    roles = _roles(examination)
    yield from flow.facts(_origin(source, examination))
    yield from flow.heading("Analysis of the questioned image")
    yield from opinions.side_by_side({role: _analysis(source, examination, role) for role in roles})
    yield from flow.heading("The two faces, unmarked")
    yield from charts.pair_of(source, examination.exhibits)
    for role in roles:
        if examination.findings(role).markers:
            yield from flow.heading(f"The {ORDINALS[role]} examiner's chart")
            yield from charts.chart(source, examination, role)
    yield from _findings(examination, roles)
    yield from opinions.opinions(source, examination)


def _roles(examination: Examination) -> list[Role]:
    second = examination.second_opinion or examination.findings(2)
    return list(ROLES) if second else [1]


def _origin(source: ReportSource, examination: Examination) -> Iterator[tuple[str, Cell]]:
    yield "Compares", source.pair(examination)
    chosen = "The analyst chose both images."
    if examination.search:
        search = source.contents.searches[examination.search]
        listed = next(each for each in search.candidates if each.rank == examination.rank)
        chosen = (
            f"From search {search.number}: {wording.standing(search, listed)}. A search picks out"
            " people who look like the questioned face, so some resemblance is to be expected."
        )
    yield "Chosen how", chosen
    dates = (
        f"{source.label(e.picture)}: {wording.photo_date(e.picture)}" for e in examination.exhibits
    )
    yield "Photo dates", "; ".join(dates)
    further = (e for side in (0, 1) for e in source.contents.photos_of(examination, side)[1:])
    yield "Also at hand", wording.listed(source.label(each.picture) for each in further)
    yield "Begun", moment(examination.time)


def _analysis(source: ReportSource, examination: Examination, role: Role) -> dict[str, Cell]:
    order = str(analysis_claim(source.contents, examination, role))
    if not (analysis := source.contents.analysis_of(examination, role)):
        return {"Order": order}
    names = checklist(analysis.checklist).names
    return {
        "Examiner": analysis.examiner,
        "Recorded": moment(analysis.time),
        "Suitability": (analysis.suitability.capitalize(), t.STRONG),
        "Visible": "; ".join(names[key] for key in analysis.visible) or "Nothing",
        "Notes": analysis.notes,
        "Order": order,
    }


def _findings(examination: Examination, roles: list[Role]) -> Strips:
    listed, differing = checklist(examination.checklist), disagreements(examination)
    found = [examination.findings(role).observations for role in roles]
    assessed = {key for each in found for key, seen in each.items() if seen.finding or seen.note}
    yield from flow.heading("Findings")
    rows: list[list[Cell]] = []
    for key, name in listed.names.items():
        if key in assessed:
            differ = any(each.item == name for each in differing)
            item = (f"{name}\nThe examiners differ", t.STRONG) if differ else name
            rows.append([item, *(_finding(each.get(key, Observation())) for each in found)])
    if rows:
        yield from flow.table({"Part of the face": 240} | opinions.columns(roles, 370), rows)
    touched = {key.partition("/")[0] for key in assessed}
    omitted = "; ".join(each.name for each in listed.components if each.key not in touched)
    finer = any(each.characteristics for each in listed.components)
    yield from flow.paragraph(
        f"Not assessed: {omitted}. " * bool(omitted)
        + "A finer characteristic that is not listed has no finding of its own. " * finer
        + f"The checklist is version {examination.checklist}.",
        t.SMALL,
    )
    yield from flow.facts(
        (f"{ORDINALS[role].capitalize()} examiner's notes", examination.findings(role).notes)
        for role in roles
    )


def _finding(seen: Observation) -> Cell:
    text = ". ".join(filter(None, ((seen.finding or "not assessed").capitalize(), seen.note)))
    return text, t.STRONG if seen.finding == "different" else t.BODY if seen.finding else t.LABEL
