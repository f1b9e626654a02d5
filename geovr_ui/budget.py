"""How many photos one page may show."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from typing import TypeVar

from geovr_core.library.photos import Photo
from geovr_core.sources.services import services
from geovr_core.workflows import terms

MOST_THUMBNAILS = 200

Item = TypeVar("Item")


def service_cap(service: str) -> int | None:
    """How many of the service's photos its terms allow on a page."""
    return services()[service].photos_per_page if service in services() else None


class Budget:
    """Everything on a page draws on one. A photo shown twice counts once."""

    def __init__(self, most: int = MOST_THUMBNAILS) -> None:
        self.most = most
        self.shown: set[int] = set()
        self._by_service: Counter[str] = Counter()

    @property
    def notices(self) -> list[str]:
        """What the services of the photos shown require the page to say."""
        return terms.notices(self._by_service)

    def admit(self, photo: Photo) -> bool:
        if photo.id in self.shown:
            return True
        cap = service_cap(photo.service) or self.most
        if len(self.shown) >= self.most or self._by_service[photo.service] >= cap:
            return False
        self.shown.add(photo.id)
        self._by_service[photo.service] += 1
        return True

    def reserve(self, count: int, of_services: Iterable[str]) -> None:
        """Keep room for photos that are not known yet."""
        self.most -= count
        self._by_service.update(dict.fromkeys(of_services, count))

    def take(self, photos: Iterable[Photo]) -> list[Photo]:
        """Those that fit, which now count as shown."""
        return [photo for photo in photos if self.admit(photo)]

    def pages(
        self, items: Sequence[Item], photos_of: Callable[[Item], Iterable[Photo]], most: int = 0
    ) -> list[list[Item]]:
        """Pages of at most `most` items, each of which fits what is left. It takes nothing."""
        pages: list[list[Item]] = [[]]
        trial = deepcopy(self)
        for item in items:
            photos = list(photos_of(item))
            full = len(trial.take(photos)) < len(photos) or len(pages[-1]) == most
            if full and pages[-1]:
                pages.append([])
                (trial := deepcopy(self)).take(photos)
            pages[-1].append(item)
        return pages

    def room(self, of_services: Iterable[str]) -> int:
        """How many photos of these services always fit in what is left, and at least one."""
        caps = {service: service_cap(service) for service in set(of_services)}
        left = [cap - self._by_service[service] for service, cap in caps.items() if cap]
        return max(1, min([self.most - len(self.shown), *left]))
