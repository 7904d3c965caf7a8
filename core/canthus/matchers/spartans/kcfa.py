"""Kernel class-dependence feature analysis: a correlation filter for each generic person."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from canthus.arrays import Floats
from canthus.matchers.spartans.projection import Projection, unit

_POOLS: dict[str, Callable[..., Floats]] = {"max": np.max, "min": np.min, "sum": np.sum}


@dataclass(frozen=True, eq=False)
class KernelFilters:
    """The responses c of eq. 14 (MACE) or eq. 16 (ECPSDF), through the RBF kernel of eq. 17.

    Calling it gives K(y, X) K(X, X)^-1 U, less its mean over each person's first view.
    """

    gain: Floats  # (d,): D^-1/2 for MACE, ones for ECPSDF
    support: Projection  # to the cosines with the views of X, over sigma squared
    coefficients: Projection  # from the kernel's values to the people's responses

    def __call__(self, spectra: Floats) -> Floats:
        """(n, d) -> (n, people)."""
        return self.coefficients(np.exp(self.support(unit(spectra * self.gain))))


def fourier(rows: Floats) -> Floats:
    """(n, d) -> each row's spectrum, with real and imaginary parts in turn."""
    return np.fft.rfft(rows).astype(np.complex64).view(np.float32)


def mace_gain(spectra: Floats, noise: float, paired: bool) -> Floats:
    """D^-1/2, where D is the mean power spectrum of `spectra` (n, d) plus white noise.

    `paired` says that they come from `fourier`, so that two columns share one frequency.
    """
    power = np.mean(spectra**2, axis=0)
    if paired:
        power = power.reshape(-1, 2).mean(1).repeat(2)
    gain: Floats = (power + max(noise, 1e-9) * power.mean()) ** -0.5
    return gain


def design(
    views: Floats, gain: Floats, sigma: float, ridge: float, reduced_support: bool
) -> KernelFilters:
    """Filters that give 1 on their own person's `views` (people, views, d) and 0 on the rest.

    Between unit vectors the RBF kernel exp(-|x - y|^2 / 2 sigma^2) is exp(x'y / sigma^2) times a
    constant, which the coefficients absorb. With a ridge, or with only each person's first view
    as support, the constraints hold in the least-squares sense.
    """
    people, each, _ = views.shape
    whitened = unit(views * gain)
    rows = whitened.reshape(people * each, -1)
    support = Projection.of((whitened[:, 0] if reduced_support else rows).T / sigma**2)
    kernel = np.exp(support(rows)).astype(np.float64)
    wanted = np.eye(people).repeat(each, axis=0)  # U
    if reduced_support:
        system = kernel.T @ kernel + ridge * each * kernel[::each]
        coefficients = np.linalg.solve(system, kernel.T @ wanted)
    else:
        coefficients = np.linalg.solve(kernel + ridge * each * np.eye(len(rows)), wanted)
    return KernelFilters(gain, support, Projection.of(coefficients, kernel[::each].mean(0)))


def pool(responses: Sequence[Floats], how: str) -> Floats:
    """Eq. 20, CoMax, and its minimum and sum forms. Each filter's responses get one length first,
    or the filter with the larger ones would decide alone."""
    return _POOLS[how]([unit(rows) for rows in responses], axis=0)
