"""Flickr, through flickrapi and with the user's own key."""

import logging
import os
import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import count
from typing import Any

from geovr_core.sources.licences import is_open, licence_of
from geovr_core.sources.record import PhotoRecord
from geovr_core.sources.services import _fields
from geovr_core.sources.services._errors import BadKey, Dropped, Refused, Temporary
from geovr_core.sources.services._pace import Rate, Rules
from geovr_core.sources.services._service import Hit, Json, Query, Service

KEY_VARIABLE = "FLICKR_API_KEY"
SECRET_VARIABLE = "FLICKR_API_SECRET"

_FIRST_YEAR = 2004
_CITY_ACCURACY = 11
_PER_PAGE = 250
_DISTINCT_RESULTS = 4000
_BARREN_PAGES = 2

_SEARCH = {
    "has_geo": 1,
    "media": "photos",
    "safe_search": 1,
    "sort": "relevance",
    "per_page": _PER_PAGE,
    "extras": "geo,license,owner_name,date_taken,tags,url_m,url_n",
}

_KEY_ERRORS = (96, 97, 98, 100)
_PASSING_ERRORS = (0, 10, 105, 201)
_NOT_FOUND_ERRORS = (1, 2)


class Flickr(Service):
    name = "flickr"
    label = "Flickr"
    summary = "The most everyday photos, with tags. Needs your own API key."
    default_address = "https://api.flickr.com/services/rest/"
    image_hosts = ("*.staticflickr.com",)
    api_rules = Rules(calls=(Rate(1, 1),))
    image_rules = Rules(at_once=4)
    notice = "This product uses the Flickr API but is not endorsed or certified by SmugMug, Inc."
    photos_per_page = 30

    def __init__(self, *args: Any, **options: Any) -> None:
        from flickrapi import FlickrAPI

        if advice := self.missing_key():
            raise BadKey(advice)
        super().__init__(*args, **options)
        # At DEBUG level these write the key into the log.
        for library in ("flickrapi.core", "oauthlib", "requests_oauthlib"):
            logging.getLogger(library).setLevel(logging.INFO)
        key, secret = (os.environ.get(name, "").strip() for name in (KEY_VARIABLE, SECRET_VARIABLE))
        self._api = FlickrAPI(key, secret, format="parsed-json", store_token=False)
        self._api.REST_URL = self.address
        self._api.flickr_oauth.session = self.session

    @classmethod
    def missing_key(cls) -> str | None:
        if os.environ.get(KEY_VARIABLE, "").strip():
            return None
        return f"Flickr needs your own API key. Set {KEY_VARIABLE}, or use Wikimedia Commons."

    def request(self, endpoint: str, parameters: Json) -> Json:
        from flickrapi import FlickrError

        try:
            reply = self._api.do_flickr_call(endpoint, **parameters)
        except FlickrError as error:
            code = error.code
        except Refused as error:
            if error.code != 401:
                raise
            code = _KEY_ERRORS[0]
        else:
            return {"found": reply["photos" if endpoint.endswith("search") else "photo"]}
        # Flickr's own wording is left out, since it can quote the key.
        if code in _KEY_ERRORS:
            raise BadKey(
                f"Flickr rejected the API key. Check {KEY_VARIABLE} and {SECRET_VARIABLE}."
            )
        if code in _PASSING_ERRORS:
            raise Temporary("Flickr's search is down for now. Try again later.")
        raise Refused(f"Flickr refused the request (error {code}).", code)

    def entries(self, query: Query) -> Iterator[Json]:
        # A leading minus would exclude a word, and a comma would start another tag.
        words = re.sub(r'[,"]|(?<!\w)-+', " ", query.word.lower()).split()
        if not words:
            return
        search = _SEARCH | ({"tags": "".join(words)} if query.by_tag else {"text": " ".join(words)})
        if query.open_only:
            search["license"] = ",".join(filter(is_open, map(str, range(100))))
        # Without a limiting date, a search by position covers only the last 12 hours.
        yield from self._results(search | {"min_upload_date": _new_year(_FIRST_YEAR)})
        if (self.matches or 0) > _DISTINCT_RESULTS:
            for year in range(datetime.now(UTC).year, _FIRST_YEAR - 1, -1):
                start, end = _new_year(year), _new_year(year + 1) - 1
                yield from self._results(
                    search | {"min_upload_date": start, "max_upload_date": end}
                )

    def _results(self, search: Json) -> Iterator[Json]:
        seen: set[str] = set()
        barren = 0
        for number in count(1):
            page = self.ask("flickr.photos.search", search | {"page": number})["found"]
            self.matches = max(self.matches or 0, int(page.get("total") or 0))
            new = [photo for photo in page["photo"] if photo["id"] not in seen]
            seen.update(photo["id"] for photo in new)
            yield from new
            barren = 0 if new else barren + 1
            if number >= int(page["pages"]) or barren == _BARREN_PAGES:
                return

    def identity(self, entry: Json) -> str:
        return f"https://www.flickr.com/photos/{entry['owner']}/{entry['id']}"

    def describe(self, entry: Json) -> Hit:
        lat, lon = _fields.position(entry.get("latitude"), entry.get("longitude"))
        if int(entry.get("accuracy", _CITY_ACCURACY)) < _CITY_ACCURACY:
            raise Dropped(_fields.COARSE_POSITION)
        picture_url = next(filter(None, (entry.get(f"url_{size}") for size in "mnzs")), None)
        if not picture_url:
            raise Dropped(_fields.NO_PICTURE)
        licence, licence_url = licence_of(str(entry.get("license") or 0))
        date_is_a_guess = int(entry.get("datetakenunknown") or 0)
        record = PhotoRecord(
            path=self.identity(entry),
            lat=lat,
            lon=lon,
            owner=f"flickr:{entry['owner']}",
            author=str(entry.get("ownername") or entry["owner"]),
            taken=None if date_is_a_guess else _fields.local_time(entry.get("datetaken")),
            title=str(entry.get("title") or "") or None,
            tags=tuple(str(entry.get("tags") or "").split()),
            license=licence,
            license_url=licence_url,
            url=self.identity(entry),
            service=self.name,
        )
        return Hit(record, picture_url)

    def withdrawn(self, paths: Sequence[str]) -> Iterator[tuple[str, bool]]:
        for path in paths:
            try:
                reply = self.ask("flickr.photos.getInfo", {"photo_id": path.rsplit("/", 1)[-1]})
            except Refused as error:
                if error.code not in _NOT_FOUND_ERRORS:
                    raise
                yield path, True
            else:
                yield path, not int(reply["found"].get("visibility", {}).get("ispublic", 1))


def _new_year(year: int) -> int:
    return int(datetime(year, 1, 1, tzinfo=UTC).timestamp())
