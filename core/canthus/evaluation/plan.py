"""What the user asks an evaluation to measure."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from canthus.errors import InputError
from canthus.evaluation.pls_plan import PLS, PlsPlan
from canthus.matchers.families import DEFAULT

DEFAULT_FAR = 0.001
DEFAULT_FALSE_ALARM_RATE = 0.01
DEFAULT_SAMPLE = 1000  # people


@dataclass(frozen=True)
class EvaluationPlan:
    source: Path  # a folder with a sub-folder for each person, or a pair list
    matchers: tuple[str, ...]
    photos: Path | None = None  # a pair list's people, where they are not beside it
    face: Literal["centre", "largest"] = "centre"  # the labelled one of several
    aspect: float | None = None  # of every photo's pixels, in place of what its file states
    false_alarm_rate: float = DEFAULT_FALSE_ALARM_RATE  # this and `sample` are a `SearchPlan`'s
    sample: int = DEFAULT_SAMPLE
    reference: str = ""  # which photo of each person in a folder is enrolled: a `ReferenceRule`'s
    pls: PlsPlan = field(default_factory=PlsPlan)

    def __post_init__(self) -> None:
        object.__setattr__(self, "source", Path(self.source))  # a program may give it as text
        object.__setattr__(self, "photos", self.photos and Path(self.photos))
        if self.pls and PLS not in self.matchers:
            raise InputError("PLS's setting and its votes need pls among the matchers.")

    @property
    def searches(self) -> "SearchPlan":
        settings = self.face, self.aspect, self.false_alarm_rate, self.sample
        return SearchPlan(self.source, self.matchers, *settings)


@dataclass(frozen=True)
class SearchPlan:
    probes: Path | None = None  # a folder of people; without one, the gallery's own photos
    matchers: tuple[str, ...] = (DEFAULT,)
    face: Literal["centre", "largest"] = "centre"
    aspect: float | None = None
    false_alarm_rate: float = DEFAULT_FALSE_ALARM_RATE  # as a search sets it
    sample: int = DEFAULT_SAMPLE  # the most people who are searched for, for each figure

    def __post_init__(self) -> None:
        object.__setattr__(self, "probes", self.probes and Path(self.probes))
        if not (self.matchers and self.sample >= 1 and 0 < self.false_alarm_rate < 1):
            raise InputError(
                "Measuring a search needs a matcher, a sample of 1 or more, and a rate between "
                "0 and 1."
            )
