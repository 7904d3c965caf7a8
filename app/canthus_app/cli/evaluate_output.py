"""What `canthus evaluate` prints of the searches that it made."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from canthus_app.cli.output import RowPrinter, cell

if TYPE_CHECKING:
    from canthus.evaluation.search_results import SearchEvaluation
    from canthus.evaluation.table import Cell

MOST_LISTED = 20  # wrong leads of a matcher


def search_object(
    evaluation: "SearchEvaluation", matcher: str, breakdowns: Sequence[str]
) -> dict[str, object]:
    from canthus.evaluation.search_sheets import search_record

    return asdict(evaluation.figures(matcher)[0]) | {
        "people": evaluation.people,
        "photos": evaluation.photos,
        "groups": [asdict(row) for by in breakdowns for row in evaluation.figures(matcher, by)],
        "wrong_leads": list(map(search_record, evaluation.wrong_leads(matcher))),
        "notes": evaluation.notes(),
    }


def print_searches(evaluation: "SearchEvaluation", breakdowns: Sequence[str]) -> None:
    from canthus.evaluation.search_sheets import search_record
    from canthus.evaluation.search_table import search_cells, search_extent
    from canthus.evaluation.wording import title

    for by in ("", *breakdowns):
        print(f"\nBy {cell(by)}:" if by else f"{search_extent(evaluation)}:")
        rows = [row for matcher in evaluation.searches for row in evaluation.figures(matcher, by)]
        print_cells(list(map(search_cells, rows)))
    for matcher in evaluation.searches:
        if wrong := evaluation.wrong_leads(matcher):
            print(f"\nSearches with {title(matcher)} that raised someone else:")
            shown = "outcome", "score", "subject", "lead_subject", "file", "lead_file"
            records = map(search_record, wrong[:MOST_LISTED])
            _print_rows([{name: cell(each[name]) for name in shown} for each in records])
            if len(wrong) > MOST_LISTED:
                print(f"--json and --out list all {len(wrong):,}.")
    print("", *map(cell, evaluation.notes()), sep="\n")


def print_cells(cells: list[list["Cell"]]) -> None:
    _print_rows([{each.heading: cell(each.text) for each in row} for row in cells])


def _print_rows(rows: list[dict[str, str]]) -> None:
    widths = {name: max(len(name), *(len(row[name]) for row in rows)) for name in rows[0]}
    printer = RowPrinter(False, **widths)
    for texts in rows:
        printer.print(texts)
