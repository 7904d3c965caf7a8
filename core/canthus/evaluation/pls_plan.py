"""Which of the PLS paper's experiments an evaluation repeats. It loads at once, for `--help`."""

from dataclasses import dataclass
from pathlib import Path

from canthus.errors import InputError

PLS = "pls"  # the matcher's name
# Each setting's name in the paper, and what its ensemble is trained on.
PLS_SETTINGS = {
    "random": ("Random", "pairs drawn from all the other folds"),
    "one-f-m": ("One-F-M", "the other folds, one for each model"),
    "dev-eval": ("Dev-Eval", "a development part of the same set, without the people under test"),
    "cross": ("Cross", "another set of photos"),
}
TRAINED_ELSEWHERE = ("dev-eval", "cross")


@dataclass(frozen=True)
class PlsPlan:
    """The defaults measure the `pls` matcher as it is installed."""

    setting: str | None = None  # of `PLS_SETTINGS`: train an ensemble of the paper's size so
    training: Path | None = None  # a folder of people or a pair list, for Dev-Eval and Cross
    votes: bool = False  # score by the share of votes, as the paper does, not by the mean response

    def __post_init__(self) -> None:
        object.__setattr__(self, "training", self.training and Path(self.training))
        if self.setting is not None and self.setting not in PLS_SETTINGS:
            raise InputError(
                f"PLS has no setting named {self.setting!r}. "
                f"Choose one of {', '.join(PLS_SETTINGS)}."
            )
        if (self.setting in TRAINED_ELSEWHERE) != (self.training is not None):
            raise InputError(
                "PLS's Dev-Eval and Cross settings need a folder or a pair list to train on, and "
                "the other settings take none."
            )

    def __bool__(self) -> bool:
        return bool(self.setting or self.votes)

    @property
    def needs_folds(self) -> bool:
        return self.setting is not None and self.setting not in TRAINED_ELSEWHERE

    def remarks(self) -> list[str]:
        remarks = []
        if self.setting:
            name, trained_on = PLS_SETTINGS[self.setting]
            source = f" ({self.training.name})" if self.training else ""
            remarks.append(
                f"PLS was trained in its paper's {name} setting, on {trained_on}{source}."
            )
        if self.votes:
            remarks.append("PLS scored each pair by the share of its models that vote “same”.")
        if self:
            remarks.append("PLS's searches and likelihood ratios are the installed matcher's.")
        return remarks
