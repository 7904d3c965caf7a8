"""What the log supports: that a judgement was blind, independent, or made in the right order.

Each claim is worked out from the steps that came before the judgement, and from no stored flag.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from canthus.casework.contents import REOPEN, Contents
from canthus.casework.pictures import same_questioned
from canthus.casework.records import (
    ROLES,
    BlindReview,
    Examination,
    HandOver,
    Opinion,
    Role,
    Search,
    Showing,
)
from canthus.casework.steps import Step

UNVERIFIED = "The log cannot verify this, since Canthus 0.2.0 did not log every reveal."
_THROUGH = {
    "window": "in the window",
    "command": "by a command",
    "library": "by a program",
    "contact sheet": "in a contact sheet",
    "triage table": "in a triage's table",
    "triage": "in a triage",
    "chart": "in an exported chart",
    "pdf": "in a report",
    "csv": "in a candidate list",
    "lead": "in a lead sheet",
    "originals": "among the extracted originals",
}


@dataclass(frozen=True)
class LoggedClaim:
    holds: bool
    short: str  # as "Blind" or "Not independent"
    detail: str  # whole sentences, with the time and user of each reveal
    verified: bool = True  # False where it rests on work done in format 1

    def __str__(self) -> str:
        return f"{self.short}: {self.detail}"


@dataclass(frozen=True)
class GivenOpinion:
    role: Role
    opinion: Opinion
    step: Step
    blind: LoggedClaim
    independent: LoggedClaim | None  # None for the first examiner, until there is a second opinion


def review_claim(contents: Contents, review: BlindReview) -> LoggedClaim:
    step = contents.steps_of(review)[0]
    return blindness(contents.before(step), review.search, step.format > 1 or not review.list_seen)


def opinions_given(contents: Contents, examination: Examination) -> list[GivenOpinion]:
    """Every one, the oldest first. The last of each role is the one that holds."""
    given: list[GivenOpinion] = []
    last: Examination | None = None
    for step, state in zip(contents.steps_of(examination), contents.versions(examination)):
        for role in ROLES:
            opinion, earlier = state.opinion_of(role), last and last.opinion_of(role)
            if opinion and (opinion != earlier or step.action == opinion_action(role)):
                before, logged = contents.before(step), step.format > 1
                blind = blindness(before, state.search, logged or opinion.blind)
                if logged:
                    apart = independence(before, state.number, role)
                else:
                    apart = _stored_independence(opinion, role)
                given.append(GivenOpinion(role, opinion, step, blind, apart))
        last = state
    return given


def opinion_action(role: Role) -> str:
    return "opinion" if role == 1 else "second opinion"


def blindness(before: Contents, search: int | None, flagged: bool = True) -> LoggedClaim:
    """Of a judgement made when the case stood as `before`.

    `flagged` is False where a format 1 record says that it was not blind. Its log may not.
    """
    if search is None:
        return LoggedClaim(False, "Not blind", "the examiner chose both photos.")
    if step := next(_list_reveals(before, search), None):
        return LoggedClaim(False, "Not blind", f"names and scores had been shown {_how(step)}.")
    if not flagged:
        return LoggedClaim(False, "Not blind", "names and scores could be seen.")
    old = (s.record for s in before.steps if s.format == 1 and isinstance(s.record, Search))
    faces = before.faces_of(before.searches[search])
    if any(same_questioned(a, b) for each in old for a in before.faces_of(each) for b in faces):
        detail = f"names and scores are said to have been hidden. {UNVERIFIED}"
        return LoggedClaim(True, "Recorded as blind, unverified", detail, verified=False)
    return LoggedClaim(True, "Blind", "the log has no earlier showing of names or scores.")


def independence(before: Contents, examination: int, role: Role) -> LoggedClaim | None:
    """Of an opinion given when the case stood as `before`."""
    examined, steps = before.examinations.get(examination), before.sealing_of(examination)
    if examined and examined.second_opinion:
        return LoggedClaim(False, "Not independent", "both examiners' work had been on show.")
    if role == 1:
        return None
    if shown := before.exposures_of(examination):
        detail = f"the first examiner's work had been shown {', and '.join(map(_how, shown))}."
        return LoggedClaim(False, "Not independent", detail)
    sealing = next((step for step in steps if isinstance(step.record, HandOver)), None)
    if not (examined and sealing):
        return LoggedClaim(False, "Not independent", "the first examiner's work was not sealed.")
    detail = f"the first examiner's work was sealed on {sealing.moment}, and not shown again."
    if reopened := [_how(step) for step in steps if step.action == REOPEN]:
        detail += f" Before that it had been reopened {', and '.join(reopened)}."
    if before.steps_of(examined)[0].format == 1:
        return LoggedClaim(
            True, "Independent, unverified", f"{detail} {UNVERIFIED}", verified=False
        )
    return LoggedClaim(True, "Independent", detail)


def analysis_claim(contents: Contents, examination: Examination, role: Role) -> LoggedClaim:
    """Whether that examiner analysed the questioned photo before the known one was shown."""
    if not (analysis := contents.analysis_of(examination, role)):
        return LoggedClaim(False, "No analysis", "none of the questioned photo was recorded.")
    return analysis_order(contents.before(contents.steps_of(analysis)[0]), examination, role)


def analysis_order(before: Contents, examination: Examination, role: Role) -> LoggedClaim:
    """Of an analysis made when the case stood as `before`.

    What was shown before the hand-over was shown to the first examiner, and not to the second.
    """
    known, handed_over = examination.known.picture.sha256, False
    face, search = examination.questioned.face, examination.search
    lists = list(before.reveals_of(examination.questioned.picture, face)) if search and face else []
    for step in before.steps:
        shown = step.record
        handed_over |= isinstance(shown, HandOver) and shown.examination == examination.number
        if not isinstance(shown, Showing | BlindReview):
            continue
        to_them = isinstance(shown, Showing) and shown.what == "known photo" and shown.role == role
        if (role == 1 or to_them or handed_over) and (
            any(step is each for each in lists) or known in _photos_shown(before, shown)
        ):
            return LoggedClaim(
                False, "Not analysed first", f"the known photo had been shown {_how(step)}."
            )
    whom = "" if role == 1 else " to the second examiner"
    return LoggedClaim(
        True, "Analysed first", f"the log has no earlier showing of the known photo{whom}."
    )


def _stored_independence(opinion: Opinion, role: Role) -> LoggedClaim | None:
    """Format 1 logged no hand-over, so there is only the opinion's own flag to go by."""
    if role == 1:
        return None
    if not opinion.independent:
        return LoggedClaim(False, "Not independent", "the first examiner's work was on show.")
    detail = f"the first examiner's work is said to have been hidden. {UNVERIFIED}"
    return LoggedClaim(True, "Recorded as independent, unverified", detail, verified=False)


def _list_reveals(before: Contents, search: int) -> Iterator[Step]:
    for each in before.faces_of(before.searches[search]):
        assert each.face
        yield from before.reveals_of(each.picture, each.face)


def _photos_shown(contents: Contents, shown: Showing | BlindReview) -> list[str]:
    if shown.search:
        return [each.exhibit.picture.sha256 for each in contents.searches[shown.search].candidates]
    number = shown.examination if isinstance(shown, Showing) else None
    return [contents.examinations[number].known.picture.sha256] if number else []


def _how(step: Step) -> str:
    shown = step.record
    how = (
        _THROUGH.get(shown.through, shown.through)
        if isinstance(shown, Showing)
        else "after a review"
    )
    return f"{how} on {step.moment} (user {step.user})"
