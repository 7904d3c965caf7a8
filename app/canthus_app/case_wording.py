"""A case's records as the window says them."""

from canthus.casework.contents import Contents
from canthus.casework.records import BlindReview, Examination, Opinion, Probe, Search
from canthus_app.report.wording import outcome, percent
from canthus_app.widgets.text import counted

HIDDEN = "Hidden for a blind review"


def is_hidden(contents: Contents, search: Search) -> bool:
    return bool(search.candidates) and not contents.list_seen(search.number)


def result(contents: Contents, search: Search) -> str:
    return HIDDEN if is_hidden(contents, search) else outcome(search)


def probe_title(probe: Probe) -> str:
    prepared = "Prepared: " if probe.picture.preparation else ""
    return f"{probe.number}. {prepared}{probe.picture.name}"


def search_title(search: Search) -> str:
    """With what commonly sets it apart from the other searches of its probe."""
    settings, pins = search.settings, len(search.marking.pins) if search.marking else 0
    marks = [settings.matcher, percent(settings.false_alarm_rate), settings.limits]
    marks.append(counted(pins, "pin") if pins else "")
    return f"Search {search.number} ({', '.join(filter(None, marks))})"


def compared_with(contents: Contents, examination: Examination) -> str:
    if examination.search and is_hidden(contents, contents.searches[examination.search]):
        return "A hidden candidate"
    return examination.known.subject or examination.known.picture.name


def examiners(examination: Examination) -> str:
    """Never what they found, since a second examiner may be looking."""
    opinions = filter(None, (examination.opinion, examination.second_opinion))
    return " and ".join(each.examiner for each in opinions)


def decision(review: BlindReview) -> str:
    chosen = ", ".join(f"rank {rank}" for rank in review.chosen) or "nobody"
    how = "after the list had been seen" if review.list_seen else "blind"
    return f"Put forward {how}: {chosen}"


def circumstances(opinion: Opinion) -> list[str]:
    said = ["Name and scores were hidden"] if opinion.blind else []
    return [*said, "First opinion was hidden"] if opinion.independent else said
