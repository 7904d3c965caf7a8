"""The program of a worker process. Calls come pickled on its input, and results go to its output.

It ends when its input does, and so never outlives a parent that is killed.
"""

import os
import pickle
from contextlib import suppress

from canthus.runtime.collector import spare_start_and_exit


def serve() -> None:
    calls, results = os.fdopen(0, "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # what a library prints must not pass for a result
    spare_start_and_exit()

    import cv2

    from canthus.engine import Engine
    from canthus.errors import CanthusError
    from canthus.workers.pool import attempt

    cv2.setNumThreads(1)
    with suppress(EOFError, OSError, pickle.UnpicklingError), results:  # the parent has gone
        engine, result = Engine(pickle.load(calls), threads=1).start_loading(), object()
        while True:  # the first result only tells that the process has started
            pickle.dump(result, results, pickle.HIGHEST_PROTOCOL)
            results.flush()
            try:
                result = attempt(pickle.load(calls), engine)
            except CanthusError as error:
                result = error


if __name__ == "__main__":
    serve()
