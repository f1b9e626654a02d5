"""The Search page's parts of the address."""

from dataclasses import replace

from geovr_ui import address

_OF_ONE_SEARCH = ("q", "like", "upload", "among", "untagged", "page", "focus", "photo")

QUERY = address.text("q", clears=_OF_ONE_SEARCH)
LIKE = address.number("like")
"""A photo of the library to search by."""
UPLOAD = replace(QUERY, name="upload")
"""Names an uploaded photo, which only the browser tab's session holds."""
AMONG = address.text("among")
"""The concept whose regions a photo is compared with."""
UNTAGGED = address.switch("untagged")
DRAWN = address.switch("drawn")


def fresh(**parts: object) -> dict[str, object]:
    """The change of address that starts another search."""
    return dict.fromkeys(_OF_ONE_SEARCH) | parts
