"""Angles, dates and times as the panels say them."""

from datetime import date

from canthus.media.video import clock


def signed(value: float, digits: int = 0) -> str:
    """With a true minus sign, and never minus zero."""
    return f"{value:z.{digits}f}".replace("-", "−")


def degrees(angle: float) -> str:
    return f"{signed(angle)}°"


def share(part: float) -> str:
    """Of a whole of 1. It has no percent sign, which beside a face would read as a confidence."""
    return "0" if not part else "under 0.01" if part < 0.005 else f"{part:.2f}"


def taken(captured: date | None) -> str:
    return f"Taken {captured.isoformat()}" if captured else "No capture date"


def place_in_file(page: int | None, seconds: float | None) -> list[tuple[str, str]]:
    facts = [("Page", str(page))] if page else []
    return facts if seconds is None else [*facts, ("Time in video", clock(seconds))]


def span(start: float | None, end: float | None) -> str:
    """`0:01.6 to 0:05.4`, or nothing for a still."""
    if start is None or end is None:
        return ""
    first, last = clock(start)[:-2], clock(end)[:-2]
    return first if first == last else f"{first} to {last}"
