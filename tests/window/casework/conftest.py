import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMessageBox

from canthus.workflows.demo import PEOPLE, SECOND


@pytest.fixture
def answers(monkeypatch):
    """Message boxes get the first of `.buttons` that they have. `.asked` keeps their texts."""

    class Answers:
        def __init__(self):
            self.asked, self.buttons = [], ["Discard", "Leave", "Record the decision"]

    def answer(box):
        state.asked.append(box.text())
        buttons = {each.text().replace("&", ""): each for each in box.buttons()}
        pressed = next(buttons[text] for text in state.buttons if text in buttons)
        pressed.click()
        return box.standardButton(pressed)

    state = Answers()
    monkeypatch.setattr(QMessageBox, "exec", answer)
    return state


@pytest.fixture
def window(answers, new_window):
    return new_window()


@pytest.fixture
def under_examination(wait, click):
    """The Examine workspace, once it is in sight with both photos. The analysis is skipped."""

    def under_examination(window, uncover=True):
        tab = window.tabs[2]
        wait(lambda: tab.isVisible() and tab.workspace and all(tab.workspace.examine_state.sides))
        if uncover and (button := tab.workspace.photos.panes[1].uncover).isVisible():
            click(button)
        return tab.workspace

    return under_examination


@pytest.fixture
def page(click):
    def page(examine, title):
        tabs = examine.findings.tabs
        index = [tabs.tabText(n) for n in range(tabs.count())].index(title)
        click(tabs, tabs.tabRect(index).center())
        return getattr(examine.findings, title.lower())

    return page


@pytest.fixture
def tick(click):
    return lambda box: click(box, QPoint(8, box.height() // 2))


@pytest.fixture
def opine(page, tick, click, qtbot):
    def opine(examine, step, examiner):
        form = page(examine, "Opinion").form
        qtbot.wait(1)  # for the form to be laid out
        assert not any(each.isChecked() for each in form.steps.values())
        assert not form.record.isEnabled()
        tick(form.steps[step])
        form.examiner.clear()
        qtbot.keyClicks(form.examiner, examiner)
        click(form.record)

    return opine


@pytest.fixture
def covered_pair(window, turn_to, under_examination):
    """Examine, on two photos of one person and with no gallery."""
    photos = [SECOND / "Demo Alder" / "smiling.jpg", PEOPLE / "Demo Alder" / "neutral.jpg"]
    turn_to(window, "Examine").receive_files(photos)
    return under_examination(window, uncover=False)


@pytest.fixture
def pair(window, covered_pair, under_examination):
    return under_examination(window)


@pytest.fixture
def listed(workspace, demo, wait):
    """Search, once the masked probe's list is in the case."""
    workspace.receive_files([demo.probes["masked"].path])
    wait(lambda: workspace.search.record)
    return workspace


@pytest.fixture
def contents(window):
    def contents():
        window.state.case_state.settle()
        return window.state.case_state.case.contents

    return contents
