"""Under the probe's facts: how it was read and prepared, and the ways to change that."""

from PySide6.QtWidgets import QWidget

from canthus.media.placement import aspect_corrected
from canthus.media.preparation import UNPREPARED
from canthus_app.search.prepare_dialog import PrepareDialog
from canthus_app.search.state import SearchState
from canthus_app.widgets.controls import action, button, column, holder, row, tool_button
from canthus_app.widgets.scrolling import scrolling
from canthus_app.widgets.text import Label


class Preparing(QWidget):
    def __init__(self, parent: QWidget, search: SearchState) -> None:
        super().__init__(parent)  # with none, it would show itself as a window
        self._search, self._factor = search, 1.0
        self.prepare = action(self, "Prepare the i&mage…", self._ask, "Ctrl+R", "edit")
        self.revert = action(
            self, "Back to the origina&l", lambda: search.prepare(UNPREPARED), icon="reset"
        )
        self.prepare_button = tool_button(self.prepare)  # for the panel's header
        self.revert_button = tool_button(self.revert)
        self.offer = button("", self._take_offer, primary=True)
        self.account = Label(role="caption", wrap=True)
        lines = scrolling(self.account)  # many steps must not take the photo's room
        lines.setFixedHeight(3 * self.account.fontMetrics().lineSpacing() + 4)
        self._account = holder(row(lines, self.revert_button, spacing=2))
        self.setLayout(column(self.offer, self._account, spacing=6))
        search.probe_changed.connect(self._follow)
        search.quality_changed.connect(self._withdraw_if_stale)
        self._follow()

    def offer_aspect(self, factor: float | None) -> None:
        probe, self._factor = self._search.probe, factor or 1.0
        # Past the limit of the aspect, there may be nothing left to correct.
        useful = probe and aspect_corrected(probe.photo, self._factor).aspect != round(
            probe.photo.aspect, 3
        )
        times, side = max(self._factor, 1 / self._factor), "width" if self._factor > 1 else "height"
        self.offer.setText(f"Stretch to {times:.3g} times the {side}")
        self.offer.setVisible(bool(useful))
        self.setVisible(bool(useful or self.account.text()))

    def _take_offer(self) -> None:
        if probe := self._search.probe:
            self._search.prepare(aspect_corrected(probe.photo, self._factor))

    def _withdraw_if_stale(self) -> None:
        if not self._search.quality:
            self.offer_aspect(None)

    def _ask(self) -> None:
        assert self._search.probe
        dialog = PrepareDialog(self.window(), self._search.probe.photo)
        dialog.prepared.connect(self._search.prepare)
        self._search.probe_changed.connect(dialog.reject)  # its steps are for this photo alone
        dialog.open()

    def _follow(self) -> None:
        probe = self._search.probe
        prepared = bool(probe and probe.photo.preparation)
        sentences = (*probe.photo.notes, *probe.photo.preparation.steps()) if probe else ()
        self.account.setText(" ".join(sentences))
        self._account.setVisible(bool(sentences))
        self.prepare.setEnabled(probe is not None)
        self.revert.setEnabled(prepared)
        self.revert_button.setVisible(prepared)
        self._withdraw_if_stale()
