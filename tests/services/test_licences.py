import pytest

from geovr_core.sources.licences import is_open, licence_of

CC = "https://creativecommons.org"


@pytest.mark.parametrize(
    ("text", "name", "url"),
    [
        ("4", "CC BY 2.0", f"{CC}/licenses/by/2.0/"),
        ("16", "CC BY-NC-ND 4.0", f"{CC}/licenses/by-nc-nd/4.0/"),
        ("9", "CC0", f"{CC}/publicdomain/zero/1.0/"),
        ("7", "No known copyright restrictions", None),
        ("cc-by-nc", "CC BY-NC", f"{CC}/licenses/by-nc/4.0/"),
        ("CC BY-SA 3.0 de", "CC BY-SA 3.0 DE", f"{CC}/licenses/by-sa/3.0/de/"),
        (f"{CC}/licenses/by-sa/4.0/deed.en", "CC BY-SA 4.0", f"{CC}/licenses/by-sa/4.0/"),
        ("Attribution-ShareAlike 4.0 International", "CC BY-SA 4.0", f"{CC}/licenses/by-sa/4.0/"),
        (" public domain ", "Public domain", None),
    ],
)
def test_open_licences_get_one_spelling(text, name, url):
    assert licence_of(text) == licence_of(name) == (name, url)
    assert is_open(text)


@pytest.mark.parametrize("text", ["0", "99", "", None, "ALL RIGHTS RESERVED"])
def test_no_licence_means_all_rights_reserved(text):
    assert licence_of(text) == ("All rights reserved", None)
    assert not is_open(text)


@pytest.mark.parametrize("text", ["Ask me first", "not CC BY", "by permission", "CC BY-XX 4.0"])
def test_an_unknown_licence_is_kept_and_closed(text):
    assert licence_of(text) == (text, None)
    assert not is_open(text)
