"""iNaturalist: observations of plants, animals and fungi."""

import math
import re
from collections.abc import Iterator, Sequence

from geovr_core.sources.licences import licence_of
from geovr_core.sources.record import PhotoRecord
from geovr_core.sources.services import _fields
from geovr_core.sources.services._errors import Dropped, Refused
from geovr_core.sources.services._pace import DAY, HOUR, Rate, Rules
from geovr_core.sources.services._service import Hit, Json, Query, Service

_OBSERVATION = "https://www.inaturalist.org/observations/"
_PER_PAGE = 200
_COARSEST_METRES = 10_000

_SEARCH = {
    "photos": "true",
    "photo_licensed": "true",
    "geo": "true",
    "obscuration": "none",
    "per_page": _PER_PAGE,
    "order_by": "id",
    "order": "desc",
}


class INaturalist(Service):
    name = "inaturalist"
    label = "iNaturalist"
    summary = "Plants, animals and fungi, by common or scientific name. Needs no key."
    default_address = "https://api.inaturalist.org/v1"
    image_hosts = ("inaturalist-open-data.s3.amazonaws.com", "static.inaturalist.org")
    api_rules = Rules(calls=(Rate(1, 1), Rate(10_000, DAY)))
    image_rules = Rules(at_once=4, volume=(Rate(4.5e9, HOUR), Rate(22e9, DAY)))
    sure_word = "Danaus plexippus"

    def request(self, endpoint: str, parameters: Json) -> Json:
        reply = self.session.get(self.address.rstrip("/") + endpoint, params=parameters).json()
        if "error" in reply:
            raise Refused(f"{self.label} refused the request ({str(reply['error'])[:80]!r}).")
        return reply | {"results": list(reply["results"])}

    def entries(self, query: Query) -> Iterator[Json]:
        search = _SEARCH | self._subject(query)
        lowest = math.inf
        while True:
            reply = self.ask("/observations", search)
            self.matches = self.matches or int(reply["total_results"])
            older = [entry for entry in reply["results"] if int(entry["id"]) < lowest]
            yield from older
            if not older or int(reply["total_results"]) <= len(older):
                return
            lowest = search["id_below"] = min(int(entry["id"]) for entry in older)

    def _subject(self, query: Query) -> Json:
        """The most observed taxon of exactly that name, or else a search of the text."""
        word = query.word
        reply = self.ask("/taxa/autocomplete", {"q": word, "is_active": "true", "per_page": 30})
        named = [taxon for taxon in reply["results"] if word.casefold() in _names(taxon)]
        if not named:
            self.notes.append(
                f"iNaturalist has no taxon called “{word}”, so its text was searched."
            )
            return {"q": word} | ({"search_on": "tags"} if query.by_tag else {})
        taxon = max(named, key=lambda taxon: taxon.get("observations_count") or 0)
        self.notes.append(f"On iNaturalist, “{word}” is {_title(taxon)}.")
        return {"taxon_id": taxon["id"]}

    def identity(self, entry: Json) -> str:
        return f"{_OBSERVATION}{int(entry['id'])}"

    def describe(self, entry: Json) -> Hit:
        lat, lon = _position(entry)
        photo = _licensed_photo(entry)
        licence, licence_url = licence_of(photo["license_code"])
        user = entry["user"]
        record = PhotoRecord(
            path=self.identity(entry),
            lat=lat,
            lon=lon,
            owner=f"inaturalist:{user['login']}",
            author=user.get("name") or user["login"],
            taken=_fields.local_time(entry.get("time_observed_at") or entry.get("observed_on")),
            title=_title(entry["taxon"]) if entry.get("taxon") else None,
            tags=tuple(map(str, entry.get("tags") or ())),
            license=licence,
            license_url=licence_url,
            url=self.identity(entry),
            service=self.name,
        )
        return Hit(record, re.sub(r"/square(?=\.\w+(\?|$))", "/medium", photo["url"]))

    def withdrawn(self, paths: Sequence[str]) -> Iterator[tuple[str, bool]]:
        for start in range(0, len(paths), _PER_PAGE):
            batch = paths[start : start + _PER_PAGE]
            ids = ",".join(path.removeprefix(_OBSERVATION) for path in batch)
            found = self.ask("/observations", {"id": ids, "per_page": _PER_PAGE})["results"]
            public = {self.identity(entry) for entry in found if not _is_obscured(entry)}
            yield from ((path, path not in public) for path in batch)


def _names(taxon: Json) -> list[str]:
    keys = ("name", "preferred_common_name", "matched_term")
    return [(taxon.get(key) or "").casefold() for key in keys]


def _title(taxon: Json) -> str:
    common = taxon.get("preferred_common_name")
    return f"{common} ({taxon['name']})" if common else taxon["name"]


def _is_obscured(entry: Json) -> bool:
    settings = {entry.get("geoprivacy"), entry.get("taxon_geoprivacy")}
    return bool(entry.get("obscured") or settings & {"obscured", "private"})


def _position(entry: Json) -> tuple[float, float]:
    if _is_obscured(entry):
        raise Dropped("position obscured")
    lat, _, lon = (entry.get("location") or "").partition(",")
    if not lat and entry.get("geojson"):
        lon, lat = entry["geojson"]["coordinates"]
    position = _fields.position(lat, lon)
    if float(entry.get("public_positional_accuracy") or 0) > _COARSEST_METRES:
        raise Dropped(_fields.COARSE_POSITION)
    return position


def _licensed_photo(entry: Json) -> Json:
    """One photo stands for an observation, since the rest show the same individual."""
    photos = [photo for photo in entry.get("photos") or () if not photo.get("hidden")]
    for photo in photos:
        if photo.get("license_code"):
            return photo
    raise Dropped("no open licence" if photos else _fields.NO_PICTURE)
