"""Commands that get photos from the services."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from geovr_core.cli.common import JsonOption, LibraryOption, open_library, plain, print_json
from geovr_core.errors import GeoVRError
from geovr_core.progress import Progress
from geovr_core.workflows.wording import counted

if TYPE_CHECKING:
    from geovr_core.workflows.harvest import Collected

commands = typer.Typer()
PANEL = "Get photos"

SourceOption = Annotated[
    list[str] | None,
    typer.Option("--source", metavar="NAME", help="commons, flickr or inaturalist. Repeatable."),
]


@commands.command(rich_help_panel=PANEL)
def collect(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="WORD...", help="Each makes a concept. house+maison makes one."),
    ] = None,
    source: SourceOption = None,
    limit: Annotated[int, typer.Option(help="Most photos for a word.")] = 2000,
    per_photographer: Annotated[int, typer.Option(help="Most photos by one person.")] = 20,
    concept: Annotated[
        str | None, typer.Option(metavar="NAME", help="Merge all the words into this concept.")
    ] = None,
    words_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A word list, one concept a line.")
    ] = None,
    starter: Annotated[bool, typer.Option("--starter", help="Add 350 everyday words.")] = False,
    open_only: Annotated[bool, typer.Option("--open-only", help="Only open licences.")] = False,
    by_tag: Annotated[bool, typer.Option("--by-tag", help="On Flickr, match tags only.")] = False,
    index: Annotated[bool, typer.Option(help="Compute features while downloading.")] = True,
    background: Annotated[
        bool, typer.Option("--background", help="Return at once. `geovr jobs` shows progress.")
    ] = False,
    as_json: JsonOption = False,
    library: LibraryOption = None,
) -> None:
    """Get a word's photos, from Wikimedia Commons by default. Run it again to resume."""
    from geovr_core.workflows import collect as workflow
    from geovr_core.workflows.word_lists import read_word_list, starter_words

    wanted = [*(words or ()), *(read_word_list(words_file) if words_file else ())]
    wanted += starter_words() if starter else []
    options = workflow.CollectOptions(
        _names(source) or workflow.CollectOptions.source,
        limit=limit,
        per_photographer=per_photographer,
        concept=concept,
        open_only=open_only,
        by_tag=by_tag,
        index=index,
    )
    with open_library(library) as opened:
        if background:
            job = workflow.start_collecting(opened.store, wanted, options)
            if as_json:
                print_json({"job": job.id})
            else:
                print(f"Started job {job.id}. `geovr jobs` shows its progress.")
            return
        outcomes = workflow.collect(opened.store, wanted, options, _once_begun(opened.progress))
    if as_json:
        print_json([asdict(outcome) for outcome in outcomes])
    else:
        _print_outcomes(outcomes)
    if summary := workflow.failure_summary(outcomes):
        raise GeoVRError(summary)


@commands.command(rich_help_panel=PANEL)
def refresh(
    concepts: Annotated[list[str] | None, typer.Argument(help="Only these.")] = None,
    as_json: JsonOption = False,
    library: LibraryOption = None,
) -> None:
    """Drop collected photos that have been deleted or made private."""
    with open_library(library) as opened:
        tally = opened.refresh(*concepts or ())
    if as_json:
        print_json(asdict(tally))
    else:
        print(f"Checked {counted(tally.checked, 'photo')} and dropped {tally.dropped:,}.")


@commands.command(rich_help_panel=PANEL)
def check_services(
    source: SourceOption = None, as_json: JsonOption = False, library: LibraryOption = None
) -> None:
    """Try each photo service with one search and one download. Stores nothing."""
    from geovr_core.sources.services import service_named, services
    from geovr_core.workflows.service_check import check_service

    checks = [check_service(service_named(name)) for name in _names(source) or services()]
    if as_json:
        print_json([asdict(check) for check in checks])
    else:
        for check in checks:
            print(plain(f"{check.service}: {check.outcome}. {check.detail}"))
    if failed := [check.service for check in checks if check.outcome == "failed"]:
        raise GeoVRError(f"The check failed for {', '.join(failed)}.")


def _names(sources: list[str] | None) -> list[str]:
    return [name for text in sources or () for name in text.split(",")]


def _once_begun(progress: Progress) -> Progress:
    """Keeps a log free of progress until there is some, so that an early error is one line."""
    watched = sys.stderr.isatty()
    return lambda step, done, total: progress(step, done, total) if done or watched else None


def _print_outcomes(outcomes: list["Collected"]) -> None:
    from geovr_core.workflows.collect import details

    for outcome in outcomes:
        if outcome.photos or len(outcomes) > 1:
            photos = counted(outcome.photos, "photo")
            print(plain(f"{outcome.concept}: {photos}, {outcome.added:,} new"))
            for line in details(outcome):
                print(plain(f"  {line}"))
