"""Text and lists of words, as people and programs write them."""

import re
import unicodedata
from collections.abc import Iterable

import chardet

# Unicode, and the code pages in which Excel saves CSV files.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp874"),
    *("cp932", "cp949", "gb18030", "big5"),
)
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0b-\x1f\x7f\u200b\ufeff\ud800-\udfff]")
_SEPARATOR = re.compile(r"[,;|\n、，；]")


def text_of(content: bytes) -> str:
    """The bytes as text, in whichever encoding they have."""
    # A table's paths and numbers would drown out the few words that tell its code page.
    lines = (line for line in content.splitlines() if not line.isascii())
    words = (word for line in lines for word in re.split(rb"[\s,;]", line) if not word.isascii())
    telling = b" ".join(words)
    found = chardet.detect(telling, max_bytes=len(telling) + 1, include_encodings=_ENCODINGS)
    return content.decode(found["encoding"] or "utf-8", errors="replace")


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
