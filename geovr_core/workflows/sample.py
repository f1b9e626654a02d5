"""The drawn sample, which gives an empty library something to look at."""

from geovr_core.features import feature_kind
from geovr_core.library.store import Store
from geovr_core.progress import Progress, silent
from geovr_core.sources.record import SAMPLE
from geovr_core.workflows.feature_sets import FeatureSet
from geovr_core.workflows.indexing import index
from geovr_core.workflows.ingest import ingest
from geovr_core.workflows.task import Task

_STATE = "sample"


def needs_sample(store: Store) -> bool:
    """True for a library that never held a photo, and while the sample is half built."""
    state = store.catalogue.meta(_STATE)
    return state == "building" or (state is None and store.photos.count() == 0)


def build_sample(store: Store, progress: Progress = silent) -> None:
    """Draws what is missing."""
    from geovr_core.sources.sample import PLANTED, sample_records, sample_size

    with store.lock("sample"):
        if store.catalogue.meta(_STATE) != "built" or not all(map(store.concepts.find, PLANTED)):
            store.catalogue.set_meta(_STATE, "building")
            ingest(store, sample_records(), progress, sample_size())
            store.catalogue.set_meta(_STATE, "built")
    index(store, FeatureSet(feature_kind("dinov2"), drawn=True), progress=progress)


def sample_job(task: Task) -> None:
    build_sample(task.store, task.progress)


def remove_sample(store: Store) -> None:
    with store.lock("sample"), store.catalogue.transaction() as connection:
        connection.execute("DELETE FROM concepts WHERE drawn")
        connection.execute("DELETE FROM photos WHERE service = ?", [SAMPLE])
        connection.execute("DELETE FROM models WHERE name GLOB '*/drawn'")
        store.catalogue.set_meta(_STATE, "removed")
    store.pictures.free_unused()
