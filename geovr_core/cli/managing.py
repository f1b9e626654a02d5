"""Commands that look after concepts and background jobs."""

from dataclasses import asdict
from typing import Annotated

import typer

from geovr_core.cli.common import (
    JsonOption,
    LibraryOption,
    open_library,
    plain,
    print_json,
    print_table,
)
from geovr_core.workflows.wording import counted

commands = typer.Typer()
PANEL = "Tidy up"
JOBS_PANEL = "Background jobs"

ConceptsArgument = Annotated[list[str], typer.Argument(metavar="CONCEPT...")]
YesOption = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")]


@commands.command(rich_help_panel=PANEL)
def concepts(as_json: JsonOption = False, library: LibraryOption = None) -> None:
    """List the concepts, with their counts and disk use."""
    from geovr_core.workflows.concepts import disk_use, size_text

    with open_library(library) as opened:
        uses = opened.concept_uses()
    if as_json:
        print_json([asdict(use) for use in uses])
        return
    print_table(
        ["concept", "photos", "located", "photographers", "pictures", "from"],
        (
            [
                u.concept,
                u.photos,
                u.located,
                u.photographers,
                size_text(u.bytes),
                " ".join(u.services),
            ]
            for u in uses
        ),
    )
    print(f"The library takes {size_text(disk_use(opened.store))}.")


@commands.command(rich_help_panel=PANEL)
def rename(concept: str, new_name: str, library: LibraryOption = None) -> None:
    """Give a concept another name."""
    with open_library(library) as opened:
        print(plain(f"Renamed to {opened.rename(concept, new_name).name}."))


@commands.command(rich_help_panel=PANEL)
def merge(
    names: ConceptsArgument,
    into: Annotated[str, typer.Option(metavar="NAME", help="An existing or a new concept.")],
    yes: YesOption = False,
    library: LibraryOption = None,
) -> None:
    """Make one concept of several."""
    with open_library(library) as opened:
        known = ", ".join(opened.store.concepts.get(name).name for name in names)
        _confirm(f"Merge {known} into {into}?", yes)
        merged = opened.merge(*names, into=into)
    print(plain(f"{merged.name} now has {counted(merged.photos, 'photo')}."))


@commands.command(rich_help_panel=PANEL)
def delete(names: ConceptsArgument, yes: YesOption = False, library: LibraryOption = None) -> None:
    """Delete concepts, and the library's copies of photos that only they hold."""
    with open_library(library) as opened:
        known = ", ".join(opened.store.concepts.get(name).name for name in names)
        _confirm(f"Delete {known}?", yes)
        freed = opened.delete(*names)
    print(f"Deleted, and freed {counted(freed, 'photo')}.")


@commands.command(rich_help_panel=JOBS_PANEL)
def jobs(as_json: JsonOption = False, library: LibraryOption = None) -> None:
    """List the jobs of the past week, with their progress."""
    from geovr_core.workflows.jobs import is_interrupted
    from geovr_core.workflows.task import status_line

    with open_library(library) as opened:
        store = opened.store
    listed = [
        (job, "interrupted" if is_interrupted(store, job) else job.state)
        for job in store.jobs.all()
    ]
    if as_json:
        print_json([asdict(job) | {"state": state} for job, state in listed])
    else:
        rows = ([job.id, state, job.title, status_line(job)] for job, state in listed)
        print_table(["job", "state", "what", "progress"], rows)


@commands.command(rich_help_panel=JOBS_PANEL)
def cancel(job: int, library: LibraryOption = None) -> None:
    """Stop a job. What it has stored stays."""
    from geovr_core.workflows import jobs

    with open_library(library) as opened:
        print(f"Job {job} is {jobs.cancel(opened.store, job).state}.")


@commands.command(rich_help_panel=JOBS_PANEL)
def resume(
    job: Annotated[int | None, typer.Argument(help="By default, all interrupted ones.")] = None,
    library: LibraryOption = None,
) -> None:
    """Go on, in the background, with a job that stopped."""
    from geovr_core.workflows import jobs

    with open_library(library) as opened:
        if job is not None:
            jobs.resume(opened.store, job)
        print(f"{counted(len(jobs.keep_going(opened.store)), 'job')} under way.")


def _confirm(question: str, yes: bool) -> None:
    if not yes:
        typer.confirm(plain(f"{question} This cannot be undone."), abort=True, err=True)
