"""Wikimedia Commons, through the MediaWiki API."""

import os
import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from geovr_core.sources.licences import licence_of
from geovr_core.sources.record import PhotoRecord
from geovr_core.sources.services import _fields
from geovr_core.sources.services._errors import Dropped, Refused, Temporary, Throttled
from geovr_core.sources.services._pace import MINUTE, Rate, Rules
from geovr_core.sources.services._service import Hit, Json, Query, Service
from geovr_core.sources.text import web_address

_PAGE_BY_ID = "https://commons.wikimedia.org/w/index.php?curid="
_BATCH = 50
_LAST_RESULT = 10_000
_LONGEST_TEXT = 300

_QUERY = {"action": "query", "format": "json", "formatversion": 2}
_SEARCH = _QUERY | {
    "generator": "search",
    "gsrnamespace": 6,
    "gsrlimit": _BATCH,
    "gsrinfo": "totalhits",
    "prop": "coordinates|imageinfo",
    "colimit": "max",
    "coprimary": "all",
    "coprop": "type|globe",
    "iiprop": "url|user|mime|extmetadata",
    "iiurlwidth": 500,
    "iiextmetadatafilter": "Artist|Attribution|LicenseShortName|LicenseUrl|DateTimeOriginal"
    "|ObjectName|GPSLatitude|GPSLongitude",
}

# From the filter with the best yield to the one that is surest to be understood.
_POSITION_FILTERS = (" haswbstatement:P1259", " hastemplate:Location", "")
_PASSING_ERRORS = re.compile("too-busy|backend-error|maxlag|readonly|internal_api_error")
_WIDE_AREAS = ("country", "state", "adm1st")


class Commons(Service):
    name = "commons"
    label = "Wikimedia Commons"
    summary = "Openly licensed photos of nearly anything. Needs no key."
    default_address = "https://commons.wikimedia.org/w/api.php"
    image_hosts = ("thumb.wikimedia.org", "upload.wikimedia.org")
    image_rules = Rules(at_once=2, volume=(Rate(25e6 / 8, 1),))
    call_budget = 250

    def __init__(self, *args: Any, **options: Any) -> None:
        per_minute = 10 if self.speed_tip() else 200
        self.api_rules = Rules(
            calls=(Rate(1, 0.25), Rate(per_minute, MINUTE)), slow_call=1, rest_after_slow_call=5
        )
        super().__init__(*args, **options)

    @classmethod
    def speed_tip(cls) -> str | None:
        if os.environ.get("GEOVR_CONTACT", "").strip():
            return None
        return "Wikimedia allows faster searches once GEOVR_CONTACT holds your email address."

    def request(self, endpoint: str, parameters: Json) -> Json:
        reply = super().request(endpoint, parameters)
        if "error" not in reply:
            return reply
        code = str(reply["error"]["code"])[:80]
        if code == "ratelimited":
            raise Throttled(f"{self.label} is turning requests away for now. Try again later.")
        if _PASSING_ERRORS.search(code):
            raise Temporary(f"{self.label} is too busy to search. Try again later.")
        raise Refused(f"{self.label} refused the request ({code}).", code)

    def entries(self, query: Query) -> Iterator[Json]:
        # The field is a query language: signs and capital AND, OR and NOT would be operators.
        words = re.sub(r'[:"*?~\\()|&]|(?<!\w)[-!+]+', " ", query.word.lower()).split()
        found = False
        for position_filter in _POSITION_FILTERS if words else ():
            try:
                for page in self._files(f"{' '.join(words)} filetype:bitmap{position_filter}"):
                    found = True
                    yield page
            except Refused as error:
                if error.code == "cirrussearch-offset-too-large":
                    return
                if found or not position_filter:
                    raise
            if found:
                return

    def _files(self, search: str) -> Iterator[Json]:
        """Follows continuation, and merges the replies that each describe part of a batch."""
        batch: dict[int, Json] = {}
        followed: list[Json] = [{}]
        while True:
            reply = self.ask("", _SEARCH | {"gsrsearch": search} | followed[-1])
            if size := reply.get("query", {}).get("searchinfo", {}).get("totalhits"):
                self.matches = int(size)
            for page in _pages(reply):
                _merge(batch.setdefault(page["pageid"], {}), page)
            onward = reply.get("continue", {})
            last = onward in followed or int(onward.get("gsroffset", 0)) >= _LAST_RESULT
            if last or "batchcomplete" in reply:
                yield from sorted(batch.values(), key=lambda page: page.get("index", 0))
                batch = {}
            if last:
                return
            followed.append(onward)

    def identity(self, entry: Json) -> str:
        # A file keeps its id when it is renamed.
        return f"{_PAGE_BY_ID}{int(entry['pageid'])}"

    def describe(self, entry: Json) -> Hit:
        file = entry["imageinfo"][0]
        facts = {
            key: _text(fact["value"]) for key, fact in dict(file.get("extmetadata", {})).items()
        }
        lat, lon = _position(entry.get("coordinates", []), facts)
        if not file.get("thumburl"):
            raise Dropped(_fields.NO_PICTURE)
        licence, licence_url = licence_of(facts.get("LicenseShortName") or "See the file's page")
        # The uploader is often a robot that brings in the work of thousands.
        photographer = facts.get("Artist") or file.get("user")
        record = PhotoRecord(
            path=self.identity(entry),
            lat=lat,
            lon=lon,
            owner=photographer and f"commons:{photographer}",
            author=facts.get("Attribution") or photographer,
            taken=_taken(facts.get("DateTimeOriginal", "")),
            title=facts.get("ObjectName") or entry["title"].removeprefix("File:").rsplit(".", 1)[0],
            license=licence,
            license_url=web_address(facts.get("LicenseUrl")) or licence_url,
            url=web_address(file.get("descriptionurl")) or self.identity(entry),
            service=self.name,
        )
        return Hit(record, file["thumburl"])

    def withdrawn(self, paths: Sequence[str]) -> Iterator[tuple[str, bool]]:
        for start in range(0, len(paths), _BATCH):
            batch = paths[start : start + _BATCH]
            ids = "|".join(path.removeprefix(_PAGE_BY_ID) for path in batch)
            pages = _pages(self.ask("", _QUERY | {"pageids": ids}))
            missing = {self.identity(page) for page in pages if "missing" in page}
            yield from ((path, path in missing) for path in batch)


def _pages(reply: Json) -> list[Json]:
    pages = reply.get("query", {}).get("pages", [])
    return list(pages.values()) if isinstance(pages, dict) else pages


def _merge(whole: Json, part: Json) -> None:
    """Lists grow, so the first `imageinfo` stays the newest version of the file."""
    for key, value in part.items():
        whole[key] = whole.get(key, []) + value if isinstance(value, list) else value


def _position(coordinates: list[Json], facts: dict[str, str]) -> tuple[float, float]:
    on_earth = [spot for spot in coordinates if spot.get("globe", "earth").lower() == "earth"]
    if coordinates and not on_earth:
        raise Dropped(_fields.NO_POSITION)
    cameras = [spot for spot in on_earth if spot.get("type") == "camera"]
    primary = [spot for spot in on_earth if spot.get("primary", False) is not False]
    for spot in cameras + primary:
        if spot.get("type") in _WIDE_AREAS:
            raise Dropped(_fields.COARSE_POSITION)
        return _fields.position(spot["lat"], spot["lon"])
    return _fields.position(facts.get("GPSLatitude"), facts.get("GPSLongitude"))


def _text(html: object) -> str:
    """What a reader of the HTML would see."""
    from bs4 import BeautifulSoup

    page = BeautifulSoup(f"<p>{html}</p>", "html.parser")
    for hidden in page.find_all(style=re.compile(r"display:\s*none")):
        hidden.extract()
    return " ".join(page.get_text().split())[:_LONGEST_TEXT]


def _taken(text: str) -> str | None:
    for layout in ("%d %B %Y, %H:%M:%S", "%d %B %Y, %H:%M", "%d %B %Y"):
        try:
            return datetime.strptime(text.removeprefix("Taken on "), layout).isoformat()
        except ValueError:
            continue
    return _fields.local_time(text)
