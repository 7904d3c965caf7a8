"""Telling an analyst that their edit replaces what someone else has just written.

A case only grows, so nothing is lost: an edit is laid over the record's latest state, field by
field, and every earlier state stays in the history.
"""

import logging
from collections.abc import Iterable, Sequence

from canthus.casework.records import Record
from canthus.casework.steps import Step, kind_of, plain

REPLACED = logging.getLogger("canthus.replaced")  # its warnings are for the analyst


class OthersEdits:
    """The fields that other writers have changed since the case was opened here."""

    def __init__(self) -> None:
        self._editors: dict[tuple[str, int, str], str] = {}

    def note(self, known: Sequence[Step], arrived: Iterable[Step]) -> None:
        latest = {(type(step.record), step.record.number): step.record for step in known}
        for step in arrived:
            record = step.record
            if step.entry and (before := latest.get((type(record), record.number))):
                self._editors |= dict.fromkeys(_changed(before, record), step.entry.user)
            latest[type(record), record.number] = record

    def tell(self, before: Record, after: Record) -> None:
        for kind, number, name in _changed(before, after):
            if editor := self._editors.pop((kind, number, name), None):
                record = "the case" if kind == "details" else f"{kind} {number}"
                REPLACED.warning(
                    "%s had also changed the %s of %s, in another window or command."
                    " Your version now holds, and theirs stays in the case's history.",
                    editor,
                    name.replace("_", " "),
                    record,
                )


def _changed(before: Record, after: Record) -> list[tuple[str, int, str]]:
    old, new = plain(before), plain(after)
    return [(kind_of(after), after.number, name) for name in new if old[name] != new[name]]
