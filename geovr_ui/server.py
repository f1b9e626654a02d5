"""What the server does besides running pages: pictures, map files, and who may ask for them."""

import hashlib
import ipaddress
import os
import secrets
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cache
from importlib.resources import files
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from geovr_core.api import Library
from geovr_core.errors import GeoVRError
from geovr_ui.markup import STATIC

_BASE = "/" + "/".join(filter(None, (st.get_option("server.baseUrlPath").strip("/"), "geovr")))
# Only this server's pages know it, so no other site or program can ask for a picture.
PICTURES = f"{_BASE}/pictures/{secrets.token_urlsafe(16)}/"
LAND_TILES = f"{_BASE}/land/{{z}}/{{x}}/{{y}}.png"
_PRIVATE = {
    "Cache-Control": "private, max-age=86400, immutable",
    "Cross-Origin-Resource-Policy": "same-origin",
}
_FOLDERS = {
    "leaflet": Path(str(files("xstatic.pkg.leaflet") / "data")),
    "static": STATIC,
}


@cache
def library() -> Library:
    """The one library that this server shows."""
    return Library()


def is_local() -> bool:
    """Whether only this machine can reach the server."""
    address = st.get_option("server.address")
    with suppress(ValueError):
        return address == "localhost" or ipaddress.ip_address(address).is_loopback
    return False


def can_edit() -> bool:
    """On a network everybody is a visitor, who can only look, until the owner says otherwise."""
    return is_local() or os.environ.get("GEOVR_ALLOW_EDITING") == "1"


@cache
def file_address(folder: str, name: str) -> str:
    """It changes with the file, so that no browser keeps an older one."""
    digest = hashlib.sha256((_FOLDERS[folder] / name).read_bytes()).hexdigest()[:8]
    return f"{_BASE}/{folder}/{name}?{digest}"


@asynccontextmanager
async def start(_: st.App) -> AsyncIterator[None]:
    from geovr_ui.readiness import warm_up

    def prepare() -> None:
        with suppress(GeoVRError):  # The page meets it too, and can say so.
            warm_up(library().store)

    threading.Thread(target=prepare, daemon=True).start()
    yield


def _picture(request: Request) -> Response:
    store = library().store
    if request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
        return Response(status_code=403)
    with suppress(OSError, OverflowError):
        if digest := store.pictures.digest(request.path_params["picture"]):
            return Response(store.pictures.path(digest).read_bytes(), 200, _PRIVATE, "image/jpeg")
    return Response(status_code=404)


def _land(request: Request) -> Response:
    from geovr_ui.coasts import DEEPEST_TILE_ZOOM, land_tile

    zoom, x, y = (request.path_params[name] for name in "zxy")
    if zoom > DEEPEST_TILE_ZOOM or max(x, y) >= 2**zoom:
        return Response(status_code=404)
    return Response(land_tile(zoom, x, y), 200, _PRIVATE, "image/png")


def _home(request: Request) -> Response:
    return RedirectResponse(f"./?{request.url.query}")


ROUTES = [
    Route(f"{PICTURES}{{picture:int}}", _picture),
    Route(LAND_TILES.replace("}", ":int}"), _land),
    Route(f"{_BASE.removesuffix('geovr')}explore", _home),
    *(Mount(f"{_BASE}/{name}", StaticFiles(directory=path)) for name, path in _FOLDERS.items()),
]

# Another site's name that resolves to this machine would otherwise count as our own origin.
_HOSTS = ["localhost", "127.0.0.1", "[::1]", st.get_option("server.address")]
MIDDLEWARE = [Middleware(TrustedHostMiddleware, _HOSTS if is_local() else ["*"])]
