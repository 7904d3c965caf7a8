"""Which form each stage takes. The defaults are the recipe of the `spartans` matcher."""

from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

from canthus.matchers.spartans.walsh import Pattern

Alignment: TypeAlias = Literal["levelled", "frontal", "shape-free"]
Encoding: TypeAlias = Literal["pixels", "codes", "bits", "soft bits", "code histograms"]
Extra: TypeAlias = Literal["colour", "gradients", "shape"]
Filters: TypeAlias = Literal["mace", "ecpsdf", "max", "min", "sum"]
Metric: TypeAlias = Literal["hinge", "whitening"]


@dataclass(frozen=True)
class Features:
    """From a photo to its high-dimensional feature."""

    alignment: Alignment = "shape-free"
    encoding: Encoding = "soft bits"
    patterns: tuple[Pattern, ...] = tuple(Pattern(3, 4, dilation=step) for step in (1, 2, 4))
    mirror: bool = True  # average the two halves of the face
    extras: tuple[Extra, ...] = ("colour", "gradients", "shape")


@dataclass(frozen=True)
class Recipe:
    """None leaves a stage out."""

    features: Features = Features()
    selected: int | None = None  # features that LapAOFS keeps
    subspace: int | None = 640  # principal axes; without them the filters use Fourier's
    filters: Filters | None = "mace"  # one kernel filter, or a pooling of both
    most_filters: int = 1500  # of each kind; further generic people only train the other stages
    sigma: float = 1.4  # the RBF kernel's, between unit vectors
    noise: float = 1.0  # white noise added to MACE's power spectrum, in units of its mean
    ridge: float = 3.0  # how far the filters' constraints may give
    reduced_support: bool = True  # the kernel sees one view a person, not all of them
    size: int | None = 512  # the template's
    metric: Metric = "whitening"  # learned last, from pairs; a model also works without one

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "Recipe":
        """The inverse of `dataclasses.asdict`, after a trip through JSON."""
        features = saved["features"]
        features = features | {
            "patterns": tuple(Pattern(**pattern) for pattern in features["patterns"]),
            "extras": tuple(features["extras"]),
        }
        return replace(cls(**saved), features=Features(**features))


# Every stage of the paper, each in the form that measured best on LFW View 1.
EVERY_STAGE = Recipe(
    Features(
        encoding="code histograms",
        patterns=(
            Pattern(3, 4, dilation=2),
            Pattern(5, 4),
            Pattern(7, 4),
            Pattern(5, 4, dilation=2),
        ),
    ),
    selected=6400,
    subspace=448,
    filters="max",
    most_filters=900,
    noise=0.5,
    size=448,
    metric="hinge",
)
# The paper read word for word: three sizes, each with two off-centre pivots and two bases.
_PATTERNS = tuple(Pattern(k, pivot, base) for k in (3, 5, 7) for pivot, base in ((1, 2), (k, 1.3)))
PAPER = Recipe(
    Features("levelled", "codes", _PATTERNS, mirror=False, extras=()),
    selected=6400,
    subspace=None,
    filters="max",
    noise=0.0,
    ridge=0.0,
    reduced_support=False,
    metric="hinge",
)
RECIPES = {"default": Recipe(), "paper": EVERY_STAGE, "literal": PAPER}
