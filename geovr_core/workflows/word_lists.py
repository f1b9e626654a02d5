"""What a user types or saves, to concepts and the words that each is searched by."""

import re
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

from geovr_core.errors import GeoVRError
from geovr_core.library.concepts import checked_name, tidy_name
from geovr_core.sources.text import text_of

MOST_WORDS = 2000
LONGEST_WORD = 100
LARGEST_FILE = 1_000_000


def concepts_of(texts: Iterable[str], merged_as: str | None = None) -> dict[str, list[str]]:
    """Commas and lines part concepts. `+` joins words into one, which the first names."""
    groups = [
        words
        for text in texts
        for part in re.split(r"[,;\t\r\n，、；]", text)
        if (words := [word for raw in re.split("[+＋]", part) if (word := _word(raw))])
    ]
    if not groups:
        raise GeoVRError("Give at least one word to collect, such as: house")
    if sum(map(len, groups)) > MOST_WORDS:
        raise GeoVRError(f"One list can hold {MOST_WORDS:,} words. Split it.")
    names: dict[str, str] = {}
    concepts: dict[str, dict[str, str]] = {}
    for words in groups:
        name = checked_name(merged_as or words[0])
        known = concepts.setdefault(names.setdefault(name.casefold(), name), {})
        for word in words:
            known.setdefault(word.casefold(), word)
    return {name: list(words.values()) for name, words in concepts.items()}


def read_word_list(path: Path) -> list[str]:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise GeoVRError(f"{path} is too large for a word list, which holds {MOST_WORDS:,}.")
        return _without_comments(text_of(path.read_bytes()))
    except OSError as error:
        raise GeoVRError(f"The word list {path} cannot be read: {error.strerror}.") from None


def starter_words() -> list[str]:
    text = files("geovr_core.sources").joinpath("starter_words.txt").read_text(encoding="utf-8")
    return [word for words in concepts_of(_without_comments(text)).values() for word in words]


def _without_comments(text: str) -> list[str]:
    return [line for line in text.splitlines() if not line.lstrip().startswith("#")]


def _word(raw: str) -> str:
    word = tidy_name(raw.strip().strip('"“”'))
    if len(word) > LONGEST_WORD or re.search(r"[\0-\x1f\ud800-\udfff]", word):
        raise GeoVRError(
            f"{word[:30]!r} is not a word of up to {LONGEST_WORD} ordinary characters."
        )
    return word
