"""A search's figures as text, the same in the window and on the command line."""

from canthus.evaluation.intervals import CONFIDENCE, Share
from canthus.evaluation.search_results import CONDITION, NEAR, SearchEvaluation, SearchFigures
from canthus.evaluation.table import ABSENT, Cell
from canthus.evaluation.wording import percent, title

INTERVAL = f"In brackets is the {CONFIDENCE:.0%} confidence interval."


def search_cells(row: SearchFigures) -> list[Cell]:
    rate = percent(row.false_alarm_rate)
    return [
        Cell("Matcher", title(row.matcher), "The matcher that searched"),
        Cell("Group", group_name(row), "The probes that the row counts"),
        Cell(
            "Found",
            with_interval(row.found),
            "Enrolled people's probes whose own person came first and was raised as a candidate. "
            f"Failed and unsuitable probes are misses. {INTERVAL}",
        ),
        Cell(
            "Probes / people",
            _extent(row.found),
            "Enrolled people's probes",
        ),
        Cell("First", _share(row.first), "Those whose own person came first, raised or not"),
        Cell("Wrong", _share(row.wrong_person), "Those whose first candidate was someone else"),
        Cell(
            "False alarms",
            with_interval(row.false_alarms),
            f"Searches for someone who is not enrolled that raised a candidate. {INTERVAL}",
        ),
        Cell(
            "Searches / people",
            _extent(row.false_alarms),
            "Searches for someone not enrolled",
        ),
        Cell(
            f"Against {rate}",
            row.against_set_rate.capitalize(),
            f"Within or Over: the whole interval is on that side of the set {rate}. "
            f"Consistent: it holds that rate, and ends below {NEAR} times it.",
        ),
    ]


def group_name(row: SearchFigures) -> str:
    if not row.by:
        return "All"
    return row.group.capitalize() if row.by == CONDITION else row.group or "(no value)"


def search_extent(evaluation: SearchEvaluation) -> str:
    return (
        f"Searches among {evaluation.photos:,} photos of {evaluation.people:,} people, with false "
        f"alarms set to {percent(evaluation.plan.false_alarm_rate)}"
    )


def _share(share: Share | None) -> str:
    return f"{share.share:.1%}" if share else ABSENT


def with_interval(share: Share | None) -> str:
    if not share:
        return ABSENT
    digits = 2 if share.high < 0.02 else 1
    value, low, high = (f"{100 * x:.{digits}f}" for x in (share.share, share.low, share.high))
    return f"{value}% ({low} to {high})"


def _extent(share: Share | None) -> str:
    return f"{share.searches:,} / {share.people:,}" if share else ABSENT
