"""The Library page's form for collecting words."""

import streamlit as st

from geovr_core.errors import GeoVRError
from geovr_core.sources.services import DEFAULT_SERVICE, Service, services
from geovr_core.workflows.collect import MOST_PER_WORD, CollectOptions, start_collecting
from geovr_core.workflows.word_lists import starter_words
from geovr_ui import page
from geovr_ui.server import library

FIRST_WORDS = ("house", "temple", "market")
FIRST_LIMIT = 400
_QUEUED = "collect-queued"


def invitation() -> None:
    """One click to real photos, for as long as the user has none."""
    store = library().store
    if store.jobs.active("collect") or not all(each.drawn for each in store.concepts.all()):
        return
    with st.container(key="invitation", horizontal=True, vertical_alignment="center"):
        page.html("library_invitation.html", limit=FIRST_LIMIT)
        *first, last = FIRST_WORDS
        if st.button(f"Collect {', '.join(first)} and {last}", type="primary"):
            start_collecting(store, FIRST_WORDS, CollectOptions(limit=FIRST_LIMIT))
            st.rerun()


def collect_form() -> None:
    # New keys empty the words once they are queued, and leave the options as they are.
    queued = st.session_state.get(_QUEUED, 0)
    with st.form("collect", border=False):
        row = st.container(horizontal=True, vertical_alignment="bottom")
        typed = row.text_input(
            "Words", key=f"words-{queued}", placeholder="house, temple, palm tree"
        )
        submitted = row.form_submit_button("Collect", type="primary", icon=":material/download:")
        st.caption("Commas separate concepts. A plus joins words into one: house + maison + 家")
        options = _options()
        with st.expander("Many words at once"):
            listed = st.text_area("Word list, one a line", height=110, key=f"list-{queued}")
            starter = st.checkbox(
                "Add the starter list of 350 everyday words",
                key=f"starter-{queued}",
                help="With 2,000 photos each, that takes a day or more and about 40 GB.",
            )
    if not submitted:
        return
    try:
        words = [typed, listed, *(starter_words() if starter else ())]
        start_collecting(library().store, words, options)
    except GeoVRError as error:
        page.notice(str(error), "warning")
    else:
        st.session_state[_QUEUED] = queued + 1
        st.rerun()


def _options() -> CollectOptions:
    with st.container(key="sources", gap="xsmall"):
        chosen = [name for name, service in services().items() if _wanted(service)]
    left, right = st.columns(2)
    return CollectOptions(
        chosen,
        limit=left.number_input(
            "Photos for each word", 1, MOST_PER_WORD, CollectOptions.limit, 100
        ),
        per_photographer=right.number_input(
            "Most by one photographer",
            1,
            MOST_PER_WORD,
            CollectOptions.per_photographer,
            help="Keeps one person’s holiday from standing for a whole region.",
        ),
        open_only=left.checkbox(
            "Open licences only", help="Only photos that you may pass on, with credit."
        ),
        by_tag=right.checkbox(
            "Match tags only",
            help="On Flickr, ignores titles and descriptions: fewer photos, but more to the point.",
        ),
    )


def _wanted(service: type[Service]) -> bool:
    missing = service.missing_key()
    return st.checkbox(
        f"**{service.label}**  \n:small[:gray[{service.summary}]]",
        value=service.name == DEFAULT_SERVICE,
        disabled=bool(missing),
        help=missing or service.speed_tip(),
    )
