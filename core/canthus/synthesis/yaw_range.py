"""The poses that a photo can give."""

from dataclasses import dataclass

from canthus.face.shape import PROFILE
from canthus.synthesis.render import MAX_YAW

_TURNED_BACK = 10.0  # degrees by which a profile can be turned towards the front


@dataclass(frozen=True)
class YawRange:
    """The yaws, in degrees, at which a view can be synthesized from one photo."""

    lowest: float = -MAX_YAW
    highest: float = MAX_YAW

    @classmethod
    def of(cls, yaw: float) -> "YawRange":
        """A photo that gives a frontal view gives every other. A profile stays a profile."""
        if abs(yaw) <= PROFILE:
            return cls()
        nearest = min(abs(yaw) - _TURNED_BACK, MAX_YAW)
        return cls(nearest, MAX_YAW) if yaw > 0 else cls(-MAX_YAW, -nearest)

    def __contains__(self, yaw: float) -> bool:
        return self.lowest <= yaw <= self.highest

    @property
    def frontal(self) -> bool:
        return 0 in self
