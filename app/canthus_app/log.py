"""The log file, which holds the details of unexpected failures."""

import logging
import traceback
from functools import cache
from logging.handlers import RotatingFileHandler
from pathlib import Path

from platformdirs import user_log_path


def log_file() -> Path:
    return user_log_path("canthus", appauthor=False) / "canthus.log"


@cache
def _logger(file: Path) -> logging.Logger:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    handler = RotatingFileHandler(file, maxBytes=1_000_000, backupCount=1, encoding="utf-8")
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    logger = logging.Logger("canthus")
    logger.addHandler(handler)
    return logger


def explain(error: BaseException) -> str:
    """Log an unexpected failure, and return what to tell the user.

    The log gets the type and the place, but not the message: that may name a subject, and the log
    outlives an erasure.
    """
    summary = f"Something unexpected went wrong: {type(error).__name__}: {error}."
    if isinstance(error, OSError) and error.strerror:  # the system has said what is wrong
        summary = f"Could not use {error.filename or 'a file'}: {error.strerror}."
    place = "".join(traceback.format_tb(error.__traceback__))
    try:
        _logger(log_file()).error("%s\n%s", type(error).__name__, place)
    except OSError:
        return summary
    return f"{summary} The details are in {log_file()}"
