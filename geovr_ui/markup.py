"""HTML from templates. Every value is escaped, so users' text stays text."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from jinja2.utils import htmlsafe_json_dumps

from geovr_core.library.photos import Photo
from geovr_core.sources.text import web_address
from geovr_core.workflows import wording

STATIC = Path(__file__).with_name("static")


def render(template: str, **values: object) -> str:
    """Templates that show photos need `src`, a function from a photo to its picture's address."""
    return _environment().get_template(template).render(**values)


@cache
def static_text(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def credit_line(photo: Photo) -> str:
    return " · ".join(filter(None, (photo.credit, photo.license)))


def place_of(photo: Photo) -> str:
    """Its own town, which can lie far from the one that names its region."""
    from geovr_core.gazetteer import place_name

    return "" if photo.lat is None or photo.lon is None else place_name(photo.lat, photo.lon, 10)


def _json(value: object) -> str:
    """For an attribute. Streamlit's sanitiser would drop one that holds `</style` or `-->`."""
    return htmlsafe_json_dumps(value).unescape()


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("geovr_ui"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals |= {"wording": wording, "credit_line": credit_line, "place_of": place_of}
    environment.filters |= {"web_address": web_address, "json": _json}
    return environment
