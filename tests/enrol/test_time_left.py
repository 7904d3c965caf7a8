from canthus.progress import Progress
from canthus.workers import time_left


def test_time_left_follows_the_rate_and_ignores_start_up_and_earlier_stages(monkeypatch):
    estimate = time_left.TimeLeft()

    def at(seconds, done, total):
        monkeypatch.setattr(time_left, "monotonic", lambda: seconds)
        return estimate(Progress("", done, total))

    assert [at(0, 0, 1000), at(60, 100, 1000), at(61, 110, 1000)] == ["", "", ""]
    assert at(80, 300, 1000) == "about 70 s left"
    assert [at(81, 1, 611), at(91, 11, 611)] == ["", "about 10 min left"]
