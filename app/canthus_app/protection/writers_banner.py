"""Says across the window for whom a change is waiting, and whose edit of the case was replaced."""

import logging

from PySide6.QtCore import Signal

from canthus_app.widgets.notice import Notice


class WritersBanner(Notice):
    """Shows what the engine logs under one name, from any thread. An empty message clears it."""

    said = Signal(str)

    def __init__(self, logger_name: str) -> None:
        super().__init__()
        logger, handler = logging.getLogger(logger_name), _BannerHandler(self)
        logger.setLevel(logging.INFO)
        logger.addHandler(handler)
        self.destroyed.connect(lambda: logger.removeHandler(handler))
        self.said.connect(self.warning)


class _BannerHandler(logging.Handler):
    def __init__(self, banner: WritersBanner) -> None:
        super().__init__()
        self._banner = banner

    def emit(self, record: logging.LogRecord) -> None:
        self._banner.said.emit(record.getMessage())
