"""What a service defines, and what it gets for that: pace, retries, bounds and a call budget."""

import json
import os
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, ClassVar, Protocol
from urllib.parse import urlsplit

from geovr_core.sources.licences import is_open
from geovr_core.sources.record import PhotoRecord, Skipped
from geovr_core.sources.services._errors import Dropped, ServiceError, Temporary
from geovr_core.sources.services._pace import Pace, Rules, Waiting

Json = dict[str, Any]

LARGEST_REPLY_MB = 64
LARGEST_PICTURE_MB = 20

_MISSHAPEN = (LookupError, TypeError, ValueError, AttributeError)


@dataclass(frozen=True)
class Query:
    word: str
    by_tag: bool = False
    """Match tags alone, on a service that has them."""
    open_only: bool = False


@dataclass(frozen=True)
class Hit:
    """A usable search result, not yet downloaded."""

    record: PhotoRecord
    picture_url: str


class Replies(Protocol):
    """Where replies are kept, so that a search that starts again asks nothing twice."""

    def get(self, question: str, /) -> Any: ...

    def __setitem__(self, question: str, reply: Any, /) -> None: ...


class _BudgetSpent(Exception):
    pass


class Service(ABC):
    """A client of one photo service. It runs one search at a time, and downloads in threads."""

    name: ClassVar[str]
    label: ClassVar[str]
    summary: ClassVar[str]
    """What it is good for, in a few words."""
    default_address: ClassVar[str]
    """GEOVR_<NAME>_URL replaces it."""
    image_hosts: ClassVar[tuple[str, ...]]
    api_rules: Rules
    image_rules: ClassVar[Rules]
    call_budget: int = 100
    """The most calls for one word."""
    sure_word: ClassVar[str] = "house"
    """A word that is certain to have photos."""
    notice: ClassVar[str | None] = None
    """Its terms want this on any page that shows its photos."""
    photos_per_page: ClassVar[int | None] = None
    """Its terms allow a page no more of its photos than this."""

    def __init__(self, waiting: Waiting = lambda left: None, timeout: float = 20) -> None:
        from geovr_core.sources.services._http import BoundedSession, Bounds

        self.address = self._configured_address()
        self.session = BoundedSession(
            self.label, Bounds(self.address, (), LARGEST_REPLY_MB, timeout)
        )
        self._images = BoundedSession(
            self.label, Bounds(self.address, self.image_hosts, LARGEST_PICTURE_MB, timeout)
        )
        self._api_pace = _shared_pace(self.address, self.label, self.api_rules)
        self._image_pace = _shared_pace(self.address, self.label, self.image_rules)
        self._waiting = waiting
        self._replies: Replies | None = None
        self._calls_left: int | None = None
        self.notes: list[str] = []
        """What the user should know about the latest search."""
        self.matches: int | None = None
        """How many results the latest search has, once the service has said."""

    @classmethod
    def missing_key(cls) -> str | None:
        """How to give the service its key, if it needs one and has none."""
        return None

    @classmethod
    def speed_tip(cls) -> str | None:
        """How to get a higher rate limit, if the user can."""
        return None

    @abstractmethod
    def entries(self, query: Query) -> Iterator[Json]:
        """The raw search results, page after page. Repeats do no harm."""

    @abstractmethod
    def identity(self, entry: Json) -> str:
        """A lasting web address of the photo."""

    @abstractmethod
    def describe(self, entry: Json) -> Hit:
        """Raises Dropped if the photo is of no use."""

    @abstractmethod
    def withdrawn(self, paths: Sequence[str]) -> Iterator[tuple[str, bool]]:
        """For each identity, whether the service says that the photo is no longer public."""

    def request(self, endpoint: str, parameters: Json) -> Json:
        """One try at one call. Override it to raise the errors that arrive as HTTP 200."""
        return self.session.get(self.address + endpoint, params=parameters).json()

    def ask(self, endpoint: str, parameters: Json) -> Json:
        """The reply to a call, within the rate limits and the word's budget."""
        if self._calls_left is not None:
            if not self._calls_left:
                raise _BudgetSpent
            self._calls_left -= 1
        question = json.dumps([self.name, endpoint, parameters], sort_keys=True)
        if self._replies is not None and (kept := self._replies.get(question)) is not None:
            return kept
        reply = self._api_pace.run(lambda: self._checked(endpoint, parameters), self._waiting)
        if self._replies is not None:
            self._replies[question] = reply
        return reply

    def search(
        self, query: Query, replies: Replies | None = None
    ) -> Generator[Hit | Skipped, None, None]:
        """Each result once. A page is fetched only when the one before it is used up."""
        self._replies, self._calls_left, self.notes = replies, self.call_budget, []
        self.matches, seen = None, set()
        try:
            for entry in self.entries(query):
                if (path := self.identity(entry)) not in seen:
                    seen.add(path)
                    yield self._judged(entry, path, query)
        except _BudgetSpent:
            self.notes.append(
                f"The search of {self.label} for “{query.word}” stopped at its budget of "
                f"{self.call_budget} calls."
            )
        except _MISSHAPEN:
            raise self._garbled() from None
        finally:
            self._replies = self._calls_left = None

    def download(self, hit: Hit) -> PhotoRecord:
        def fetch() -> bytes:
            content = self._images.get(hit.picture_url).content
            self._image_pace.received(len(content))
            return content

        content = self._image_pace.run(fetch, self._waiting, dispensable=True)
        return replace(hit.record, content=content)

    def close(self) -> None:
        self.session.close()
        self._images.close()

    def _judged(self, entry: Json, path: str, query: Query) -> Hit | Skipped:
        try:
            hit = self.describe(entry)
        except Dropped as reason:
            return Skipped(path, str(reason))
        except _MISSHAPEN:
            return Skipped(path, "incomplete description")
        if query.open_only and not is_open(hit.record.license):
            return Skipped(path, "no open licence")
        return hit

    def _checked(self, endpoint: str, parameters: Json) -> Json:
        try:
            return dict(self.request(endpoint, parameters))
        except _MISSHAPEN:
            raise self._garbled() from None

    def _garbled(self) -> Temporary:
        return Temporary(f"{self.label} sent a reply that cannot be read. Try again later.")

    def _configured_address(self) -> str:
        variable = f"GEOVR_{self.name.upper()}_URL"
        address = os.environ.get(variable, "").strip() or self.default_address
        if not address.startswith(("http://", "https://")):
            raise ServiceError(f"{variable} must start with http:// or https://.")
        if urlsplit(address).path.strip("/"):
            return address
        return address.rstrip("/") + urlsplit(self.default_address).path


@cache
def _shared_pace(address: str, label: str, rules: Rules) -> Pace:
    """The limits bind the process, however many clients it makes."""
    return Pace(label, rules)
