"""A background job that a page waits for: its progress, or why it stopped."""

from collections.abc import Callable

import streamlit as st

from geovr_core.library.jobs import Job
from geovr_core.library.store import Store
from geovr_core.workflows import jobs
from geovr_core.workflows.task import status_line
from geovr_ui import address, page
from geovr_ui.server import can_edit, library

POLL_SECONDS = 0.7


def ended(store: Store, kind: str, matches: Callable[[Job], bool] = bool) -> Job | None:
    """Such a job that failed or was cancelled, and so must not start again by itself."""
    stopped = (job for job in store.jobs.all() if job.state in ("failed", "cancelled"))
    return next((job for job in stopped if job.kind == kind and matches(job)), None)


def explain(job: Job, offer_sift: bool) -> None:
    if job.id in st.session_state["explained"]:  # Two words on a page can wait for one job.
        return
    st.session_state["explained"].add(job.id)
    sift = [("Use SIFT instead", address.FEATURES.changed_to("sift"), None)]
    page.notice(job.error or f"{job.title} was cancelled.", "warning", sift * offer_sift)
    if can_edit() and st.button("Try again", f"again-{job.id}"):
        jobs.resume(library().store, job.id)
        st.rerun()


@st.fragment(run_every=POLL_SECONDS)
def follow(job_id: int, refresh: bool = False) -> None:
    """The job's progress, and the whole page again when it ends."""
    store = library().store
    job = next((job for job in jobs.keep_going(store) if job.id == job_id), None)
    if job is None:
        st.rerun()
    page.progress(job.title, job.done, job.total, status_line(job), refresh)
