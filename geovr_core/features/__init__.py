"""Pixels to numbers. A module here that defines `KIND` is a kind of features, under its name."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from geovr_core.errors import GeoVRError
from geovr_core.features.kind import FeatureKind


@cache
def feature_kinds() -> dict[str, FeatureKind]:
    modules = (import_module(f".{found.name}", __name__) for found in iter_modules(__path__))
    return {module.KIND.name: module.KIND for module in modules if hasattr(module, "KIND")}


def feature_kind(name: str) -> FeatureKind:
    if name not in feature_kinds():
        raise GeoVRError(f"There are no {name!r} features. Use {', '.join(feature_kinds())}.")
    return feature_kinds()[name]
