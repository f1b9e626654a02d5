from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from geovr_core.sources.dates import BadDate, is_day_first, local_time
from geovr_core.sources.positions import BadPosition, degrees, position
from geovr_core.sources.text import split_tags, text_of


@pytest.mark.parametrize(
    "text",
    [
        *("-33.865", "-33,865", "−33.865", "-３３.８６５", "-3.3865E+01", "33.865 S", "s33,865°"),
        *("-33.865 S", "33°51′54″S", "33º 51' 54\" South", "33 deg 51' 54.00\" S", "-33:51:54"),
        *("(33.865)", "33.865-", "33 51.9 S", "33,51.9S", "33,51,54S", "33° 51,9' S"),
    ],
)
def test_spellings_of_a_latitude(text):
    assert degrees(text, "latitude") == pytest.approx(-33.865)


@pytest.mark.parametrize("text", ["", "n/a", "NaN", "#N/A", "#DIV/0!", "-", "null"])
def test_blanks(text):
    assert degrees(text, "latitude") is None


@pytest.mark.parametrize(
    "text", ["about 33", "inf", "33.5 E", "33 75 N", "48.858.400", "33.5 10", "N 3 S"]
)
def test_nothing_is_guessed(text):
    with pytest.raises(BadPosition, match="latitude"):
        degrees(text, "latitude")


@given(st.floats(-180, 180))
def test_degrees_minutes_and_seconds_round_trip(angle):
    minutes, seconds = divmod(abs(angle) * 3600, 60)
    text = f"{minutes // 60:.0f}°{minutes % 60:.0f}′{seconds:.4f}″{'W' if angle < 0 else 'E'}"
    assert degrees(text, "longitude") == pytest.approx(angle, abs=1e-7)


def test_only_the_pair_of_zeros_is_no_location():
    assert position(0, 0) is None
    assert position(51.4779, 0) == (51.4779, 0)
    assert position(0, 32.5) == (0, 32.5)


def test_rounding_is_clamped_and_the_rest_refused():
    assert position(90.000003, -180.00001) == (90, -180)
    for pair, reason in [((95, 10), "latitude 95"), ((10, 400), "longitude 400")]:
        with pytest.raises(BadPosition, match=reason):
            position(*pair)


@pytest.mark.parametrize(
    "text",
    [
        *("2024-01-31 18:00:00", "2024-01-31T18:00:00.25+09:00", "2024:01:31 18:00:00"),
        *("2024/1/31 18:00", "31.01.2024 18:00", "31/01/2024 18:00", "1/31/24 6:00 PM"),
        *("31 Jan 2024 18:00", "45322.75", "1706724000", "1706724000000", "2024年1月31日 18:00"),
    ],
)
def test_spellings_of_a_time(text):
    assert local_time(text) == "2024-01-31T18:00:00"


@pytest.mark.parametrize("text", ["01/02/2024", "March 2024", "2024", "soon", "2024-13-45"])
def test_dates_are_not_guessed(text):
    with pytest.raises(BadDate):
        local_time(text)


def test_a_column_settles_the_order_of_day_and_month():
    assert local_time("01/02/2024", is_day_first(["13/02/2024"])) == "2024-02-01T00:00:00"
    assert local_time("01/02/2024", is_day_first(["02/13/2024"])) == "2024-01-02T00:00:00"
    assert local_time("2024/2/1", day_first=True) == "2024-02-01T00:00:00"
    assert local_time("0000:00:00 00:00:00") is None


@given(st.text("0123456789:/.,-+ °'NSEWTJan", max_size=20))
def test_any_text_gives_a_value_or_a_reason(text):
    try:
        assert (degrees(text, "latitude") is None) or any(map(str.isdigit, text))
        taken = local_time(text)
        assert taken is None or datetime.fromisoformat(taken).isoformat() == taken
    except (BadDate, BadPosition) as error:
        assert text in str(error)


def test_tags_follow_their_column():
    assert split_tags(["sky sea", "sun", ""]) == [("sky", "sea"), ("sun",), ()]
    assert split_tags(["old town; sea", "new york"]) == [("old town", "sea"), ("new york",)]
    assert split_tags(["['old town', 'sea']"]) == [("old town", "sea")]


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", "Søren"),
        ("cp1252", "Peña João città"),
        ("cp1252", "café Müller Tromsø"),
        ("cp1254", "İstanbul Eskişehir dağ"),
        ("cp1250", "Łódź Dvořák Plzeň"),
        ("cp1251", "Москва дом"),
        ("cp1253", "Αθήνα σπίτι"),
        ("cp932", "京都の寺"),
        ("utf-16", "Søren 東京"),
        ("utf-8-sig", "Åsa"),
    ],
)
def test_a_few_foreign_words_in_a_long_table_tell_its_encoding(encoding, words):
    cells = ["a house"] * 300 + words.split()
    table = "".join(f"photos/{row}.jpg,48.1,2.3,ann,{cell}\r\n" for row, cell in enumerate(cells))
    assert text_of(table.encode(encoding)) == table
