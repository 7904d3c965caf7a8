import threading
from dataclasses import dataclass

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, QObject, Qt
from shiboken6 import delete

from canthus.errors import InputError
from canthus.progress import Progress
from canthus_app.jobs import Job, _relay, drain
from canthus_app.log import log_file
from canthus_app.widgets.progress import JobProgress


@pytest.fixture
def job(qapp):
    owner = QObject()
    yield Job(owner)
    drain()


class Endless:
    def __init__(self):
        self.began, self.closed = threading.Event(), threading.Event()

    def __call__(self):
        try:
            while True:
                self.began.set()
                yield Progress("Working")
                self.closed.wait(0.002)
        finally:
            self.closed.set()


def test_work_runs_in_a_worker_and_its_result_arrives_on_the_windows_thread(job, wait):
    threads = []
    job.start(threading.current_thread, lambda t: threads.extend([t, threading.current_thread()]))
    wait(lambda: threads)
    assert threads[0] is not threading.main_thread()
    assert threads[1] is threading.main_thread()
    assert not job.busy


@pytest.mark.parametrize("late", [lambda: "old", lambda: 1 / 0])
def test_only_the_latest_of_several_starts_is_heard_of(job, wait, late):
    gate, heard = threading.Event(), []
    job.failed.connect(heard.append)
    job.start(lambda: gate.wait() and late(), heard.append)
    job.start(lambda: heard.append("skipped"), heard.append)
    job.start(lambda: "new", heard.append)
    gate.set()
    wait(lambda: not job.busy)
    assert heard == ["new"]


def test_the_cancel_button_closes_the_workflow(job, qtbot, wait):
    work, results, progress = Endless(), [], JobProgress(job)
    qtbot.addWidget(progress)
    job.start(work, results.append)
    wait(progress.isVisible)
    with qtbot.waitSignal(job.cancelled):
        qtbot.mouseClick(progress.cancel_button, Qt.MouseButton.LeftButton)
    assert work.closed.is_set()
    assert not results and not progress.isVisible()


def test_reports_that_carry_data_all_arrive_in_order(job, wait):
    @dataclass(frozen=True)
    class Rows(Progress):
        pass

    reports = []
    job.progressed.connect(reports.append)
    job.start(lambda: (Rows("Enrolling", done, 200) for done in range(200)))
    wait(lambda: not job.busy)
    assert [report.done for report in reports] == list(range(200))


def test_errors_come_in_plain_words_and_only_surprises_are_logged(job, qtbot):
    def refuse():
        raise InputError("a.jpg is empty.")

    with qtbot.waitSignal(job.failed) as refusal:
        job.start(refuse)
    with qtbot.waitSignal(job.failed) as surprise:
        job.start(lambda: 1 / 0)
    assert refusal.args == ["a.jpg is empty."]
    assert str(log_file()) in surprise.args[0]
    assert "ZeroDivisionError" in log_file().read_text()


def test_deleting_the_owner_stops_the_work(qapp, wait):
    owner, work = QObject(), Endless()
    Job(owner).start(work)
    wait(work.began.is_set)
    delete(owner)
    wait(work.closed.is_set)
    drain()
    assert not [thread for thread in threading.enumerate() if thread.name == "job"]


def test_draining_also_stops_what_an_ending_starts(job):
    other, first, second = Job(job), Endless(), Endless()
    job.ended.connect(lambda: other.start(second))
    job.start(first)
    first.began.wait()
    drain()
    assert first.closed.is_set()
    assert not job.busy and not other.busy


def test_results_that_arrive_together_leave_turns_for_the_window(qapp, wait, monkeypatch):
    def done(_):
        seen.append("result")
        QCoreApplication.postEvent(owner, QEvent(QEvent.Type.User))

    class Owner(QObject):
        def customEvent(self, event):
            seen.append("event")

    monkeypatch.setattr("canthus_app.jobs.TURN", 0)
    owner, seen = Owner(), []
    for _ in range(3):
        Job(owner).start(lambda: None, done)
    _relay().starter.submit(lambda: None).result()
    for thread in _relay().running.values():
        thread.join()
    wait(lambda: len(seen) == 6)
    assert seen == ["result", "event"] * 3


def test_results_arrive_while_another_waits_in_a_dialog(job, wait):
    def ask(_):
        loop = QEventLoop()
        Job(job).start(lambda: None, lambda _: loop.quit())
        seen.append(loop.exec())

    seen = []
    job.start(lambda: None, ask)
    wait(lambda: seen)
