"""Every image of the probe, or photo of the candidate, with the nearest in pose first."""

import math
from pathlib import PureWindowsPath

from PySide6.QtCore import QSignalBlocker

from canthus.casework.pictures import by_pose, pose_difference
from canthus.casework.records import SIDES, Exhibit
from canthus_app.examine.state import ExamineState
from canthus_app.examine.thumbnails import ThumbnailList
from canthus_app.widgets.text import plain_tip
from canthus_app.wording import taken


class PhotoStrip(ThumbnailList):
    """Each caption is the angle between that head and the one on the other side."""

    def __init__(self, examine_state: ExamineState, index: int) -> None:
        super().__init__(f"All {SIDES[index]} photos", upright=True)
        self._examine_state, self._index = examine_state, index
        self.currentRowChanged.connect(self._choose)
        examine_state.sides_changed.connect(self._follow)
        examine_state.edited.connect(self._follow)

    def _follow(self) -> None:
        examine_state, index = self._examine_state, self._index
        photos = [] if index and examine_state.covered else examine_state.photos(index)
        own, other = examine_state.sides[index], examine_state.sides[1 - index]
        wanted = other.exhibit.face if other and not examine_state.covered else None
        ordered = by_pose(photos, wanted) if photos[1:] else []
        self.setVisible(bool(ordered))
        with QSignalBlocker(self):
            self.fill(examine_state.case_state.case, ordered)
            for place, each in enumerate(ordered):
                angle = pose_difference(each.face, wanted)
                self.item(place).setText("" if math.isinf(angle) else f"{angle:.0f}°")
                self.item(place).setToolTip(plain_tip(self._about(each, angle)))
                if own and own.exhibit.picture == each.picture and not examine_state.loading.busy:
                    self.setCurrentRow(place)

    def _about(self, exhibit: Exhibit, angle: float) -> str:
        """A gallery's file name may be the person's name."""
        hidden = self._examine_state.blind and exhibit.subject_id
        lines = [
            "" if hidden else PureWindowsPath(exhibit.picture.name).name,
            taken(exhibit.picture.captured),
            "" if math.isinf(angle) else f"{angle:.0f}° from the other side's pose",
        ]
        return "\n".join(filter(None, lines))

    def _choose(self, place: int) -> None:
        if place >= 0:
            chosen = self.exhibits[place]
            self._examine_state.show_photos(*((None, chosen) if self._index else (chosen, None)))
