"""The settings of a search: matcher, false-alarm rate, and limits by field."""

from PySide6.QtWidgets import QWidget

from canthus_app.search.limits_dialog import LimitsDialog
from canthus_app.search.state import SearchState
from canthus_app.widgets.choices import MATCHERS, RATES
from canthus_app.widgets.controls import action, button, column, combo, row, tool_button
from canthus_app.widgets.notice import Notice


class Options(QWidget):
    def __init__(self, search: SearchState) -> None:
        super().__init__()
        self._search = search
        self.matcher = combo("Matcher", MATCHERS, search.settings.matcher)
        self.rate = combo("False alarms per search", RATES, search.settings.false_alarm_rate)
        self.limit = action(self, "Limit by &fields…", self._ask_for_limits, icon="filter")
        self.lift = button("Lift", lambda: search.adjust(where={}))
        self.lift.setFlat(True)
        self.limits = Notice(self.lift, closable=False)
        choices = row(self.matcher, self.rate, tool_button(self.limit), spacing=6)
        choices.setStretch(1, 1)
        self.setLayout(column(choices, self.limits))
        self.matcher.activated.connect(lambda: search.adjust(matcher=self.matcher.currentData()))
        self.rate.activated.connect(lambda: search.adjust(false_alarm_rate=self.rate.currentData()))
        search.settings_changed.connect(self._follow)
        search.app.summary_changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        summary, settings = self._search.app.summary, self._search.settings
        where, rate = settings.where, settings.false_alarm_rate
        self.matcher.setCurrentIndex(self.matcher.findData(settings.matcher))
        self.rate.setPlaceholderText(f"{rate:.3%} false alarms")  # a command's may be any
        self.rate.setCurrentIndex(self.rate.findData(rate))
        has_fields = bool(summary and summary.fields)
        self.limit.setEnabled(has_fields)
        self.limit.setToolTip(
            "Limit by fields" if has_fields else "There are no fields to limit by"
        )
        limits = ", ".join(f"{name}: {value}" for name, value in where.items())
        self.limits.info(limits and f"Only {limits}")

    def _ask_for_limits(self) -> None:
        app = self._search.app
        assert app.gallery and app.summary
        dialog = LimitsDialog(self, app.gallery, app.summary.fields, self._search.settings.where)
        if dialog.exec():
            self._search.adjust(where=dialog.where())
        dialog.deleteLater()
