"""A case's records as the window says them."""

from collections.abc import Sequence

from canthus.casework.amendments import disputed, outdated, resolution_holds
from canthus.casework.claims import review_claim
from canthus.casework.contents import Contents
from canthus.casework.records import BlindReview, Examination, Probe, Search
from canthus.matchers.families import FAMILIES
from canthus_app.report.wording import outcome, percent
from canthus_app.widgets.text import counted

HIDDEN = "Hidden for a blind review"


def result(contents: Contents, search: Search) -> str:
    return HIDDEN if contents.list_hidden(search.number) else outcome(search)


def probe_title(probe: Probe) -> str:
    prepared = "Prepared: " if probe.picture.preparation else ""
    return f"{probe.number}. {prepared}{probe.picture.name}"


def set_title(contents: Contents, numbers: Sequence[int]) -> str:
    """Of the probes that are searched together, which may be just one."""
    first, *more = numbers
    others = f", and {counted(len(more), 'more image')}" * bool(more)
    return probe_title(contents.probes[first]) + others


def search_title(search: Search) -> str:
    """With what commonly sets it apart from the other searches of its probe."""
    settings, pins = search.settings, len(search.marking.pins) if search.marking else 0
    title = FAMILIES[settings.matcher].title if settings.matcher in FAMILIES else settings.matcher
    marks = [title, percent(settings.false_alarm_rate), settings.limits]
    marks.append(counted(len(search.faces), "image") if search.faces else "")
    marks.append(counted(pins, "pin") if pins else "")
    return f"Search {search.number} ({', '.join(filter(None, marks))})"


def compared_with(contents: Contents, examination: Examination) -> str:
    if contents.list_hidden(examination.search):
        return "A hidden candidate"
    return examination.known.subject or examination.known.picture.name


def examiners(examination: Examination) -> str:
    """Never what they found, since a second examiner may be looking."""
    opinions = filter(None, (examination.opinion, examination.second_opinion))
    return " and ".join(each.examiner for each in opinions)


def standing(contents: Contents, examination: Examination) -> str:
    """How far it has come, and never which way."""
    if contents.sealed(examination.number):
        return "With the second examiner"
    if not examination.opinion:
        return "No opinion yet"
    if outdated(contents, examination):
        return "Opinions are due again"
    if disputed(examination) and not resolution_holds(contents, examination):
        return "A resolution is due"
    return f"Opinion by {examiners(examination)}"


def decision(contents: Contents, review: BlindReview) -> str:
    how = review_claim(contents, review).short
    if any(contents.examinations[n].search == review.search for n in contents.sealed_examinations):
        return f"{how}. The decision is hidden from the second examiner."
    chosen = ", ".join(f"rank {rank}" for rank in review.chosen) or "nobody"
    return f"Put forward: {chosen} ({how.lower()})"
