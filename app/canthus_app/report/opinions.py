"""An examination's opinions, what changed after them, and how differences were resolved."""

from collections.abc import Iterator, Mapping, Sequence

from canthus.casework.amendments import (
    ORDINALS,
    amendments,
    disagreements,
    disputed,
    outdated,
    resolution_holds,
)
from canthus.casework.checklist import checklist
from canthus.casework.claims import GivenOpinion, opinions_given
from canthus.casework.conclusion import conclusion, standing_opinions
from canthus.casework.records import Examination, Resolution, Role, moment
from canthus_app.report import flow, wording
from canthus_app.report import typesetting as t
from canthus_app.report.flow import Cell, Strips
from canthus_app.report.source import ReportSource


def columns(roles: Sequence[Role], width: float) -> dict[str, float]:
    """One for each examiner. The last takes the rest of the page."""
    return {f"{ORDINALS[r].capitalize()} examiner": 0 if r == roles[-1] else width for r in roles}


def side_by_side(sides: Mapping[Role, Mapping[str, Cell]]) -> Strips:
    """A row for each name that either examiner has a value for."""
    names = dict.fromkeys(name for side in sorted(sides.values(), key=len)[::-1] for name in side)
    cells = {name: [side.get(name, "") for side in sides.values()] for name in names}
    rows: list[list[Cell]] = [[(name, t.LABEL), *each] for name, each in cells.items() if any(each)]
    return flow.together(list(flow.table({"": 130} | columns(list(sides), 425), rows)))


def opinions(source: ReportSource, examination: Examination) -> Strips:
    contents = source.contents
    standing = standing_opinions(contents, examination)
    if standing:
        yield from flow.heading("Opinions")
        yield from side_by_side({r: _opinion(source, examination, g) for r, g in standing.items()})
    last = {(each.role, each.step.entry) for each in standing.values()}
    earlier = [
        e for e in opinions_given(contents, examination) if (e.role, e.step.entry) not in last
    ]
    if earlier:
        yield from flow.heading("Earlier opinions, since changed or given again")
        rows = (_earlier(source, examination, each) for each in earlier)
        yield from flow.table({"Given": 270, "Opinion and reasons": 330, "Conditions": 0}, rows)
    if changes := amendments(contents, examination):
        yield from flow.heading("Changes to the findings after an opinion")
        changed: list[list[Cell]] = [
            [
                f"{each.step.moment}\nAccount: {each.step.user}",
                f"{ORDINALS[each.role].capitalize()} examiner:\n{each.item}",
                each.before,
                each.after,
            ]
            for each in changes
        ]
        yield from flow.table({"When, by whom": 250, "What": 210, "From": 260, "To": 0}, changed)
    if resolved := list(_resolution(source, examination)):
        yield from flow.heading("Differences and their resolution")
        yield from flow.facts(resolved)
    found = conclusion(contents, examination)
    scale = checklist(examination.checklist)
    meaning = [] if found.step is None else [scale.step(found.step).statement]
    yield from flow.callout(f"Conclusion: {found.short}", "\n".join([*meaning, found.standing]))


def _opinion(
    source: ReportSource, examination: Examination, given: GivenOpinion
) -> dict[str, Cell]:
    opinion, stale = given.opinion, given.role in outdated(source.contents, examination)
    return {
        "Examiner": opinion.examiner,
        "Opinion": (wording.verdict(examination, opinion), t.STRONG),
        "Caution": ("Findings have changed since. It must be given again.", t.STRONG)
        if stale
        else "",
        "Reasons": opinion.reasons or wording.NOT_RECORDED,
        "Given": f"{given.step.moment}\nAccount: {given.step.user}",
        "Conditions": _conditions(source, given),
    }


def _earlier(source: ReportSource, examination: Examination, given: GivenOpinion) -> list[Cell]:
    opinion = given.opinion
    return [
        f"{given.step.moment}\n{opinion.examiner}, {ORDINALS[given.role]} examiner",
        f"{wording.verdict(examination, opinion)}. {opinion.reasons}",
        _conditions(source, given),
    ]


def _conditions(source: ReportSource, given: GivenOpinion) -> str:
    lines = [str(claim) for claim in (given.blind, given.independent) if claim]
    then = source.contents.before(given.step).details.propositions
    if then != source.contents.details.propositions:
        lines.append(f"The propositions were reworded since. They read “{then[0]}” and “{then[1]}”")
    return "\n".join(lines)


def _resolution(source: ReportSource, examination: Examination) -> Iterator[tuple[str, Cell]]:
    contents, first, second = source.contents, examination.opinion, examination.second_opinion
    made = dict.fromkeys(e.resolution for e in contents.versions(examination) if e.resolution)
    holds = resolution_holds(contents, examination)
    if first and second and (made or disputed(examination)):
        yield "Opinions", "The same" if first.step == second.step else "The opinions differ."
        yield (
            "Findings that differ",
            "; ".join(e.item for e in disagreements(examination)) or "None that both assessed",
        )
        yield (
            "Resolution",
            "" if holds else "None is recorded for the present findings and opinions.",
        )
    for each in made:
        stands = holds and each == examination.resolution
        yield "Resolution" if stands else "Earlier resolution", _resolved(examination, each)


def _resolved(examination: Examination, resolution: Resolution) -> str:
    agreed = resolution.step
    outcome = (
        "No agreement was reached."
        if agreed is None
        else f"Agreed: “{checklist(examination.checklist).step(agreed).short}”."
    )
    return (
        f"{outcome}\n{resolution.reasons}\nRecorded by {resolution.by}, {moment(resolution.time)}"
    )
