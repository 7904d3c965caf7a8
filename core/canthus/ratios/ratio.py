"""One score as a likelihood ratio, from the first calibration that fits."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from canthus.ratios import scale
from canthus.ratios.calibration import Calibration, Fit

IN_WORDS = "In words"  # the fact that reports omit, since examiners' opinions have such words


@dataclass(frozen=True)
class LikelihoodRatio:
    log10_lr: float
    calibration: Calibration
    fit: Fit
    matcher: str  # its title

    @property
    def bounded(self) -> bool:
        """Whether the score lies beyond what the calibration's data can tell apart."""
        return self.log10_lr in (self.fit.curve.lowest, self.fit.curve.highest)

    @property
    def figure(self) -> str:
        """As "320", "1/45" or "2,400 (the calibration's limit)"."""
        return scale.figure(self.log10_lr) + (" (the calibration's limit)" if self.bounded else "")

    @property
    def verbal(self) -> str:
        return scale.verbal(self.log10_lr)

    @property
    def meaning(self) -> str:
        return scale.meaning(self.log10_lr)

    @property
    def facts(self) -> tuple[tuple[str, str], ...]:
        """Everything that must be printed with it, but for `scale.SCALE`."""
        fit, adopted = self.fit, self.calibration.adopted[:10]
        limits = (scale.figure(end) for end in (fit.curve.lowest, fit.curve.highest))
        return (
            ("Likelihood ratio", self.figure),
            (IN_WORDS, self.verbal),
            ("Meaning", self.meaning),
            ("Calibration", self.calibration.name + (adopted and f", adopted {adopted}")),
            ("Fitted for", f"{self.matcher}: {fit.conditions}"),
            ("Population", self.calibration.population),
            ("Fitted on", fit.extent),
            ("Limits", " to ".join(limits)),
            ("Cllr", f"{fit.cllr:.3f} on people left out of the fit (0 is perfect, 1 is useless)"),
        )


def find_fit(
    version: str, conditions: str, calibrations: Iterable[Calibration]
) -> tuple[Calibration, Fit] | None:
    every = ((calibration, fit) for calibration in calibrations for fit in calibration.fits)
    return next(
        ((c, f) for c, f in every if (f.version, f.conditions) == (version, conditions)), None
    )


def ratio_of(
    score: float,
    version: str,
    conditions: str,
    calibrations: Iterable[Calibration],
    title: str = "",
) -> LikelihoodRatio | None:
    found = find_fit(version, conditions, calibrations)
    if not found:
        return None
    return LikelihoodRatio(
        float(found[1].curve(np.array(score))), *found, title or found[1].matcher
    )


def outdated(version: str, calibrations: Iterable[Calibration]) -> list[str]:
    """A remark on each that was fitted for this matcher when its models were others."""
    matcher = version.partition(" ")[0]
    return [
        f"The calibration {each.name} was made for another version of {matcher}, and is not used."
        for each in calibrations
        if any(fit.matcher == matcher and fit.version != version for fit in each.fits)
    ]
