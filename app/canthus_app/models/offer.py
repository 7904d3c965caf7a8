"""The first start's one offer of the optional models."""

from canthus_app.jobs import Job
from canthus_app.state import AppState
from canthus_app.widgets.controls import button
from canthus_app.widgets.notice import Notice

OFFERED = "models/offered"


class ModelsOffer(Notice):
    """A banner, so that it blocks nothing. Once shown, it stays away on every later start."""

    def __init__(self, state: AppState) -> None:
        self.see = button("See the models…", self._show_models)
        super().__init__(self.see)
        self._state = state
        state.engine_changed.connect(self.clear)
        if not state.settings.contains(OFFERED):
            Job(self).start(_any_absent, self._offer)

    def _offer(self, absent: bool) -> None:
        self._state.settings.setValue(OFFERED, True)
        if absent:
            self.info(
                "Canthus works as it is. Two optional models make its searches more"
                " accurate: install them now, or later from Tools > Models."
            )

    def _show_models(self) -> None:
        from canthus_app.models.dialog import ModelsDialog

        self.clear()
        dialog = ModelsDialog(self._state, self.window())
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()


def _any_absent() -> bool:
    from canthus.models.catalogue import PUBLISHED, models_folder

    return not all((models_folder() / model.file).exists() for model in PUBLISHED)
