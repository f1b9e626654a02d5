"""The Library page's list of jobs."""

from dataclasses import dataclass, field

import streamlit as st

from geovr_core.library.jobs import Job
from geovr_core.workflows import collect, jobs
from geovr_core.workflows.importing import skipped_file
from geovr_core.workflows.task import status_line
from geovr_core.workflows.wording import counted
from geovr_ui import page
from geovr_ui.server import can_edit, library

MOST_ENDED = 2
MOST_LINKS = 4
# Other jobs are chores, or report where they were started.
_REPORTED_WHEN_DONE = ("collect", "import", "refresh")


@dataclass
class _Account:
    status: str
    details: list[str] = field(default_factory=list)
    concepts: list[str] = field(default_factory=list)
    """Those to offer for exploring."""


def job_list() -> None:
    store = library().store
    every = store.jobs.all()
    ended = [
        job
        for job in every
        if not job.active and (job.state != "done" or job.kind in _REPORTED_WHEN_DONE)
    ]
    for job in [job for job in every if job.active] + ended[: MOST_ENDED * can_edit()]:
        account = _account(job)
        found = filter(None, map(store.concepts.find, account.concepts[:MOST_LINKS]))
        with st.container(key=f"job-{job.state}-{job.id}", horizontal=True, gap="small"):
            page.html("library_job.html", job=job, account=account, concepts=list(found))
            if can_edit():
                _buttons(job)


def _buttons(job: Job) -> None:
    store = library().store
    if job.active:
        if st.button("Cancel", f"cancel-{job.id}", disabled=job.state == "cancelling"):
            jobs.cancel(store, job.id)
            st.rerun()
        return
    if job.state != "done":
        label = "Try again" if job.state == "failed" else "Resume"
        if st.button(label, f"resume-{job.id}"):
            jobs.resume(store, job.id)
            st.rerun()
    elif job.kind == "import" and job.result["skipped"] and skipped_file(store, job.id).exists():
        st.download_button(
            "Skipped files",
            skipped_file(store, job.id).read_bytes,
            "skipped.csv",
            "text/csv",
            f"skipped-{job.id}",
            icon=":material/download:",
            on_click="ignore",
        )
    st.button(
        "Dismiss", f"dismiss-{job.id}", on_click=store.jobs.dismiss, args=(job.id,), type="tertiary"
    )


def _account(job: Job) -> _Account:
    if job.kind == "collect":
        return _collecting_account(job)
    if job.kind == "import" and job.state == "done":
        return _Account(job.result["summary"], job.result["details"], job.result["concepts"])
    if job.kind == "refresh" and job.state == "done":
        checked = counted(job.result["checked"], "photo")
        return _Account(f"Checked {checked} and dropped {job.result['dropped']:,}.")
    return _Account(status_line(job))


def _collecting_account(job: Job) -> _Account:
    account = _Account(status_line(job), concepts=[name for name, _ in job.parameters["concepts"]])
    if not job.active:
        outcomes = collect.outcomes_of(job)
        account.details = [
            f"{outcome.concept}: {line}" if len(outcomes) > 1 else line
            for outcome in outcomes
            for line in collect.details(outcome)
            if line not in (job.error or "")
        ]
        added = sum(outcome.added for outcome in outcomes)
        if job.state == "done" or (added and job.error):
            account.status = f"Added {counted(added, 'photo')}. {job.error or ''}"
    return account
