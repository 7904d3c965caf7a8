"""A search's figures, and the searches behind them, as records and as rows of CSV files."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, fields
from typing import TypeAlias

from canthus.evaluation.intervals import Share
from canthus.evaluation.search_results import (
    SET_RATES,
    SearchEvaluation,
    SearchFigures,
    search_curve,
)
from canthus.evaluation.searches import TrialSearch

CsvTable: TypeAlias = tuple[str, Iterable[Sequence[object]]]  # a file's stem and its rows

SHARES = ("found", "first", "wrong_person", "false_alarms")


def search_record(search: TrialSearch) -> dict[str, object]:
    probe, lead = search.probe.picture, search.lead
    return {
        "outcome": search.outcome,
        "enrolled": search.enrolled,
        "subject": probe.subject,
        "file": probe.file,
        "photo_id": probe.photo_id,
        "condition": search.probe.condition,
        "lead_subject": lead and lead.picture.subject,
        "lead_file": lead and lead.picture.file,
        "lead_photo_id": lead and lead.picture.photo_id,
        "score": lead and lead.score,
        "stranger_rate": lead and lead.stranger_rate,
    }


def search_sheets(evaluation: SearchEvaluation) -> Iterator[CsvTable]:
    """The rows are made as they are written, since a field can have a value for every person."""
    figures = (
        _flat(row)
        for matcher in evaluation.searches
        for by in ("", *evaluation.breakdowns)
        for row in evaluation.figures(matcher, by)
    )
    yield "search-figures", _with_heading(figures)
    searches = (
        {"matcher": matcher} | search_record(each)
        for matcher, made in evaluation.searches.items()
        for each in made
    )
    yield "searches", _with_heading(searches)
    points = [
        (matcher, *point)
        for matcher, made in evaluation.searches.items()
        if (curve := search_curve(made))
        for point in zip(SET_RATES.tolist(), curve[0].tolist(), curve[1].tolist())
    ]
    yield "search-curve", [("matcher", "false_alarm_rate", "false_alarms", "found"), *points]


def _flat(row: SearchFigures) -> dict[str, object]:
    record = asdict(row)
    for name in SHARES:
        share = record.pop(name) or {}
        record |= {f"{name}_{part.name}": share.get(part.name) for part in fields(Share)}
    return record


def _with_heading(records: Iterable[dict[str, object]]) -> Iterator[Sequence[object]]:
    for place, record in enumerate(records):
        if not place:
            yield list(record)
        yield list(record.values())
