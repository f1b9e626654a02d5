"""One spelling for each licence, and whether it lets a picture be passed on."""

import re

ALL_RIGHTS_RESERVED = "All rights reserved"

_CREATIVE_COMMONS = "https://creativecommons.org"

_FLICKR_IDS = {
    "1": "CC BY-NC-SA 2.0",
    "2": "CC BY-NC 2.0",
    "3": "CC BY-NC-ND 2.0",
    "4": "CC BY 2.0",
    "5": "CC BY-SA 2.0",
    "6": "CC BY-ND 2.0",
    "7": "No known copyright restrictions",
    "8": "US Government work",
    "9": "CC0",
    "10": "Public Domain Mark",
    "11": "CC BY 4.0",
    "12": "CC BY-SA 4.0",
    "13": "CC BY-ND 4.0",
    "14": "CC BY-NC 4.0",
    "15": "CC BY-NC-SA 4.0",
    "16": "CC BY-NC-ND 4.0",
}

# Open licences outside the CC BY family: name, address, and a pattern for the simplified text.
_OTHER_OPEN = (
    ("CC0", f"{_CREATIVE_COMMONS}/publicdomain/zero/1.0/", r"(cc ?0|cc zero)( 1\.0)?|zero 1\.0"),
    (
        "Public Domain Mark",
        f"{_CREATIVE_COMMONS}/publicdomain/mark/1.0/",
        r"(public domain mark|pdm)( 1\.0| owner)?|mark 1\.0",
    ),
    ("Public domain", None, r"public domain|pd( .+)?"),
    ("No known copyright restrictions", None, r"no (known copyright )?restrictions"),
    ("US Government work", None, r"(us|united states) government work"),
    ("Copyrighted free use", None, r"copyrighted free use"),
    ("Attribution", None, r"attribution"),
    ("GFDL", "https://www.gnu.org/licenses/fdl.html", r"gfdl( 1\.\d)?"),
    ("Free Art License", "https://artlibre.org/licence/lal/en/", r"fal|free art licen[cs]e"),
)

_CC_BY = re.compile(
    r"(?:cc )?(?P<terms>by(?: nc)?(?: sa| nd)?)(?: (?P<version>\d\.\d)(?: (?P<port>[a-z]{2,3}))?)?"
)

_ABBREVIATIONS = (
    (r"^https?://(www\.)?creativecommons\.org/(licenses|publicdomain)/", ""),
    (r"/(deed|legalcode).*", ""),
    (r"[\s_/-]+", " "),
    (r"^creative commons", "cc"),
    (r"attribution(?= )|(?<=cc )attribution", "by"),
    (r"non ?commercial", "nc"),
    (r"share ?alike", "sa"),
    (r"no ?deriv\w*", "nd"),
    (r" (international|unported|generic|universal)\b", ""),
)


def licence_of(text: str | None) -> tuple[str, str | None]:
    """The name and address of a licence given as a Flickr id, a code, a name or an address.

    No text and an unknown id both mean all rights reserved. An unknown name stays as it is.
    """
    text = (text or "").strip()
    if text.isdigit():
        text = _FLICKR_IDS.get(text, "")
    if _simplified(text) in ("", "all rights reserved"):
        return ALL_RIGHTS_RESERVED, None
    return _open_licence(text) or (text, None)


def is_open(name: str | None) -> bool:
    """Whether the picture may be passed on, with credit and under the licence's conditions."""
    return _open_licence(licence_of(name)[0]) is not None


def _open_licence(text: str) -> tuple[str, str | None] | None:
    simple = _simplified(text)
    if match := _CC_BY.fullmatch(simple):
        terms = match["terms"].replace(" ", "-")
        edition = [part for part in (match["version"], match["port"]) if part]
        # iNaturalist's codes name no version; its site links them to 4.0.
        address = f"{_CREATIVE_COMMONS}/licenses/{terms}/{'/'.join(edition) or '4.0'}/"
        return " ".join(["cc", terms, *edition]).upper(), address
    for name, url, pattern in _OTHER_OPEN:
        if re.fullmatch(pattern, simple):
            return name, url
    return None


def _simplified(text: str) -> str:
    text = text.lower()
    for pattern, short in _ABBREVIATIONS:
        text = re.sub(pattern, short, text)
    return text.strip()
