"""Waiting, in the open, for what a page needs: the first run's sample, or a word's features."""

from collections.abc import Sequence
from dataclasses import replace

from geovr_core.library.concepts import Concept
from geovr_core.library.store import Store
from geovr_core.workflows import jobs
from geovr_core.workflows.inquiry import Inquiry, open_inquiry
from geovr_core.workflows.sample import needs_sample
from geovr_core.workflows.settings import Settings
from geovr_ui import address, page
from geovr_ui.following import ended, explain, follow
from geovr_ui.search_readiness import unlikely_photos
from geovr_ui.server import library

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
    if needs_sample(store) and not store.jobs.active("sample") and not ended(store, "sample"):
        jobs.submit(store, "sample", SAMPLE_TITLE)
    concepts = store.concepts.all()
    building = store.jobs.active("sample")
    if building and all(concept.drawn for concept in concepts):
        page.html("welcome.html")
        follow(building[0].id)
        return []
    if not concepts:
        text = "The library is empty. Collect photos of a word, or import your own."
        page.notice(text, actions=[("Open the Library", {}, "library")])
    return concepts


def ready_inquiry(concept: Concept, settings: Settings | None = None) -> Inquiry | None:
    """The concept, by default at the address's settings. Where it is not ready, it says so."""
    store, settings = library().store, settings or address.settings()
    with page.status_bar():
        if not prepare([Inquiry(store, concept, settings)]):
            return None
        if address.HIDE_UNLIKELY.get():
            settings = replace(settings, hidden=unlikely_photos(concept))
    return open_inquiry(store, concept.name, settings)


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
        failed = ended(store, "index", lambda job: job.parameters == parameters)
        title = f"Looking at the photos{f' of “{only}”' if only else ''}"
        if failed:
            explain(failed, offer_sift=kind.name != "sift")
        elif busy and (kind.name == "dinov2" or busy[0].kind == "index"):
            follow(busy[0].id, refresh=first.answerable)
        else:
            follow(jobs.submit(store, "index", title, **parameters).id)
    return any(inquiry.answerable for inquiry in inquiries)
