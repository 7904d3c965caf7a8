"""How long a job still has to run, judged by its progress so far."""

from time import monotonic

from canthus.progress import Progress

SETTLING = 3.0  # seconds before the rate means anything


class TimeLeft:
    """Call it with every report. It answers "about 3 min left", or "" while it cannot tell."""

    def __init__(self) -> None:
        self._began, self._first = 0.0, Progress("")  # the start of the present stage

    def __call__(self, progress: Progress) -> str:
        now = monotonic()
        # Until something is done, the time is start-up and says nothing about the rate.
        if progress.total != self._first.total or not 0 < self._first.done <= progress.done:
            self._began, self._first = now, progress
        elapsed, made = now - self._began, progress.done - self._first.done
        if elapsed < SETTLING or not made or progress.done >= progress.total:
            return ""
        seconds = elapsed / made * (progress.total - progress.done)
        if seconds < 90:
            return f"about {max(5, 5 * round(seconds / 5))} s left"
        if seconds < 5400:
            return f"about {round(seconds / 60)} min left"
        return f"about {seconds / 3600:.1f} h left"
