"""Text and lists of words, as people and programs write them."""

import re
import unicodedata
from collections.abc import Iterable

from turbohtml.detect import detect

_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0b-\x1f\x7f\u200b\ufeff\ud800-\udfff]")
_SEPARATOR = re.compile(r"[,;|\n、，；]")


def text_of(content: bytes) -> str:
    """The bytes as text, in the encoding that a web browser would take them for."""
    return content.decode(detect(content).codec or "ascii").removeprefix("\ufeff")


def tidy(text: str) -> str:
    """The text without control characters or outer spaces, and with accents composed."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).replace("\xa0", " ")
    return text.strip()


def split_list(text: str) -> tuple[str, ...]:
    """The distinct entries of "old town; bridge", or of a list that pandas wrote as text."""
    if text.startswith("[") and text.endswith("]"):
        entries = [entry.strip().strip("'\"") for entry in _SEPARATOR.split(text[1:-1])]
    else:
        entries = [entry.strip() for entry in _SEPARATOR.split(text)]
    return tuple(dict.fromkeys(filter(None, entries)))


def split_tags(cells: Iterable[str]) -> list[tuple[str, ...]]:
    """Each cell's tags. Spaces part tags unless the column mostly uses commas or the like."""
    cells = list(cells)
    listed = sum(bool(_SEPARATOR.search(cell)) for cell in cells)
    spaced = sum(" " in cell and not _SEPARATOR.search(cell) for cell in cells)
    if spaced > listed:
        cells = [",".join(cell.split()) for cell in cells]
    return [split_list(cell) for cell in cells]


def web_address(text: str | None) -> str | None:
    """The text if it is a web address, and so safe to link to, unlike javascript: or file:."""
    return text if text and text.lower().startswith(("http://", "https://")) else None
