import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QLabel

from canthus.gallery.adding import add_subject
from canthus.gallery.gallery import Gallery
from canthus_app.jobs import drain
from canthus_app.widgets.card_grid import CardGrid
from canthus_app.widgets.cards import PAGE, PAGES_KEPT, Card, CardListing, CardModel
from canthus_app.widgets.row_table import CardList

EVERYONE = ["Demo Alder", "Demo Birch", "Demo Cherry"]
MILLION = 1_000_000


def test_a_click_shows_a_subjects_photos_and_what_is_known_of_them(analyst):
    analyst.pick("Demo Birch")
    assert analyst.panel.name.text() == "Demo Birch"
    assert analyst.panel.fields.shown == [("Unit", "South")]
    analyst.pick("Demo Alder")
    analyst.click_row(analyst.panel.strip, 1)
    photo = analyst.gallery.photo(analyst.gallery.find("Demo Alder")[0].photo_ids[1])
    facts = dict(analyst.panel.details.facts.shown)
    assert (facts["File"], facts["SHA-256"]) == ("smiling.jpg", photo.sha256)
    assert facts["Quality"].startswith(f"{photo.quality:.2f}")
    assert analyst.panel.details.view.pixels.shape == (450, 360, 3)


def test_typing_narrows_the_list_and_an_empty_one_offers_a_way_back(analyst):
    analyst.type(analyst.list.filter.text, "north CHER")
    analyst.wait(lambda: analyst.list.model.rowCount() == 1)
    assert analyst.listed() == ["Demo Cherry"] and analyst.panel.name.text() == "Demo Cherry"
    analyst.type(analyst.list.filter.text, "nobody")
    analyst.wait(analyst.list.no_match.isVisible)
    assert analyst.settle().panel.card is None and not analyst.subjects.erase.isEnabled()
    analyst.click(analyst.list.clear_filter)
    assert analyst.listed() == EVERYONE


def test_a_field_filters_by_its_whole_value(analyst):
    analyst.choose(analyst.list.filter.filter_button.menu(), "Unit")
    (condition,) = analyst.list.filter.conditions
    assert [condition.value.itemText(i) for i in range(2)] == ["North", "South"]
    analyst.type(condition.value.lineEdit(), "north")
    analyst.wait(lambda: analyst.list.model.rowCount() == 2)
    assert analyst.listed() == ["Demo Alder", "Demo Cherry"]
    analyst.choose(analyst.list.filter.filter_button.menu(), "Unit")
    assert analyst.listed() == EVERYONE


def test_a_heading_sorts_by_its_field_and_again_reverses(analyst):
    analyst.click(analyst.list.layouts, analyst.list.layouts.tabRect(1).center())
    header = analyst.list.table.horizontalHeader()
    unit = QPoint(header.sectionViewportPosition(analyst.list.model.keys.index("Unit")) + 20, 10)
    analyst.click(header.viewport(), unit)
    assert analyst.listed() == ["Demo Alder", "Demo Cherry", "Demo Birch"]
    analyst.click(header.viewport(), unit)
    assert analyst.listed()[0] == analyst.panel.name.text() == "Demo Birch"


def test_namesakes_bear_their_ids_and_are_pointed_out(analyst):
    first, second = (
        analyst.gallery.find("Demo Birch")[0],
        add_subject(analyst.gallery, "Demo Birch", {}),
    )
    analyst.state.gallery_changed.emit()
    analyst.pick("Demo Birch")
    assert [analyst.list.model.card(i).detail.split()[0] for i in (1, 3)] == [first.id, second.id]
    assert "1 other subject has this label" in analyst.panel.standing.text()


def test_markup_in_a_label_or_field_stays_text(analyst):
    markup = "<img src=x><b>A & B</b>"
    add_subject(analyst.gallery, markup, {markup: markup})
    analyst.state.gallery_changed.emit()
    analyst.pick(markup)
    analyst.choose(analyst.subjects.subject_menu, "Edit…")
    labels = [each for each in analyst.workspace.findChildren(QLabel) if markup in each.text()]
    assert labels and {each.textFormat() for each in labels} == {Qt.TextFormat.PlainText}
    tip = analyst.list.model.index(3, 0).data(Qt.ItemDataRole.ToolTipRole)
    assert "&lt;img src=x&gt;" in tip and "<img" not in tip
    analyst.dialog().reject()


def test_a_read_only_gallery_is_browsed_and_says_that_it_cannot_log(
    bare_analyst, people_file, monkeypatch
):
    opening = Gallery.open
    monkeypatch.setattr(Gallery, "open", lambda path, *_: opening(path, read_only=True))
    analyst = bare_analyst.open(people_file)
    assert analyst.listed() == EVERYONE
    assert "could not be logged" in analyst.workspace.notice.text()
    subjects = analyst.subjects
    menus = subjects.subject_menu, subjects.photo_menu, analyst.workspace.imports.menu
    items = [item for menu in menus for item in menu.actions() if not item.isSeparator()]
    assert [item for item in items if item.isEnabled()] == [subjects.export, subjects.looked]
    assert analyst.workspace.upkeep.back_up.isEnabled() and not subjects.add.isEnabled()
    analyst.workspace.receive_files([people_file.with_name("new.jpg")])
    assert analyst.dialog() is None and "read-only" in analyst.workspace.notice.text()


def test_no_page_reads_the_gallery_on_the_windows_thread(analyst, monkeypatch):
    threads, reading = set(), Gallery.reading
    monkeypatch.setattr(
        Gallery, "reading", lambda self: threads.add(threading.current_thread()) or reading(self)
    )
    analyst.pick("Demo Cherry")
    for page in ("Import", "Review queue", "Duplicates", "Subjects"):
        analyst.turn_to(page)
    analyst.state.gallery_changed.emit()
    analyst.settle().choose(analyst.subjects.photo_menu, "Move to another subject…")
    analyst.dialog().reject()
    assert threads and threading.main_thread() not in threads


@pytest.mark.parametrize("view_of", [lambda m: CardGrid("", m, 100), lambda m: CardList("", m)])
def test_a_million_cards_cost_only_the_pages_in_sight(qtbot, wait, view_of):
    read = []

    def cards(keys):
        read.extend(keys.tolist())
        return [Card(key, str(key), "", (QImage(),)) for key in keys]

    model = CardModel(None)
    view = view_of(model)
    qtbot.addWidget(view, before_close_func=lambda _: drain())
    view.show()
    model.load(lambda: CardListing(np.arange(MILLION), cards))
    wait(model.rowCount)
    qtbot.keyClick(view, Qt.Key.Key_End)
    assert view.currentIndex().row() == MILLION - 1
    assert view.viewport().rect().contains(view.visualRect(view.currentIndex()).center())
    wait(lambda: model.card(MILLION - 1))
    assert len(read) <= 4 * PAGE

    for page in range(1, PAGES_KEPT + 1):
        wait(lambda: model.card(page * PAGE))  # noqa: B023
    assert model.card(0) is None


@pytest.mark.parametrize("view_of", [lambda m: CardGrid("", m, 100), lambda m: CardList("", m)])
def test_a_card_chosen_as_its_listing_arrives_comes_into_sight(qtbot, wait, view_of):
    model = CardModel(None)
    view = view_of(model)
    qtbot.addWidget(view, before_close_func=lambda _: drain())
    view.show()
    model.loaded.connect(lambda: view.setCurrentIndex(model.index(500, 0)))
    model.load(lambda: CardListing(np.arange(1000), lambda keys: [None] * len(keys)))
    wait(model.rowCount)
    assert view.viewport().rect().contains(view.visualRect(model.index(500, 0)).center())


def test_selecting_everyone_in_a_long_table_does_not_visit_every_row(analyst, monkeypatch):
    model, visited = analyst.list.model, set()
    flags = model.flags
    monkeypatch.setattr(model, "flags", lambda index: visited.add(index.row()) or flags(index))
    analyst.list.layouts.setCurrentIndex(1)
    model.load(lambda: replace(model.listing, keys=np.zeros(5000, int)))
    analyst.settle().qtbot.keyClick(analyst.list.table, "a", Qt.KeyboardModifier.ControlModifier)
    assert len(analyst.settle().list.chosen()) == 5000 and 0 < len(visited) < 100


def test_the_keys_move_through_the_grid_in_reading_order(analyst):
    grid, keys = analyst.list.grid, Qt.Key
    analyst.qtbot.keyClick(grid, keys.Key_Right)
    assert analyst.settle().panel.name.text() == "Demo Birch"
    analyst.qtbot.keyClick(grid, keys.Key_End, Qt.KeyboardModifier.ShiftModifier)
    assert analyst.list.chosen().tolist() == [1, 2]
    assert analyst.settle().subjects.merge.isEnabled() and not analyst.subjects.erase.isEnabled()
    analyst.qtbot.keyClick(grid, keys.Key_Home)
    assert analyst.list.chosen().tolist() == [0]


def test_every_page_fits_a_small_screen(window, wait, people_file):
    window.state.open_gallery(people_file)
    window.header.tabs.setCurrentIndex(1)
    wait(lambda: window.tabs[1].workspace and window.tabs[1].workspace.subjects.panel.card)
    least = window.minimumSizeHint()
    assert least.width() <= 1366 and least.height() <= 700
