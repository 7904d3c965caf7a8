"""What every place that runs the engine offers."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Protocol, TypeVar

from canthus.engine import Engine
from canthus.errors import CanthusError, InputError

Result = TypeVar("Result")


class Pool(Protocol):
    @property
    def size(self) -> int:
        """How many calls run at once."""

    def submit(self, call: Callable[[Engine], Result]) -> "Future[Result | InputError]":
        """The future raises only where the whole job must stop."""

    def close(self) -> None:
        """Abandon the calls that have not finished."""


def attempt(call: Callable[[Engine], Result], engine: Engine) -> Result | InputError:
    """Whatever one photo does to the engine is that photo's failure, and not its batch's."""
    try:
        _ = engine.finder, engine.describers  # loaded first, so that no photo takes the blame
    except CanthusError:
        raise
    except Exception as error:
        raise CanthusError(f"The models cannot be loaded: {error}") from error
    try:
        return call(engine)
    except InputError as error:
        return error
    except CanthusError:
        raise
    except Exception as error:
        return InputError(f"The photo could not be analysed: {type(error).__name__}: {error}.")


def stopped_worker() -> InputError:
    return InputError("The photo stopped the process that analysed it, perhaps for lack of memory.")
