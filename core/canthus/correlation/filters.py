"""Synthetic discriminant function filters for views of several channels.

In the Spartans paper, MACE is eq. 13, ECPSDF eq. 15, OTSDF eq. 19 and MVSDF eq. 35.

A view is (channels, height, width), with an even width. Its spectrum keeps only the half that a
real signal needs, and its channels stack into one column of the paper's X.
"""

import numpy as np
from numpy import fft
from numpy.typing import NDArray

from canthus.arrays import Floats
from canthus.correlation.plane import Plane
from canthus.correlation.settings import FilterSettings

Spectrum = NDArray[np.complex64]  # (..., channels, height, width / 2 + 1)

_FLOOR = 1e-6  # of T's mean; a frequency that the views lack must not be divided by zero


def spectrum(views: Floats) -> Spectrum:
    # Only a transform that scales its result stays in single precision, and that is far quicker.
    scaled = fft.rfft2(views, norm="forward")
    return np.asarray(scaled * (views.shape[-2] * views.shape[-1]), np.complex64)


def mean_power(spectra: Spectrum) -> Floats:
    """D of a filter's views, or C of samples of noise, scaled to a mean of 1."""
    power = (spectra.real**2 + spectra.imag**2).mean(0)
    return np.asarray(power / (power.mean() or 1))


def criterion(spectra: Spectrum, noise: Floats, settings: FilterSettings) -> Floats:
    """The diagonal of T, for the filter to minimize h+ T h."""
    if settings.kind == "ecpsdf":
        return np.ones_like(noise)
    share = {"mace": 0.0, "mvsdf": 1.0, "otsdf": settings.trade_off}[settings.kind]
    return (1 - share) * mean_power(spectra) + share * noise + _FLOOR


def design(spectra: Spectrum, noise: Floats, settings: FilterSettings) -> Spectrum:
    """h = T^-1 X (X+ T^-1 X)^-1 u, with u = 1: each view responds with 1 at no shift."""
    count, _, height, columns = spectra.shape
    whitened = spectra * (1 / criterion(spectra, noise, settings))
    # Each column but the first and the last also stands for its missing conjugate.
    weights = np.r_[1, np.full(columns - 2, 2), 1] / (height * 2 * (columns - 1))
    weighted = spectra * weights.astype(np.float32)
    # The real part of X+ T^-1 X is all that is left when the conjugates are added.
    left, right = (x.reshape(count, -1).view(np.float32) for x in (weighted, whitened))
    gram = left @ right.T
    # Least squares, because the views of a blank photo are all alike.
    coefficients = np.linalg.lstsq(gram, np.ones(count))[0].astype(np.complex64)
    return np.tensordot(coefficients, whitened, 1)


def correlate(designed: Spectrum, probe: Spectrum) -> Plane:
    """Eq. 18: ifft2(fft2(probe) conj(H)), summed over the channels."""
    return Plane(fft.fftshift(fft.irfft2((probe * designed.conj()).sum(0))))


def peak_parts(designed: Spectrum, probe: Spectrum, shift: tuple[int, int]) -> Floats:
    """(height, width): what each place of the reference adds to the plane's value at `shift`."""
    moved = np.roll(fft.irfft2(probe), np.negative(shift), (2, 1))
    return np.asarray((fft.irfft2(designed) * moved).sum(0), np.float32)
