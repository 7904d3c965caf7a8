"""The Canthus engine: forensic face comparison as a library. It imports no Qt.

`enrol`, `search`, `compare` and `triage` do the common jobs. They load on first use, so that
importing the package costs nothing.
"""

from canthus.errors import CanthusError

TYPE_CHECKING = False  # as `typing` has it, without the time that importing that module takes
if TYPE_CHECKING:
    from canthus.engine import Engine
    from canthus.gallery.gallery import Gallery
    from canthus.library import compare, enrol, search, triage

__all__ = ["CanthusError", "Engine", "Gallery", "compare", "enrol", "search", "triage"]
_MODULES = {"Engine": "engine", "Gallery": "gallery.gallery"}  # the calls are in `library`


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'canthus' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"canthus.{_MODULES.get(name, 'library')}"), name)


def __dir__() -> list[str]:
    return __all__
