"""Failures that a user can act on. Their messages are shown as they are."""


class CanthusError(Exception):
    """Says in plain words what went wrong and, where possible, what to do."""


class InputError(CanthusError):
    """One input cannot be used. The rest of its batch goes on."""


class GalleryError(CanthusError):
    """The gallery cannot be opened or changed."""
