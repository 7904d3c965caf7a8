"""The error rates that reports quote, and only for pairs like those they were measured on."""

from dataclasses import dataclass

NONE = "No error rates have been measured for this matcher on photos like these."


@dataclass(frozen=True)
class ErrorRates:
    """Of searches with the false-alarm rate set to 1%."""

    photos: str  # which ones, as "the LFW photos"
    people: int  # enrolled
    false_alarms: float
    missed: float

    @property
    def sentence(self) -> str:
        return (
            f"Measured on {self.photos}, with probes in this condition, {self.people:,} people"
            f" enrolled and the rate set to 1%: {self.false_alarms:.1%} of strangers raised a"
            f" candidate, and {self.missed:.1%} of enrolled people were not found. Other photos can"
            " give other rates."
        )
