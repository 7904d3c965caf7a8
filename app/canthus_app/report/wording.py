"""A case's records in the report's words."""

from collections.abc import Iterable
from pathlib import PureWindowsPath

from canthus.casework.checklist import checklist
from canthus.casework.records import Examination, Opinion, Picture, RankedCandidate, Scoring, Search
from canthus.casework.records import moment as moment
from canthus.media.video import clock
from canthus_app.widgets.text import counted
from canthus_app.wording import signed

NOT_RECORDED = "Not recorded"
OPINION_ONLY = "This reports opinions and measurements. The software identifies no one."
NOT_THE_SEARCH = (
    "The score can differ from the search's. Here the poorer photo is scored against the better"
    " one, and photos of like quality are scored both ways."
)
SELECTED = (
    "This person was picked by a search, as one of the most alike among many. The ratio takes no"
    " account of that, and is not evidence apart from the search."
)
_REFUSALS = {
    "unsuitable": "Refused: unsuitable probe",
    "no_face": "Refused: no face found",
    "several_faces": "Refused: several faces, none chosen",
    "unreadable": "Refused: unreadable file",
}


def percent(rate: float) -> str:
    return f"{rate * 100:g}%"


def score(value: float) -> str:
    return signed(value, 3)


def matcher(scoring: Scoring) -> str:
    return scoring.title or scoring.matcher


def photo_date(picture: Picture) -> str:
    return picture.captured.isoformat() if picture.captured else "Unknown"


def outcome(search: Search) -> str:
    if search.status in _REFUSALS:
        return _REFUSALS[search.status]
    if not search.ranking:
        return "No candidate: no one was searched"
    if search.ranking.threshold is None:
        return "No candidate: no threshold could be set"
    above = sum(each.above_threshold for each in search.candidates)
    if search.status == "candidates":
        return f"{counted(above, 'candidate')} above the threshold"
    return "No candidate above the threshold"


def verdict(examination: Examination, opinion: Opinion | None) -> str:
    return checklist(examination.checklist).step(opinion.step).short if opinion else "None given"


def standing(search: Search, candidate: RankedCandidate) -> str:
    """As "rank 2, under the threshold"."""
    threshold = search.ranking.threshold if search.ranking else None
    if candidate.above_threshold:
        place = "above the threshold"
    elif threshold is None:
        place = "with no threshold"
    else:
        place = "no verdict" if candidate.measure.score > threshold else "under the threshold"
    return f"rank {candidate.rank}, {place}"


def false_alarms(search: Search) -> str:
    """What passing the threshold is worth."""
    if not search.ranking or search.ranking.threshold is None:
        return "No threshold could be set, so no one counts as a candidate."
    return (
        f"The threshold is set so that at most about {percent(search.settings.false_alarm_rate)} of"
        " searches for someone who is not in the gallery raise a candidate all the same."
    )


def listed(labels: Iterable[str]) -> str:
    """As "Q1 to Q5, Q7 and Q8.1": three or more whose numbers follow on are given by their ends."""
    runs: list[list[str]] = []
    for label in labels:
        stem = label.rstrip("0123456789")
        if runs and runs[-1][-1] == f"{stem}{int(label[len(stem) :]) - 1}":
            runs[-1].append(label)
        else:
            runs.append([label])
    parts = [part for run in runs for part in ([f"{run[0]} to {run[-1]}"] if run[2:] else run)]
    return " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))


def file_name(picture: Picture) -> str:
    """Without the laboratory's folders."""
    return PureWindowsPath(picture.name).name


def place(picture: Picture) -> str:
    """As "at 0:01.200" or "page 2". It is empty for a file of one picture."""
    if picture.seconds is not None:
        return f"at {clock(picture.seconds)}"
    return f"page {picture.page}" if picture.page else ""
