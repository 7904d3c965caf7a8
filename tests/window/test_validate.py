import shutil

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QFileDialog

from canthus.evaluation.plan import SearchPlan
from canthus.evaluation.pls_plan import PlsPlan
from canthus.workflows.demo import PEOPLE, SECOND


@pytest.fixture
def people(tmp_path):
    folder = tmp_path / "people"
    for person in sorted(PEOPLE.iterdir())[:4]:
        shutil.copytree(person, folder / person.name)
        shutil.copytree(SECOND / person.name, folder / person.name, dirs_exist_ok=True)
    return folder


@pytest.fixture
def pick_folder(monkeypatch):
    return lambda path: monkeypatch.setattr(
        QFileDialog, "getExistingDirectory", lambda *_: str(path)
    )


def column(table, heading):
    headings = [table.horizontalHeaderItem(n).text() for n in range(table.columnCount())]
    return [table.item(row, headings.index(heading)).text() for row in range(table.rowCount())]


def test_from_a_folder_to_figures_curves_and_files(
    window, validate, people, pick_folder, click, wait, qtbot, tmp_path
):
    protocol, table, views = validate.protocol, validate.figures.table, validate.curves.views

    def drawn():
        return not any(view.job.busy for view in views.values())

    assert "Choose or drop a folder" in validate.empty.advice.text()
    assert not protocol.run_button.isEnabled() and not validate.failures.isVisible()
    (min(people.iterdir()) / "smiling.jpg").write_bytes(b"cut short")
    pick_folder(people)
    click(protocol.folder_button)
    for name in ("fused", "spartans"):
        click(protocol.matchers[name], QPoint(8, protocol.matchers[name].height() // 2))
    click(protocol.run_button)
    wait(lambda: validate.evaluation and drawn())

    wait(validate.searches.table.rowCount)
    assert column(validate.searches.table, "First") == ["75.0%", "75.0%"]
    click(validate.choice, validate.choice.tabRect(1).center())
    assert column(table, "Matcher") == ["Deep", "PLS"]
    assert column(table, "Rank-1") == ["75.00%", "75.00%"]
    assert column(table, "VR at 0.1% FAR") == ["-", "-"]
    assert "Choose a higher FAR" in validate.figures.notes.text()
    assert validate.failures.isVisible()
    assert validate.failures.files.topLevelItem(0).text(1) == "Unreadable"
    assert [len(view.plot.getPlotItem().listDataItems()) for view in views.values()] == [2] * 4
    assert window.minimumSizeHint().width() <= 1366 and window.minimumSizeHint().height() <= 700

    qtbot.keyClicks(protocol.far, "10")
    assert column(table, "VR at 10% FAR") == ["75.00%", "75.00%"]
    click(table.viewport(), table.visualItemRect(table.item(1, 0)).center())
    click(validate.curves.choice, validate.curves.choice.tabRect(4).center())
    wait(drawn)
    assert [view.title.text() for view in views.values() if view.isVisible()] == ["Scores of PLS"]

    pick_folder(tmp_path)
    click(validate.export_button)
    wait(validate.notice.text)
    [folder] = tmp_path.glob("Evaluation *")
    assert str(folder) in validate.notice.text()
    assert {"roc.png", "det.png", "cmc.png", "figures.csv"} < {f.name for f in folder.iterdir()}

    click(protocol.matchers["pls"], QPoint(8, protocol.matchers["pls"].height() // 2))
    click(protocol.run_button)  # the selected row is about to go
    wait(lambda: table.rowCount() == 1 and drawn())
    assert views["Scores"].title.text() == "Scores of Deep"


def test_a_run_can_be_stopped_and_a_bad_list_says_why(validate, people, click, wait, tmp_path):
    protocol = validate.protocol
    assert validate.receive_files([people])
    click(protocol.run_button)
    assert validate.unfinished_work() and not protocol.folder_button.isEnabled()
    protocol.progress.show()  # as it does by itself in a longer run
    click(protocol.progress.cancel_button)
    wait(lambda: not validate.job.busy)
    assert validate.evaluation is None
    assert protocol.notice.text() == "The run was stopped."

    (tmp_path / "pairs.txt").write_text("1\nAnn 1 two\n")
    assert validate.receive_files([tmp_path / "pairs.txt"])
    click(protocol.run_button)
    wait(protocol.notice.text)
    assert protocol.notice.text().startswith("pairs.txt, line 2")
    assert protocol.run_button.isEnabled()


def test_the_open_gallery_is_measured_and_its_wrong_leads_are_shown(
    window, validate, gallery_file, people, pick_folder, click, wait, qtbot, tmp_path
):
    protocol, page = validate.protocol, validate.searches
    assert not protocol.gallery.isEnabled()
    window.state.open_gallery(gallery_file)
    wait(protocol.gallery.isEnabled)
    click(protocol.gallery, QPoint(8, protocol.gallery.height() // 2))
    assert protocol.plan() == SearchPlan()
    min(people.iterdir()).rename(people / "Mislabelled &")
    assert validate.receive_files([people])
    click(protocol.run_button)
    wait(page.table.rowCount)
    assert column(page.table, "Found")[0].startswith("100.0% (")
    assert not validate.choice.isTabEnabled(1) and not validate.adopt_button.isEnabled()
    assert page.wrong_leads.searches.topLevelItem(0).text(0) == "Mislabelled &"
    wait(lambda: all(side.view.pixels is not None for side in page.wrong_leads.sides))
    assert window.minimumSizeHint().width() <= 1366 and window.minimumSizeHint().height() <= 700

    qtbot.keyClicks(page.by, "By c")
    wait(lambda: "Clean" in column(page.table, "Group"))
    pick_folder(tmp_path)
    click(validate.export_button)
    wait(validate.notice.text)
    assert list(tmp_path.glob("Evaluation */searches.csv"))

    window.state.gallery_changed.emit()
    assert validate.evaluation is None and not page.wrong_leads.searches.topLevelItemCount()


def test_a_pair_list_offers_the_experiments_of_pls(
    window, validate, people, pick_folder, click, qtbot
):
    protocol, pls = validate.protocol, validate.protocol.pls
    protocol.choose(people / "pairs.txt")
    qtbot.keyClicks(pls.score, "Share")
    qtbot.keyClicks(pls.setting, "Cross")
    assert not protocol.run_button.isEnabled()
    pick_folder(people)
    click(pls.folder_button)
    assert protocol.run_button.isEnabled()
    assert protocol.plan().pls == PlsPlan("cross", people, votes=True)
    assert window.minimumSizeHint().height() <= 700
    protocol.choose(people)
    assert not pls.setting.isVisible() and not pls.folder_button.isVisible()
    assert not protocol.plan().pls
