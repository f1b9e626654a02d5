"""What can go wrong with a service, and how patient to be with each trouble."""

from geovr_core.errors import GeoVRError


class ServiceError(GeoVRError):
    """A request failed. Unless a subclass says otherwise, trying again would not help."""

    tries = 1
    first_pause = 1.0
    """Seconds before the second try. It doubles with each further one."""
    retry_after: float | None = None
    """The pause that the service itself asked for."""


class BadKey(ServiceError):
    """The service needs a key, and has none that it accepts."""


class Refused(ServiceError):
    """The service understood the request and turned it down."""

    def __init__(self, message: str, code: object = None) -> None:
        super().__init__(message)
        self.code = code


class Temporary(ServiceError):
    """The service is down, slow or garbled."""

    tries = 4


class Unreachable(Temporary):
    """No connection came about."""

    tries = 3


class Stalled(Temporary):
    """The reply did not arrive in time."""

    tries = 2


class Throttled(Temporary):
    """The service wants fewer requests."""

    tries = 6
    first_pause = 5.0


class Dropped(Exception):
    """A search result is of no use. The message is the reason that it is counted under."""
