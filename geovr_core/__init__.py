"""GeoVR without a screen: photos in, regions and verdicts out."""

from typing import TYPE_CHECKING, Any

from geovr_core.errors import GeoVRError

if TYPE_CHECKING:
    from geovr_core.api import Library

__all__ = ["GeoVRError", "Library"]


def __getattr__(name: str) -> Any:
    """`Library` loads on first use, so that `geovr --help` need not wait for NumPy."""
    if name != "Library":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from geovr_core.api import Library

    return Library
