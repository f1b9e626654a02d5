"""Waiting, in the open, for what a page needs: the first run's sample, or a word's features."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import streamlit as st

from geovr_core.library.concepts import Concept
from geovr_core.library.jobs import Job
from geovr_core.library.store import Store
from geovr_core.workflows import jobs
from geovr_core.workflows.inquiry import Inquiry, open_inquiry
from geovr_core.workflows.sample import needs_sample
from geovr_core.workflows.search import unlikely_members
from geovr_core.workflows.settings import Settings
from geovr_core.workflows.task import status_line
from geovr_ui import address, page
from geovr_ui.server import can_edit, library

POLL_SECONDS = 0.7
SAMPLE_TITLE = "Drawing a sample to start with"


def warm_up(store: Store) -> None:
    """Start the sample and compile the analysis while the browser is still opening."""
    if needs_sample(store):
        jobs.submit(store, "sample", SAMPLE_TITLE)
    jobs.keep_going(store)
    from geovr_core.workflows.rehearsal import rehearse

    rehearse()


def ready_concepts() -> list[Concept]:
    """The library's concepts. With none, it shows why, and what to do."""
    store = library().store
    if needs_sample(store) and not store.jobs.active("sample") and not _ended(store, "sample"):
        jobs.submit(store, "sample", SAMPLE_TITLE)
    concepts = store.concepts.all()
    building = store.jobs.active("sample")
    if building and all(concept.drawn for concept in concepts):
        page.html("welcome.html")
        _follow(building[0].id)
        return []
    if not concepts:
        text = "The library is empty. Collect photos of a word, or import your own."
        page.notice(text, actions=[("Open the Library", {}, "library")])
    return concepts


def ready_inquiry(concept: Concept, settings: Settings | None = None) -> Inquiry | None:
    """The concept, by default at the address's settings. Where it is not ready, it says so."""
    store, settings = library().store, settings or address.settings()
    # Always a container: an element that came and went above the map would rebuild the map.
    with st.container():
        if not prepare([Inquiry(store, concept, settings)]):
            return None
    return open_inquiry(store, concept.name, with_hidden(concept, settings))


def with_hidden(concept: Concept, settings: Settings) -> Settings:
    if not address.HIDE_UNLIKELY.get():
        return settings
    return replace(settings, hidden=tuple(unlikely_members(library().store, concept)))


def prepare(inquiries: Sequence[Inquiry]) -> bool:
    """Has missing features computed, and shows it. Returns whether any can be answered."""
    store = library().store
    waiting = [inquiry for inquiry in inquiries if not inquiry.complete and inquiry.concept.photos]
    if waiting:
        first = waiting[0]
        # Collecting and importing index as they go, and other features can wait their turn.
        busy = [job for job in jobs.keep_going(store) if job.kind in ("collect", "import", "index")]
        kind, only = first.features.kind, first.concept.name if len(waiting) == 1 else None
        parameters = {
            "features": kind.name,
            "concept": only,
            "drawn": first.features.drawn,
            "own_width": first.features.own_width,
        }
        failed = _ended(store, "index", lambda job: job.parameters == parameters)
        title = f"Looking at the photos{f' of “{only}”' if only else ''}"
        if failed:
            _explain(failed, offer_sift=kind.name != "sift")
        elif busy and (kind.name == "dinov2" or busy[0].kind == "index"):
            _follow(busy[0].id, refresh=first.answerable)
        else:
            _follow(jobs.submit(store, "index", title, **parameters).id)
    return any(inquiry.answerable for inquiry in inquiries)


def _ended(store: Store, kind: str, matches: Callable[[Job], bool] = bool) -> Job | None:
    """Such a job that failed or was cancelled, and so must not start again by itself."""
    stopped = (job for job in store.jobs.all() if job.state in ("failed", "cancelled"))
    return next((job for job in stopped if job.kind == kind and matches(job)), None)


def _explain(job: Job, offer_sift: bool) -> None:
    sift = [("Use SIFT instead", address.FEATURES.changed_to("sift"), None)]
    page.notice(job.error or f"{job.title} was cancelled.", "warning", sift * offer_sift)
    if can_edit() and st.button("Try again", f"again-{job.id}"):
        jobs.resume(library().store, job.id)
        st.rerun()


@st.fragment(run_every=POLL_SECONDS)
def _follow(job_id: int, refresh: bool = False) -> None:
    """The job's progress, and the whole page again when it ends."""
    store = library().store
    job = next((job for job in jobs.keep_going(store) if job.id == job_id), None)
    if job is None:
        st.rerun()
    page.progress(job.title, job.done, job.total, status_line(job), refresh)
