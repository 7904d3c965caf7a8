from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from canthus.errors import InputError
from canthus.media.dates import evident_order, parse_date


@pytest.mark.parametrize(
    "text",
    [
        *("2024-03-31", "2024/3/31", "20240331", "2024.03.31", "2024年3月31日", "2024‑03‑31"),
        *("31/03/2024", "3/31/2024", "31.3.2024", "31. 3. 2024", "31-03-2024", "3/31/24"),
        *("31 March 2024", "March 31, 2024", "31-Mar-24", "31MAR2024", "2024-Mar-31"),
        *("Sunday, 31st of March 2024", "Mar. 31st, 2024", "Sun Mar 31 10:00:00 2024"),
        *("2024-03-31T23:59:59.5+02:00", "2024:03:31 10:00:00", "3/31/2024 9:05 PM"),
    ],
)
def test_the_usual_spellings(text):
    assert parse_date(text) == date(2024, 3, 31)


@pytest.mark.parametrize("text", ["01/02/2024", "1.2.2024", "01-02-24"])
def test_day_and_month_are_never_guessed(text):
    with pytest.raises(InputError, match=r"ambiguous.*2024-02-01 for 1 February, or 2024-01-02"):
        parse_date(text)
    assert parse_date(text, day_first=True) == date(2024, 2, 1)
    assert parse_date(text, day_first=False) == date(2024, 1, 2)


def test_equal_day_and_month_are_not_ambiguous():
    assert parse_date("05/05/2024") == date(2024, 5, 5)


@pytest.mark.parametrize(
    "text", ["", "soon", "2024", "March 2024", "30/02/2024", "45382", "1 Ma 24"]
)
def test_what_is_no_date_is_refused(text):
    with pytest.raises(InputError, match="not a date"):
        parse_date(text)


def test_a_column_shows_its_order_only_if_it_agrees():
    assert evident_order(["01/02/2024", "31/03/2024", "2024-01-01", "soon"]) is True
    assert evident_order(["01/02/2024", "03/31/2024"]) is False
    assert evident_order(["31/03/2024", "03/31/2024"]) is None
    assert evident_order(["01/02/2024", "05/05/2024"]) is None


@given(
    st.dates(date(1900, 1, 1)), st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d %b %Y", "%Y-%m-%d"])
)
def test_a_date_is_read_rightly_or_not_at_all(day, spelling):
    with suppress(InputError):
        assert parse_date(day.strftime(spelling)) == day


def test_two_digit_years_run_from_1950_to_2049():
    assert [parse_date(f"31 Mar {year}").year for year in ("50", "99", "00", "49")] == [
        1950,
        1999,
        2000,
        2049,
    ]
