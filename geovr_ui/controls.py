"""The controls that pages share."""

from collections.abc import Callable, Sequence
from typing import get_args

import streamlit as st

from geovr_core.features import feature_kinds
from geovr_core.library.concepts import Concept
from geovr_core.library.features import OWN
from geovr_core.sources.record import LOCAL, SAMPLE
from geovr_core.sources.services import services
from geovr_core.workflows import settings as limits
from geovr_core.workflows.browsing import Facets, facets
from geovr_core.workflows.feature_sets import METHOD_FEATURES
from geovr_core.workflows.settings import Method, Season
from geovr_ui import address
from geovr_ui.server import library

RADII = (
    1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 75, 100, 150, 200, 250, 300, 350, 400, 450, 500, 600, 750,
    1000, 1250, 1500, 2000, 2500, 3000,
)  # fmt: skip
FIRST_SAMPLE_WORD = "house (drawn)"
REGION_KINDS = {
    limits.DENSITY: "Where each word’s photos cluster",
    limits.COMMON: "The same regions for every word",
    limits.COUNTRIES: "Countries",
    limits.PINS: "Only the points I pinned",
}


def chosen_concept(concepts: Sequence[Concept]) -> Concept:
    """The one in the address. Without one it is the user's largest, or the sample's first."""
    asked = address.WORD.get()
    found = library().store.concepts.find(asked) if asked else None
    for concept in concepts:
        if found and concept.id == found.id:
            return concept
    if asked:
        st.toast("The library has no such word, so here is another.")
    concept = max(concepts, key=lambda c: (not c.drawn, c.name == FIRST_SAMPLE_WORD, c.photos))
    address.fill_in(address.WORD.changed_to(concept.name))
    return concept


def control_bar(
    concepts: Sequence[Concept] = (),
    concept: Concept | None = None,
    more: Callable[[], None] | None = None,
) -> None:
    """The word, where there is one, and the settings. `more` adds a page's own options."""
    with st.container(key="controls", horizontal=True, vertical_alignment="bottom", gap="medium"):
        if concept:
            names = [each.name for each in concepts]
            bound = address.WORD.bound(concept.name)
            st.selectbox("Word", names, names.index(concept.name), width=200, **bound)
        st.select_slider(
            "Region radius",
            sorted({*map(float, RADII), address.RADIUS.get()}),
            format_func="{:,g} km".format,
            help="How far a region reaches from its centre. A few km studies one city.",
            **address.RADIUS.bound_value(),
        )
        st.slider(
            "Local or global look (α)",
            *limits.ALPHA,
            step=0.01,
            help="Low picks the photos most like their own region’s. High favours photos that "
            "also resemble the word’s photos everywhere. It does not change the verdict.",
            **address.ALPHA.bound_value(),
        )
        st.slider(
            "Top photos",
            *limits.TOP,
            help="How many photos represent each region.",
            **address.TOP.bound_value(),
        )
        st.segmented_control(
            "Method",
            get_args(Method),
            format_func=str.capitalize,
            default=address.METHOD.get(),
            required=True,
            help="Robust gives every photographer one voice and merges near-duplicates. "
            "Classic is the method exactly as Kawakubo and Yanai published it.",
            **address.METHOD.bound(),
        )
        options = st.popover("Options", icon=":material/tune:", key="options", on_change="rerun")
        st.html(_options_count(bool(concept)))
        if options.open:
            with options:
                _options(facets(library().store), bool(concept), more)


def service_label(name: str) -> str:
    ours = {LOCAL: "My own photos", SAMPLE: "The drawn sample"}
    return services()[name].label if name in services() else ours.get(name, name)


def _options_count(one_word: bool) -> str:
    """As a style, since a new label would close the popover."""
    parts = (address.REGION_BY, address.YEARS, address.SEASON, address.SERVICE, address.PINS)
    changed = sum(part.get() != part.default for part in parts)
    changed += one_word and address.HIDE_UNLIKELY.get()
    count = f" ({changed})" if changed else ""
    return f'<style>.st-key-options button p::after {{ content: "{count}" }}</style>'


def _options(found: Facets, one_word: bool, more: Callable[[], None] | None) -> None:
    left, right = st.container(width=560).columns(2, gap="medium")
    with left:
        _region_options(found)
    with right:
        _filters(found)
    if one_word:
        right.toggle(
            "Hide unlikely photos",
            help="Leaves out photos that probably do not show the word, by the library’s tags.",
            **address.HIDE_UNLIKELY.bound_value(),
        )
    if more:
        more()


def _region_options(found: Facets) -> None:
    kinds = REGION_KINDS | {limits.COLUMN + name: f"Column “{name}”" for name in found.columns}
    kinds.setdefault(address.REGION_BY.get(), address.REGION_BY.get())
    st.selectbox(
        "Regions are", list(kinds), format_func=kinds.__getitem__, **address.REGION_BY.bound()
    )
    st.slider("Number of regions", *limits.REGIONS, **address.REGIONS.bound_value())
    usual = feature_kinds()[METHOD_FEATURES[address.METHOD.get()]].label
    labels = {name: kind.label for name, kind in feature_kinds().items()}
    st.selectbox(
        "Photos are compared by",
        sorted(labels, key=lambda name: name == OWN),
        format_func=labels.__getitem__,
        index=None,
        placeholder=f"Automatic ({usual})",
        help="DINOv2 sees what a photo shows. SIFT sees its textures, and needs no download.",
        **address.FEATURES.bound(),
    )


def _filters(found: Facets) -> None:
    chosen = address.YEARS.get()
    years = [*found.years, *(chosen or ())]
    if len(set(years)) > 1:
        whole = min(years), max(years)
        bound = address.YEARS.bound_value(
            chosen or whole, lambda picked: address.YEARS.set(None if picked == whole else picked)
        )
        st.slider("Years", *whole, **bound)
    st.selectbox(
        "Season, as felt where the photo was taken",
        get_args(Season),
        format_func=str.capitalize,
        index=None,
        placeholder="All year",
        **address.SEASON.bound(),
    )
    st.selectbox(
        "Photos from",
        sorted({*found.services, *filter(None, [address.SERVICE.get()])}),
        format_func=service_label,
        index=None,
        placeholder="Everywhere",
        **address.SERVICE.bound(),
    )
