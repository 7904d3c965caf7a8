"""What changed in an examination after an opinion, and which opinions must be given again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from canthus.casework.checklist import checklist
from canthus.casework.claims import opinions_given
from canthus.casework.contents import Contents
from canthus.casework.records import (
    ROLES,
    SIDES,
    Examination,
    Marker,
    Observation,
    Role,
    other_role,
)
from canthus.casework.steps import Step, plain

RESOLVE = "resolve"  # the action that records a resolution
ORDINALS = {1: "first", 2: "second"}


@dataclass(frozen=True)
class Amendment:
    step: Step  # with its `moment` and `user`
    role: Role  # whose findings they are
    item: str  # as "Nose: tip", "Marker 2" or "Notes"
    before: str
    after: str

    def __str__(self) -> str:
        return (
            f"On {self.step.moment}, user {self.step.user} changed “{self.item}” in the"
            f" {ORDINALS[self.role]} examiner's findings from “{self.before}” to “{self.after}”."
        )


@dataclass(frozen=True)
class Disagreement:
    item: str  # as "Nose: tip"
    first: Observation
    second: Observation


def amendments(contents: Contents, examination: Examination) -> list[Amendment]:
    """Each change to an examiner's findings after their opinion, the oldest first."""
    steps, states = contents.steps_of(examination), contents.versions(examination)
    return [
        Amendment(step, role, *change)
        for step, (old, new) in zip(steps[1:], pairwise(states))
        for role in ROLES
        if old.opinion_of(role)
        for change in _changes(old, new, role)
    ]


def outdated(contents: Contents, examination: Examination) -> list[Role]:
    """Whose opinion was given on other findings than the present ones.

    Once both opinions are in, each examiner has seen the other's findings, so those count too.
    """
    given, roles = opinions_given(contents, examination), []
    latest = {each.role: _state(each.step) for each in given if examination.opinion_of(each.role)}
    shared = next((_state(each.step) for each in given if each.role == 2), None)
    for role, state in latest.items():
        seen, other = state if state.second_opinion else shared, other_role(role)
        if any(_changes(state, examination, role)) or (
            seen and any(_changes(seen, examination, other))
        ):
            roles.append(role)
    return sorted(roles)


def disagreements(examination: Examination) -> list[Disagreement]:
    """The items that both examiners assessed, with different findings."""
    first, second = examination.observations, examination.second_observations
    return [
        Disagreement(name, first[key], second[key])
        for key, name in checklist(examination.checklist).names.items()
        if key in first and key in second and first[key].finding and second[key].finding
        if first[key].finding != second[key].finding
    ]


def disputed(examination: Examination) -> bool:
    """Whether both opinions are in, and they or the findings differ."""
    first, second = examination.opinion, examination.second_opinion
    return bool(first and second and (first.step != second.step or disagreements(examination)))


def resolution_holds(contents: Contents, examination: Examination) -> bool:
    """Whether there is a resolution, and it was made on the present findings and opinions."""
    made = [_state(step) for step in contents.steps_of(examination) if step.action == RESOLVE]
    return bool(made and examination.resolution) and not any(
        made[-1].opinion_of(role) != examination.opinion_of(role)
        or any(_changes(made[-1], examination, role))
        for role in ROLES
    )


def _state(step: Step) -> Examination:
    assert isinstance(step.record, Examination)
    return step.record


def _changes(old: Examination, new: Examination, role: Role) -> Iterator[tuple[str, str, str]]:
    before, after = old.findings(role), new.findings(role)
    for side, one, other in zip(SIDES, old.exhibits, new.exhibits):
        if one is not other and plain(one) != plain(other):
            places = (
                f"at {_place(e.face.eyes.mean(0).tolist())}" if e.face else "none"
                for e in (one, other)
            )
            yield f"The {side} face", next(places), next(places)
    for key, name in checklist(new.checklist).names.items():
        was, now = (each.observations.get(key, Observation()) for each in (before, after))
        if was != now:
            yield name, describe_observation(was), describe_observation(now)
    markers = [{marker.number: marker for marker in each.markers} for each in (before, after)]
    for number in sorted({*markers[0], *markers[1]}):
        if markers[0].get(number) != markers[1].get(number):
            yield (
                f"Marker {number}",
                _marker(markers[0].get(number)),
                _marker(markers[1].get(number)),
            )
    if before.notes != after.notes:
        yield "Notes", before.notes or "none", after.notes or "none"


def describe_observation(observation: Observation) -> str:
    finding = observation.finding or "not assessed"
    return f"{finding}: {observation.note}" if observation.note else finding


def _marker(marker: Marker | None) -> str:
    if not marker:
        return "none"
    marks = ((name, marker.mark(side)) for side, name in enumerate(SIDES))
    places = " and ".join(f"{name} {_place(mark.points[0])}" for name, mark in marks if mark)
    return f"{marker.shape} at {places}" + (marker.note and f": {marker.note}")


def _place(point: Sequence[float]) -> str:
    return f"({point[0]:z.0f}, {point[1]:z.0f})"
