import shutil

from canthus.fitting import division
from canthus.workflows import fit, fit_photos
from canthus.workflows.demo import PEOPLE, SECOND
from canthus_app.validate import matchers_panel


def test_fit_adopt_and_withdraw_by_clicks(window, request, click, wait, tmp_path, monkeypatch):
    monkeypatch.setenv("CANTHUS_MODELS", str(tmp_path / "models"))
    monkeypatch.setattr(division, "LEAST_PEOPLE", 6)
    monkeypatch.setattr(fit, "LEAST_IN_A_PART", 2)
    monkeypatch.setattr(fit_photos, "MOST_HANDICAPPED", 0)
    monkeypatch.setattr(matchers_panel, "confirm", lambda *_: True)
    for person in sorted(PEOPLE.iterdir())[:6]:
        shutil.copytree(person, folder := tmp_path / "people" / person.name)
        shutil.copytree(SECOND / person.name, folder, dirs_exist_ok=True)
    window.state.reload_engine()
    validate = request.getfixturevalue("validate")  # only now, with the new models folder
    validate.receive_files([tmp_path / "people"])
    panel = validate.matchers
    click(panel.fit_button)
    dialog = panel.dialog
    click(dialog.proceed)
    assert "needs a name" in dialog.notice.text()
    dialog.name.setText("Custody")
    dialog.population.setText("People who do not exist")
    click(dialog.proceed)
    wait(lambda: not dialog.job.busy)
    assert dialog.table.item(0, 1).text().startswith("100.0%"), dialog.notice.text()
    assert (dialog.proceed.text(), dialog.notice.text()) == ("Adopt", "")
    click(dialog.proceed)
    wait(lambda: panel.withdraw_button.isVisible())
    assert window.state.engine().matcher().title == "Fused, Custody"
    click(panel.withdraw_button)
    wait(lambda: not panel.withdraw_button.isVisible())
    assert window.state.engine().matcher().name == "fused:deep"
