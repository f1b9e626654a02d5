"""The photo services. Each file here without a leading underscore defines one `Service`."""

import importlib
import pkgutil
from functools import cache

from geovr_core.errors import GeoVRError
from geovr_core.sources.services._errors import (
    BadKey,
    ServiceError,
    Temporary,
    Throttled,
    Unreachable,
)
from geovr_core.sources.services._service import Hit, Query, Service

__all__ = [
    "DEFAULT_SERVICE",
    "BadKey",
    "Hit",
    "Query",
    "Service",
    "ServiceError",
    "Temporary",
    "Throttled",
    "Unreachable",
    "service_named",
    "services",
]

DEFAULT_SERVICE = "commons"


@cache
def services() -> dict[str, type[Service]]:
    """Every service, under the name that its photos carry. Loads no HTTP code."""
    for module in pkgutil.iter_modules(__path__):
        if not module.name.startswith("_"):
            importlib.import_module(f"{__name__}.{module.name}")
    return {service.name: service for service in Service.__subclasses__()}


def service_named(name: str) -> type[Service]:
    try:
        return services()[name.strip().lower()]
    except KeyError:
        choices = ", ".join(services())
        raise GeoVRError(f"There is no photo service {name!r}. Choose from {choices}.") from None
