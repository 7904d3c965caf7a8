"""Noticing what other windows and commands do to the open gallery."""

import time
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from canthus.storage.passphrases import PassphraseError
from canthus_app.jobs import Job

if TYPE_CHECKING:
    from canthus.gallery.gallery import Gallery
    from canthus.gallery.records import Summary

LONGEST_DELAY = 60.0  # seconds for which a colleague's running import leaves the lists as they are
_ADDITIONS = {"add subject", "enrol", "queue", "rebuild"}
_MOST_ENTRIES = 5000


class OthersChanges(QObject):
    """An edit or an erasure is passed on at once, and additions when they pause.

    Otherwise someone else's import would clear and repeat a search every few seconds.
    """

    changed = Signal()
    grown = Signal(object)  # the summary, while `changed` is held back
    locked_out = Signal(str)  # its protection has changed, and this window's key no longer serves

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.job = Job(self)
        self.reset()

    def reset(self) -> None:
        self.job.cancel()
        self._commits = 0
        self._held_since: float | None = None

    def look(self, gallery: "Gallery", known: "Summary") -> None:
        if not self.job.busy:
            self.job.start(lambda: _news(gallery, known), lambda news: self._judge(known, news))

    def _judge(self, known: "Summary", news: "tuple[Summary, int, bool] | str") -> None:
        if isinstance(news, str):
            self.locked_out.emit(news)
            return
        summary, commits, only_added = news
        by_others = commits != self._commits and summary != known
        self._commits, now = commits, time.monotonic()
        if by_others and only_added and now - (self._held_since or now) < LONGEST_DELAY:
            self._held_since = self._held_since or now
            self.grown.emit(summary)
        elif by_others or self._held_since:
            self._held_since = None
            self.changed.emit()


def _news(gallery: "Gallery", known: "Summary") -> "tuple[Summary, int, bool] | str":
    try:
        with gallery.reading() as layout:
            summary = gallery.summary()
            only_added = (
                summary.revision - known.revision <= _MOST_ENTRIES
                and layout.log.hash_at(known.revision) == known.log_hash
                and {entry.action for entry in gallery.log(known.revision)} <= _ADDITIONS
            )
            return summary, gallery.file.others_commits, only_added
    except PassphraseError as error:
        return str(error)
