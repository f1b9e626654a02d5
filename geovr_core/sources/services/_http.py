"""An HTTP session that stays on given hosts and reads only so much, for only so long."""

import os
import time
from dataclasses import dataclass
from fnmatch import fnmatch
from importlib.metadata import version
from io import BytesIO
from typing import Any
from urllib.parse import quote, urlsplit

import requests
import urllib3
from requests.adapters import HTTPAdapter

from geovr_core.sources.services._errors import (
    Refused,
    ServiceError,
    Stalled,
    Temporary,
    Throttled,
    Unreachable,
)

MOST_REDIRECTS = 5
_WHOLE_REPLY_TIMEOUTS = 6


@dataclass(frozen=True)
class Bounds:
    """Where a session may go, and what it will take."""

    address: str
    """Anything with this scheme, host and port is allowed."""
    hosts: tuple[str, ...]
    """Patterns for further hosts, which are allowed over HTTPS."""
    largest_mb: int
    timeout: float
    """The longest silence, in seconds."""

    def allow(self, url: str) -> bool:
        scheme, host, port = origin = _origin(url)
        listed = any(fnmatch(host, pattern) for pattern in self.hosts)
        return origin == _origin(self.address) or (listed and (scheme, port) == ("https", 443))


class BoundedSession(requests.Session):
    """Returns only whole replies with status 200. All else raises a ServiceError."""

    def __init__(self, label: str, bounds: Bounds) -> None:
        super().__init__()
        self._label = label
        self.max_redirects = MOST_REDIRECTS
        contact = quote(os.environ.get("GEOVR_CONTACT", "").strip(), safe="@:/+~?=&;, ")
        self.headers["User-Agent"] = f"GeoVR/{version('geovr')}" + (contact and f" ({contact})")
        for scheme in ("http://", "https://"):
            self.mount(scheme, _BoundedAdapter(label, bounds))

    def request(self, *args: Any, **options: Any) -> requests.Response:
        # The causes are left off: a request, which they hold, can carry a key.
        try:
            response = super().request(*args, **options)
        except (requests.ReadTimeout, urllib3.exceptions.TimeoutError):
            raise Stalled(f"{self._label} did not answer in time. Try again later.") from None
        except (requests.ConnectionError, urllib3.exceptions.HTTPError) as error:
            raise self._broken(error) from None
        except (requests.RequestException, ValueError):
            raise ServiceError(f"{self._label} pointed to an address that leads nowhere.") from None
        if response.status_code != 200:
            raise self._refusal(response)
        return response

    def _broken(self, error: Exception) -> ServiceError:
        cause = error.args[0] if isinstance(error, requests.ConnectionError) else error
        if isinstance(cause, urllib3.exceptions.ProtocolError | urllib3.exceptions.DecodeError):
            return Temporary(f"{self._label} broke off its reply. Try again later.")
        return Unreachable(f"Cannot reach {self._label}. Check the network and try again.")

    def _refusal(self, response: requests.Response) -> ServiceError:
        status = response.status_code
        error: ServiceError
        if status == 429:
            error = Throttled(f"{self._label} is turning requests away for now. Try again later.")
        elif status >= 500 or status == 408:
            error = Temporary(f"{self._label} is having trouble (HTTP {status}). Try again later.")
        else:
            return Refused(f"{self._label} refused the request (HTTP {status}).", status)
        error.retry_after = _retry_after(response)
        return error


class _BoundedAdapter(HTTPAdapter):
    """Sees every hop of a redirect, so the bounds hold for each."""

    def __init__(self, label: str, bounds: Bounds) -> None:
        super().__init__()
        self._label, self._bounds = label, bounds

    def send(self, request: Any, *args: Any, **options: Any) -> requests.Response:
        if not self._bounds.allow(request.url):
            raise ServiceError(f"{self._label} pointed to a host that is not its own.")
        options["timeout"] = self._bounds.timeout
        response = super().send(request, *args, **options)
        with response:
            body = self._read(response.raw)
        response.raw = body
        return response

    def _read(self, stream: urllib3.BaseHTTPResponse) -> BytesIO:
        deadline = time.monotonic() + _WHOLE_REPLY_TIMEOUTS * self._bounds.timeout
        body = BytesIO()
        while chunk := stream.read1(1 << 16, decode_content=True):
            body.write(chunk)
            if body.tell() > self._bounds.largest_mb * 1e6:
                raise ServiceError(f"{self._label} sent more than {self._bounds.largest_mb} MB.")
            if time.monotonic() > deadline:
                raise urllib3.exceptions.TimeoutError
        body.seek(0)
        return body


def _origin(url: str) -> tuple[str, str, int]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname or "", parts.port or (80, 443)[parts.scheme == "https"]


def _retry_after(response: requests.Response) -> float | None:
    try:
        retry = urllib3.Retry(retry_after_max=10**9)
        return retry.parse_retry_after(response.headers["Retry-After"])
    except (KeyError, urllib3.exceptions.InvalidHeader):
        return None
