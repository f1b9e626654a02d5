"""Waiting, in the open, for the library's annotator."""

from geovr_core.errors import GeoVRError
from geovr_core.library.concepts import Concept
from geovr_core.workflows import annotator, jobs
from geovr_core.workflows.annotator import Trained
from geovr_core.workflows.labels import TooFewTags
from geovr_core.workflows.search import doubted_members
from geovr_ui import address, page
from geovr_ui.following import ended, explain, follow
from geovr_ui.server import library


def ready_annotator(drawn: bool) -> Trained | None:
    """Sees that it gets trained, and shows that. An earlier one answers meanwhile, if there is one.

    Raises TooFewTags.
    """
    store = library().store
    if found := annotator.ready(store, drawn):
        return found
    parameters = {"drawn": drawn}
    busy = [job for job in store.jobs.active("annotator") if job.parameters == parameters]
    if busy:
        follow(busy[0].id)
    elif failed := ended(store, "annotator", lambda job: job.parameters == parameters):
        explain(failed, offer_sift=False)
    else:
        title = f"Learning the words of the {'drawn sample' if drawn else 'library'}"
        follow(jobs.submit(store, "annotator", title, **parameters).id)
    return annotator.latest(store, drawn)


def unlikely_photos(concept: Concept) -> tuple[int, ...]:
    """Those that “Hide unlikely photos” hides. Where it cannot tell yet, it says why."""
    try:
        model = ready_annotator(concept.drawn)
        return tuple(sorted(doubted_members(model, concept))) if model else ()
    except GeoVRError as error:
        reason = error.advice if isinstance(error, TooFewTags) else error
        off = ("Turn it off", address.HIDE_UNLIKELY.changed_to(False), None)
        page.notice(f"No photos are hidden as unlikely. {reason}", "warning", [off])
        return ()
