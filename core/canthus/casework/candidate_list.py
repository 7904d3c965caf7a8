"""Every search's candidates as CSV. A search that listed no one has a row too."""

from collections.abc import Iterator
from pathlib import Path

from canthus.casework.case import Case
from canthus.casework.disclosure import LEAD_ONLY, UNNAMED, Disclosure, ReportOptions
from canthus.casework.records import RankedCandidate, Search
from canthus.casework.reporting import reporting
from canthus.storage.damage import failing_to
from canthus.storage.spreadsheet import write_csv

COLUMNS = (
    *("case", "probe", "probe_file", "probe_sha256", "search", "time", "status"),
    *("rank", "subject", "subject_id", "photo_date", "photo_sha256", "score", "above_threshold"),
    *("psr", "threshold", "false_alarm_rate", "matcher", "people_searched", "limited_to"),
    *("override_reason", "gallery", "gallery_revision", "case_log_hash", "caution"),
    *("stranger_rate", "withheld", "probe_preparation"),
)


def write_candidates(case: Case, path: Path, options: ReportOptions) -> None:
    with reporting(case, path, "csv", options) as disclosure, failing_to("write", path):
        rows = ([row.get(name) for name in COLUMNS] for row in _rows(disclosure))
        write_csv(path, [COLUMNS, *rows])


def _rows(disclosure: Disclosure) -> Iterator[dict[str, object]]:
    contents = disclosure.contents
    for search in disclosure.searches:
        row = _of_search(search) | {
            "case": contents.details.reference,
            "case_log_hash": contents.log_hash,
            "caution": LEAD_ONLY,
        }
        if search.probe:
            picture = contents.probes[search.probe].picture
            row |= {"probe_file": picture.name, "probe_sha256": picture.sha256}
            row["probe_preparation"] = " ".join(picture.preparation.steps())
        if not search.candidates:
            yield row
        named = {each.rank for each in disclosure.named(search)}
        for listed in search.candidates:
            yield row | _of_candidate(listed, listed.rank in named)


def _of_search(search: Search) -> dict[str, object]:
    ranking, settings = search.ranking, search.settings
    return {
        "probe": search.probe,
        "search": search.number,
        "time": search.time.isoformat(),
        "status": search.status,
        "threshold": ranking and ranking.threshold,
        "false_alarm_rate": settings.false_alarm_rate,
        "matcher": ranking.scoring.matcher if ranking else settings.matcher,
        "people_searched": ranking.people if ranking else 0,
        "limited_to": settings.limits,
        "override_reason": settings.override,
        "gallery": search.gallery.name,
        "gallery_revision": search.gallery.revision,
    }


def _of_candidate(listed: RankedCandidate, named: bool) -> dict[str, object]:
    exhibit = listed.exhibit
    return {
        "rank": listed.rank,
        "subject": exhibit.subject if named else UNNAMED,
        "subject_id": exhibit.subject_id if named else None,
        "photo_date": exhibit.picture.captured and exhibit.picture.captured.isoformat(),
        "photo_sha256": exhibit.picture.sha256 if named else None,
        "score": listed.measure.score,
        "above_threshold": "yes" if listed.above_threshold else "no",
        "psr": listed.measure.psr,
        "stranger_rate": listed.stranger_rate,
        "withheld": listed.withheld,
    }
