"""The correlation inspector, for the selected person."""

from PySide6.QtWidgets import QStackedWidget

from canthus.correlation.settings import FILTERS
from canthus.workflows.correlate import Inspection, inspect_correlation
from canthus_app.jobs import Job
from canthus_app.search import inspector_pages as pages
from canthus_app.search.filter_controls import CHANNELS, FilterControls
from canthus_app.search.state import SearchState
from canthus_app.widgets.controls import Segments, action, column, holder, row
from canthus_app.widgets.empty import EmptyState
from canthus_app.widgets.menu_buttons import icon_menu_button, menu_of
from canthus_app.widgets.notice import Notice
from canthus_app.widgets.panel import Panel
from canthus_app.widgets.plane_drawing import peak_shift, plane_picture, psr_terms
from canthus_app.widgets.progress import JobProgress
from canthus_app.widgets.saving import ask_to_save, ask_to_save_image
from canthus_app.widgets.text import ElidedLabel, Label

NO_CANDIDATE = "No candidate: this person is not a lead, however sharp the peak or high the PSR."


class CorrelationPanel(Panel):
    def __init__(self, search: SearchState, plane_page: pages.PlanePage) -> None:
        super().__init__("Correlation")
        self._search = search
        self.inspection: Inspection | None = None
        self.job = Job(self)
        self.plane_page, self.four_way_page = plane_page, pages.FourWayPage()
        self.pose_page, self.distribution_page = pages.PosePage(), pages.DistributionPage()
        self.regions_page = pages.RegionsPage()
        self._pages = {
            "Plane": self.plane_page,
            "Regions": self.regions_page,
            "Four-way": self.four_way_page,
            "By pose": self.pose_page,
            "Distributions": self.distribution_page,
        }
        self.tabs = Segments("View", *self._pages)
        self.controls, self.notice = FilterControls(), Notice()
        self.psr, self.terms = Label(role="heading"), ElidedLabel(role="muted")
        self.readout, self.standing = Label(role="muted"), Notice(closable=False)
        self.export_picture = action(self, "Export the plane as a &picture…", self._save_picture)
        self.export_numbers = action(self, "Export the plane as n&umbers…", self._save_numbers)
        exports = menu_of(self, (self.export_picture, self.export_numbers))
        self._export = icon_menu_button(exports, "Export the plane", "export")
        self._shown, self._stack = QStackedWidget(), QStackedWidget()
        self._lay_out()
        self.tabs.currentChanged.connect(self._shown.setCurrentIndex)
        self.controls.changed.connect(self._inspect)
        search.reference_changed.connect(self._follow_reference)
        search.selection_changed.connect(self._follow_selection)
        self.job.failed.connect(self._fail)
        self.job.cancelled.connect(self._stop)
        self.plane_page.surface.job.failed.connect(self.notice.error)
        self._follow_reference()
        self._follow_selection()

    def _lay_out(self) -> None:
        self.header.addWidget(self.tabs)
        self.header.addWidget(self._export)
        for page in self._pages.values():
            self._shown.addWidget(page)
            page.pointed.connect(self._read_out)
        progress = JobProgress(self.job, "Correlating…")
        progress.setFixedWidth(220)
        figures = row(self.psr, self.terms, self.readout, progress, spacing=6)
        figures.setStretch(1, 1)
        figures.addStrut(progress.sizeHint().height())
        filled = column(self.controls, self._shown, figures, spacing=6)
        filled.setStretch(1, 1)
        advice = "Select a candidate to see how their photo correlates with the probe."
        self._stack.addWidget(EmptyState("peak", "Nobody is selected", advice))
        self._stack.addWidget(holder(filled))
        self.body.addLayout(column(self.standing, self._stack, self.notice))

    def _follow_reference(self) -> None:
        selected, reference = self._search.selected is not None, self._search.reference
        self._stack.setCurrentIndex(selected)
        self.tabs.setEnabled(selected)
        self.subtitle.setText(reference.subject.label if reference else "")
        self._display(None)
        self._inspect()

    def _follow_selection(self) -> None:
        listing, selected = self._search.listing, self._search.selected
        under = (
            listing
            and selected is not None
            and not listing.rows[selected].candidate.above_threshold
        )
        self.standing.warning(NO_CANDIDATE if under else "")

    def _inspect(self) -> None:
        reference, probe, face = self._search.reference, self._search.probe, self._search.face
        self.job.cancel()
        if reference and probe and face:
            pair = reference.pixels, reference.row.photo.face, probe.photo.pixels, face
            settings = self.controls.settings()
            self.job.start(lambda: inspect_correlation(*pair, settings, listed=True), self._display)

    def _display(self, inspection: Inspection | None) -> None:
        self.inspection = inspection
        for page in self._pages.values():
            page.display(inspection)
        for control in (self.export_picture, self.export_numbers, self._export):
            control.setEnabled(inspection is not None)
        self.psr.setText(f"PSR {inspection.plane.psr:.1f}" if inspection else "PSR")
        self.terms.setText(psr_terms(inspection.plane) if inspection else "")
        if inspection or self._search.selected is None:  # or each step down the list would jump
            self.notice.info("\n".join(inspection.notes) if inspection else "")
        self._read_out("")

    def _stop(self) -> None:
        if self._search.reference:
            self._display(None)
            self.terms.setText("was not computed. Search again to see it.")

    def _fail(self, message: str) -> None:
        self._display(None)
        self.notice.error(message)

    def _read_out(self, value: str) -> None:
        self.readout.setText(
            value or (peak_shift(self.inspection.plane) if self.inspection else "")
        )

    def _save_picture(self) -> None:
        assert self.inspection
        settings = self.inspection.settings
        title = f"{FILTERS[settings.kind][0]} filter"
        if settings.kind == "otsdf":
            title += f", trade-off {settings.trade_off:.2f}"
        title += f"  ·  {pages.REGIONS[settings.region]}  ·  {CHANNELS[settings.channels][0]}"
        picture = plane_picture(self.inspection.plane, title)
        ask_to_save_image(self, "correlation-plane.png", self.notice, picture)

    def _save_numbers(self) -> None:
        assert self.inspection
        ask_to_save(self, "correlation-plane.csv", self.notice, self.inspection.plane.save_csv)
