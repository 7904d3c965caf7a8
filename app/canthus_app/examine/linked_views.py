"""Two views that zoom and pan together."""

from functools import partial

from PySide6.QtCore import QObject, QPointF, Signal

from canthus_app.examine.original_view import OriginalView


class LinkedViews(QObject):
    """It keeps the views as they stood to each other when last aligned, however they are turned."""

    followed = Signal()

    def __init__(self, parent: QObject, one: OriginalView, other: OriginalView) -> None:
        super().__init__(parent)
        self._views, self._on = (one, other), True
        self._anchors: dict[OriginalView, tuple[QPointF, float]] = {}
        for leader, follower in ((one, other), (other, one)):
            leader.moved.connect(partial(self._follow, leader, follower))
            leader.framed.connect(self.align)
        self.align()

    def switch(self, on: bool) -> None:
        self._on = on
        self.align()

    def align(self) -> None:
        self._anchors = {view: (view.to_photo(view.middle()), view.zoom) for view in self._views}
        self.followed.emit()

    def _follow(self, leader: OriginalView, follower: OriginalView) -> None:
        if self._on:
            (point, zoom), (own_point, own_zoom) = self._anchors[leader], self._anchors[follower]
            place = follower.middle() + leader.to_view(point) - leader.middle()
            follower.hold(own_point, place, own_zoom * leader.zoom / zoom)
        self.followed.emit()
