"""A quick trial of a photo service, which stores nothing."""

from contextlib import closing
from dataclasses import dataclass
from typing import Literal

from geovr_core.errors import GeoVRError
from geovr_core.sources import pixels
from geovr_core.sources.services import Hit, Query, Service

_CALLS = 4


@dataclass(frozen=True)
class ServiceCheck:
    service: str
    outcome: Literal["works", "failed", "skipped"]
    detail: str


def check_service(service: type[Service]) -> ServiceCheck:
    """Search one word, download one picture, and ask whether that photo is public."""
    if advice := service.missing_key():
        return ServiceCheck(service.name, "skipped", advice)
    try:
        with closing(service()) as client:
            return ServiceCheck(service.name, "works", _trial(client))
    except GeoVRError as error:
        return ServiceCheck(service.name, "failed", str(error))


def _trial(client: Service) -> str:
    client.call_budget = _CALLS
    with closing(client.search(Query(client.sure_word))) as results:
        hit = next((result for result in results if isinstance(result, Hit)), None)
    if hit is None:
        raise GeoVRError(f"The search for “{client.sure_word}” gave no photo with a position.")
    photo = client.download(hit)
    picture = pixels.decode(photo.content or b"")
    if dict(client.withdrawn([photo.path]))[photo.path]:
        raise GeoVRError(f"{photo.url} is public, yet a refresh would drop it. Do not refresh.")
    return f"{photo.url} ({picture.width}×{picture.height}, {photo.license})"
