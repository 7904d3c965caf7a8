from PIL import Image
from pypdf import PdfReader

from canthus.casework.laboratory import Laboratory, read_laboratory, save_laboratory
from canthus_app.case.report_dialog import ReportDialog
from canthus_app.report.laboratory_dialog import LaboratoryDialog


def test_a_lead_sheet_is_made_with_the_logo_that_was_just_set(
    window, listed, turn_to, click, tick, wait, save_as, tmp_path, request
):
    request.addfinalizer(lambda: save_laboratory(Laboratory()))
    lead = listed.search.record.candidates[0].exhibit.subject
    save_as(tmp_path / "a.case")
    window.cases.save.trigger()
    details = turn_to(window, "Case").details
    click(details.report)
    dialog = window.findChild(ReportDialog)
    click(dialog.laboratory)
    heading = window.findChild(LaboratoryDialog)
    wait(heading.proceed.isEnabled)
    heading.name.setText("North & <i>Co</i>")
    (logo := tmp_path / "logo.png").write_text("No picture")
    heading.use_logo(logo)
    wait(heading.notice.text)
    Image.new("RGB", (40, 20), "red").save(logo)
    heading.use_logo(logo)
    wait(lambda: heading.remove.isEnabled() and heading.proceed.isEnabled())
    click(heading.proceed)
    wait(lambda: read_laboratory().logo)
    tick(dialog.lead)
    assert dialog.search.isVisible() and not dialog.name_others.isVisible()
    path = save_as(tmp_path / "lead.pdf")
    click(dialog.proceed)
    wait(details.made.text)
    (page,) = PdfReader(path).pages
    text = " ".join(page.extract_text().split())
    assert lead in text and "North & <i>Co</i>" in text and len(page.images) == 3
