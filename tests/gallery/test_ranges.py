from dataclasses import replace
from datetime import date

import pytest

from canthus.errors import InputError
from canthus.gallery import search
from canthus.gallery.browse import Query, each_subject, select
from canthus.gallery.editing import edit_subject
from canthus.gallery.ranges import ValueRange, split_condition

BORN = ["1979-12-31", "1 Jan 1980", "19850302", "1985", "31/12/1990", "02/01/1991", "unknown"]


@pytest.mark.parametrize(
    ("typed", "places"),
    [
        *[(text, [1, 2, 3, 4]) for text in ("1980..1990", "1980-1990", "1990 – 1980")],
        *[(text, [1, 2, 3, 4]) for text in ("Between 1980 and 1990", "from 1980 to Dec 1990")],
        ("1980s", [1, 2, 3]),
        ("1980-01-01 - 1985-03-01", [1, 3]),
        ("1980-01-01-1985-03", [1, 2, 3]),
        ("before 1980", [0]),
        ("<= 01/1980", [0, 1]),
        (">1985", [4, 5]),
        ("1985..", [2, 3, 4, 5]),
        ("since 2 January 1991", [5]),
        ("after 2 January 1991", []),
    ],
)
def test_ranges_of_dates(typed, places):
    assert ValueRange.parse(typed).select(BORN) == {BORN[place] for place in places}


@pytest.mark.parametrize(
    ("typed", "values", "inside"),
    [
        ("170-180 cm", ["9", "170 cm", "180cm", "180.5", "tall"], ["170 cm", "180cm"]),
        ("over 1.75", ["1,75", "1,80 m"], ["1,80 m"]),
        ("1,000+", ["£999", "£1,200.50", "1 200"], ["£1,200.50", "1 200"]),
        (">1000", ["1.200", "3,5"], ["1.200"]),
        ("-5..5", ["−3", "-6", "007"], ["−3"]),
        ("≥ 18", ["9", "18", "100", "2001-01-01"], ["18", "100"]),
    ],
)
def test_ranges_of_numbers(typed, values, inside):
    assert ValueRange.parse(typed).select(values) == set(inside)


@pytest.mark.parametrize("text", ["Leeds", "2024-03", "2024-03-31", "007-12", "over Kellet", "A-B"])
def test_other_text_is_no_range(text):
    assert ValueRange.parse(text) is None


@pytest.mark.parametrize(
    ("typed", "values", "cause"),
    [
        ("before 3/4/1990", ["1990-01-01"], "ambiguous"),
        ("before April 1990", ["3/4/1990"], "one way round"),
        (">170", ["180 cm", "1.8 m"], "one unit"),
    ],
)
def test_what_is_ambiguous_is_refused(typed, values, cause):
    with pytest.raises(InputError, match=cause):
        ValueRange.parse(typed).select(values)


def test_conditions_are_split_as_typed():
    typed = "Age>=18", "Age = <18", "Note=a>b", "Age"
    split = [("Age", ">=18"), ("Age ", " <18"), ("Note", "a>b"), None]
    assert list(map(split_condition, typed)) == split


def test_lists_and_searches_take_ranges(gallery, who):
    def listed(**where):
        return [each.label for each in each_subject(gallery, select(gallery, Query(where=where)))]

    edit_subject(gallery, replace(who("Cy"), fields={"Case": "9-10"}, review_by=date(2030, 5, 1)))
    assert listed(Case=">9") == ["Bob"] and listed(Case="9-10") == ["Ann", "Bob", "Cy"]
    assert listed(review_by="before 2031") == ["Cy"]
    assert search.scope(gallery, {"case": "under 10"}).photos == 2
