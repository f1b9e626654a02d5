"""XMP, embedded or in a sidecar."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from defusedxml import ElementTree

from geovr_core.sources.metadata import UNKNOWN_HEMISPHERE, Metadata, first_date, located
from geovr_core.sources.positions import Axis, BadPosition, degrees, position
from geovr_core.sources.text import split_list, text_of, tidy

_PADDING = "\0 \t\r\n"


def read_xmp(packet: bytes | str) -> Metadata:
    """The packet's metadata. Raises ValueError if it is not XML."""
    text = packet if isinstance(packet, str) else text_of(packet)
    try:
        values = dict(_properties(ElementTree.fromstring(text.strip(_PADDING))))
    except (ParseError, RecursionError) as error:
        raise ValueError("not XML") from error
    first = {name: entries[0] for name, entries in values.items()}
    return located(
        lambda: position(_degrees(first, "latitude"), _degrees(first, "longitude"))
    ) | Metadata(
        taken=first_date(first.get("datetimeoriginal", "")),
        author=first.get("creator") or first.get("artist"),
        title=first.get("title") or first.get("description"),
        keywords=tuple(values.get("subject", ())) or split_list(first.get("keywords", "")),
    )


def _properties(element: Element) -> Iterator[tuple[str, list[str]]]:
    """The picture's own properties. Nested ones describe faces, or places that it shows."""
    if not element.tag.endswith("}Description"):
        for child in element:
            yield from _properties(child)
        return
    written = [(name, [value]) for name, value in element.attrib.items()]
    written += [(child.tag, list(child.itertext())) for child in element]
    for name, texts in written:
        if entries := list(dict.fromkeys(filter(None, map(tidy, texts)))):
            yield name.rpartition("}")[2].lower(), entries


def _degrees(values: dict[str, str], axis: Axis) -> float | None:
    text, hemisphere = values.get(f"gps{axis}", ""), values.get(f"gps{axis}ref", "")
    # In XMP a comma ends the degrees or the minutes, and is never a decimal mark.
    value = degrees(text.replace(",", " "), axis, hemisphere)
    if value and value > 0 and "," in text and not hemisphere and not text[-1].isalpha():
        raise BadPosition(UNKNOWN_HEMISPHERE)
    return value
