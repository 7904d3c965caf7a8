import shutil

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLabel

from canthus.media.photo import read_photo
from canthus.progress import finish
from canthus.workflows.compare import compare
from canthus.workflows.demo import PEOPLE, SECOND
from canthus_app.validate import calibrations
from canthus_app.validate.adopt_dialog import AdoptDialog
from canthus_app.widgets.ratio_view import RatioView

PAIR = SECOND / "Demo Alder" / "smiling.jpg", PEOPLE / "Demo Alder" / "neutral.jpg"


@pytest.fixture
def compared(engine, tmp_path, monkeypatch):
    monkeypatch.setattr(engine, "models", tmp_path / "models")

    def compared(*paths):
        photos = (read_photo(path).pixels for path in paths)
        return finish(compare(engine, *((each, engine.finder.find(each)[0]) for each in photos)))

    return compared


def test_the_pair_is_marked_on_both_distributions_or_on_the_psr_alone(qtbot, compared):
    view, comparison = RatioView(), compared(*PAIR)
    qtbot.addWidget(view)
    view.show()
    view.display(comparison)
    score, psr = view.distributions.score, view.distributions.psr
    assert score.mark.getData()[0][0] == comparison.score
    assert psr.mark.getData()[0][0] == comparison.psr
    assert view.words.text() == "The score alone gives strong support for one person"
    assert "of different people, fewer than 1 (Canthus general 3" in score.reading

    view.display(compared(PAIR[0], PAIR[0]))
    assert (view.figure.text(), view.words.isVisible()) == ("No likelihood ratio", False)
    assert "one photo" in view.meaning.text() and psr.isVisible() and not score.isVisible()


def test_calibrate_adopt_and_withdraw_by_clicks(
    compared, validate, click, wait, qtbot, tmp_path, monkeypatch
):
    for person in sorted(PEOPLE.iterdir())[:20]:
        for source in (person, SECOND / person.name):
            shutil.copytree(source, tmp_path / "people" / person.name, dirs_exist_ok=True)
    protocol, curves, panel = validate.protocol, validate.curves, validate.calibrations
    assert not validate.adopt_button.isEnabled()
    protocol.choose(tmp_path / "people")
    for name in ("deep", "spartans", "pls"):
        click(protocol.matchers[name], QPoint(8, protocol.matchers[name].height() // 2))
    click(protocol.run_button)
    wait(lambda: validate.evaluation)
    click(validate.choice, validate.choice.tabRect(1).center())
    click(curves.choice, curves.choice.tabRect(curves.choice.count() - 1).center())
    assert 0 < float(curves.ratios.table.item(0, 2).text()) < 0.3
    for view in (curves.ratios.left_out, curves.ratios.in_use):
        wait(lambda view=view: not view.job.busy)
        assert view.isVisible() and len(view.plot.getPlotItem().listDataItems()) == 2

    click(validate.adopt_button)
    dialog = validate.findChild(AdoptDialog)
    assert any(" Fused" in label.text() for label in dialog.findChildren(QLabel))
    assert not any("fused:" in label.text() for label in dialog.findChildren(QLabel))
    qtbot.keyClicks(dialog.focusWidget(), "<b>Ours")
    click(dialog.proceed)
    wait(lambda: "who is in the photos" in dialog.notice.text())
    qtbot.keyClicks(dialog.population, "Composites")
    click(dialog.proceed)
    wait(lambda: panel.names.topLevelItemCount() == 2)
    assert compared(*PAIR).ratio.calibration.name == panel.names.currentItem().text(0) == "<b>Ours"

    monkeypatch.setattr(calibrations, "confirm", lambda *_: True)
    click(panel.withdraw_button)
    wait(lambda: panel.names.topLevelItemCount() == 1)
    assert not compared(*PAIR).ratio.calibration.adopted and not panel.withdraw_button.isVisible()
