"""The selected probe, search or examination, as the case holds it. It needs no gallery."""

from functools import partial
from itertools import zip_longest

from PySide6.QtWidgets import QStackedWidget, QTreeWidgetItem

from canthus.arrays import Pixels
from canthus.casework.contents import Contents
from canthus.casework.records import SIDES, Examination, Exhibit, Picture, Probe, Record, Search
from canthus_app import case_wording as wording
from canthus_app.case.case_field import CaseField, FieldTarget
from canthus_app.case_state import CaseState
from canthus_app.examine.original_view import OriginalView
from canthus_app.jobs import Job
from canthus_app.report.wording import matcher, moment, percent, photo_date, score
from canthus_app.theme import font
from canthus_app.widgets.controls import button, column, holder, row
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.facts import Facts
from canthus_app.widgets.note_edit import NoteEdit
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.table import TextTable
from canthus_app.widgets.text import counted

Lines = list[tuple[str, str]]


class RecordPanel(Panel):
    def __init__(self, case_state: CaseState) -> None:
        super().__init__("Record")
        self._case_state = case_state
        self._record: Record | None = None
        self._pictures: list[Picture] = []
        self._job, self.notice = Job(self), Notice(closable=False)
        self.facts = Facts()
        self.photos = [OriginalView(f"{side.capitalize()} photo") for side in SIDES]
        self._pair = holder(row(*self.photos))
        self.list = TextTable("Candidates", "Rank", "Name", "Photo date", "Score", "PSR", wide=1)
        self.notes = NoteEdit("Notes on the probe", 3, 6)
        self._notes = CaseField(case_state, self.notes)
        self.open_button = button("", self.open)
        self.review = button("Review blind", lambda: case_state.review_wanted.emit(self._number))
        self.reveal = button("Show the list", self._reveal)
        buttons = row(None, self.reveal, self.review, self.open_button)
        filled = column(self.facts, self.notice, self._pair, self.list, self.notes)
        filled.setStretchFactor(self._pair, 100)
        filled.setStretchFactor(self.list, 100)
        filled.addStretch(1)
        filled.addLayout(buttons)
        self._pages = QStackedWidget()
        advice = "Select a probe, a search or an examination to see what the case holds of it."
        self._pages.addWidget(EmptyState("archive", "Nothing is selected", advice))
        self._pages.addWidget(holder(filled))
        self.body.addWidget(self._pages)
        self.list.itemActivated.connect(self.open)
        self._job.failed.connect(self.notice.error)
        case_state.replaced.connect(lambda: self.display(None))

    def display(self, record: Record | None) -> None:
        before, self._record, contents = self._record, record, self._case_state.case.contents
        if not isinstance(record, Probe):
            self._notes.point_at(None)
        elif not (isinstance(before, Probe) and before.number == record.number):
            self._notes.point_at(_notes_on(record.number))
        self._pages.setCurrentIndex(record is not None)
        self.subtitle.setText(f"{type(record).__name__} {record.number}" if record else "")
        search = record if isinstance(record, Search) else None
        hidden = bool(search and contents.list_hidden(search.number))
        listed = bool(search and search.candidates)
        self._list(search if listed and not hidden else None)
        self.reveal.setVisible(hidden)
        self.review.setVisible(listed)
        for each in (self.reveal, self.review, self.notes):
            each.setEnabled(not self._case_state.read_only)
        self.notes.setVisible(isinstance(record, Probe))
        self.open_button.setVisible(not search or (listed and not hidden))
        self.open_button.setText("Open in Search" if isinstance(record, Probe) else "Examine")
        said = [search.message, *search.notes] if search and not hidden else []
        if isinstance(record, Probe):
            said = [*record.picture.notes, *record.picture.preparation.steps()]
        self.notice.info("\n".join(said))
        if isinstance(record, Probe):
            face = record.marking.face if record.marking else None
            self._state(_of_probe(record), Exhibit(record.picture, face))
        elif isinstance(record, Examination):
            self._state(_of_examination(contents, record), *_uncovered(contents, record))
        else:
            self._state(_of_search(contents, search) if search else [])

    def open(self) -> None:
        record, case_state = self._record, self._case_state
        if isinstance(record, Probe):
            case_state.probe_wanted.emit(record.number)
        elif isinstance(record, Examination):
            case_state.examination_wanted.emit(record.number)
        elif record and (item := self.list.currentItem()):
            case_state.candidate_wanted.emit(record.number, int(item.text(0)))

    @property
    def _number(self) -> int:
        return self._record.number if self._record else 0

    def _state(self, facts: Lines, *exhibits: Exhibit) -> None:
        self.facts.state([(name, value) for name, value in facts if value])
        self._pair.setVisible(bool(exhibits))
        for view, exhibit in zip_longest(self.photos, exhibits):
            view.setVisible(exhibit is not None)
            view.face = exhibit.face if exhibit else None
        case, pictures = self._case_state.case, [each.picture for each in exhibits]
        if pictures != self._pictures:
            self._pictures = pictures
            self._show([])
            self._job.start(lambda: [case.photo(each).pixels for each in pictures], self._show)

    def _show(self, photos: list[Pixels]) -> None:
        for view, pixels in zip_longest(self.photos, photos):
            view.set_photo(pixels)

    def _list(self, search: Search | None) -> None:
        self.list.clear()
        self.list.setVisible(search is not None)
        for each in search.candidates if search else ():
            exhibit, measure = each.exhibit, each.measure
            figures = photo_date(exhibit.picture), score(measure.score), f"{measure.psr:.1f}"
            item = self.list.add([str(each.rank), exhibit.subject, *figures])
            if each.above_threshold:
                _embolden(item)
        if first := self.list.topLevelItem(0):
            self.list.setCurrentItem(first)

    def _reveal(self) -> None:
        self._case_state.write(partial(self._case_state.case.show_list, self._number))


def _notes_on(probe: int) -> FieldTarget:
    return FieldTarget(
        lambda contents: getattr(contents.probes.get(probe), "notes", ""),
        lambda case, text: case.edit_probe(probe, notes=text),
    )


def _embolden(item: QTreeWidgetItem) -> None:
    for place in range(item.columnCount()):
        item.setFont(place, font(strong=True))


def _of_probe(probe: Probe) -> Lines:
    pins = len(probe.marking.pins) if probe.marking else 0
    return [
        ("File", probe.picture.name),
        ("Added", moment(probe.time)),
        ("SHA-256", probe.picture.sha256),
        ("Corrections", f"{counted(pins, 'landmark')} pinned" if pins else "None"),
    ]


def _of_search(contents: Contents, search: Search) -> Lines:
    gallery, settings, ranking = search.gallery, search.settings, search.ranking
    line = ranking.threshold if ranking and not contents.list_hidden(search.number) else None
    reviews = [each for each in contents.reviews.values() if each.search == search.number]
    return [
        ("Result", wording.result(contents, search)),
        ("Time", moment(search.time)),
        ("Probes", ", ".join(f"{e.probe}{' (left out)' * bool(e.left_out)}" for e in search.faces)),
        ("Gallery", f"{gallery.name}, revision {gallery.revision:,}"),
        ("Searched", counted(ranking.people, "person", "people") if ranking else ""),
        ("Only", settings.limits),
        ("Matcher", matcher(ranking.scoring) if ranking else settings.matcher),
        ("False alarms", percent(settings.false_alarm_rate)),
        ("Threshold", "" if line is None else score(line)),
        ("Override", settings.override or ""),
        *(("Review", wording.decision(contents, each)) for each in reviews),
    ]


def _uncovered(contents: Contents, examination: Examination) -> tuple[Exhibit, ...]:
    """After the first opinion, whoever is looking may be the second examiner."""
    waiting = examination.opinion or contents.unverified_with(examination)
    covered = contents.known_covered(examination, 2 if waiting else 1)
    return examination.exhibits[: 1 if covered else 2]


def _of_examination(contents: Contents, examination: Examination) -> Lines:
    return [
        ("Questioned", examination.questioned.picture.name),
        ("Known", wording.compared_with(contents, examination)),
        ("Begun", moment(examination.time)),
        ("Opinions by", wording.examiners(examination) or "Nobody yet"),
        (
            "Handed over",
            "The first examiner's work is sealed" * contents.sealed(examination.number),
        ),
    ]
