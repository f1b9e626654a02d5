"""Commands that ask how regional words are."""

import sys
from typing import Annotated, Any

import typer

from geovr_core.cli.common import (
    ConceptArgument,
    JsonOption,
    LibraryOption,
    SchedulerOption,
    open_library,
    plain,
    print_json,
    print_table,
    with_settings,
)
from geovr_core.errors import GeoVRError
from geovr_core.workflows import wording
from geovr_core.workflows.wording import chance, decimal, percent, span

commands = typer.Typer()
PANEL = "Study"


@commands.command(rich_help_panel=PANEL)
@with_settings
def analyze(
    concept: ConceptArgument,
    settings: dict[str, Any],
    as_json: JsonOption = False,
    library: LibraryOption = None,
    scheduler: SchedulerOption = None,
) -> None:
    """A word's regions, their representative photos, and whether it is regional."""
    with open_library(library, scheduler) as opened:
        result = opened.analyze(concept, **settings)
    if as_json:
        print_json(result.to_json())
        return
    for sentence in (wording.verdict_sentence(result), *wording.notes(result)):
        print(plain(sentence))
    print(f"Visual regionality: {decimal(result.visual_regionality)}")
    for region in result.regions:
        counts = wording.region_counts(result, region, ", ")
        print(plain(f"{region.number}. {region.name}: {counts}{', not scored' * region.thin}"))
        for photo in region.representatives:
            print(plain(f"     {photo.path}"))


@commands.command(rich_help_panel=PANEL)
@with_settings
def rank(
    settings: dict[str, Any],
    as_json: JsonOption = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print only CSV.")] = False,
    library: LibraryOption = None,
    scheduler: SchedulerOption = None,
) -> None:
    """All words, the most regional first."""
    from geovr_core.workflows.ranking import ranking_csv

    if as_json and as_csv:
        raise GeoVRError("Choose --json or --csv, not both.")
    with open_library(library, scheduler) as opened:
        rows = opened.rank(**settings)
    if as_json:
        print_json([row.to_json() for row in rows])
    elif as_csv:
        sys.stdout.buffer.write(ranking_csv(rows).encode())
    elif not rows:
        print("The library has no concepts. Add some with `geovr import` or `geovr collect`.")
    else:
        print_table(
            ["concept", "verdict", "share", "interval", "p", "q", "classic", "photos", "regions"],
            (
                [
                    row.concept,
                    row.verdict + " (q > 0.05)" * row.doubtful,
                    percent(row.regional_share),
                    span(row.interval),
                    chance(row.p_value),
                    chance(row.q_value),
                    decimal(row.visual_regionality),
                    row.photos,
                    row.regions,
                ]
                for row in rows
            ),
        )


@commands.command(rich_help_panel=PANEL)
@with_settings
def compare(
    concept: ConceptArgument,
    first: Annotated[int, typer.Argument(help="A region's number, as `analyze` gives it.")],
    second: Annotated[int, typer.Argument(help="Another region's number.")],
    settings: dict[str, Any],
    as_json: JsonOption = False,
    library: LibraryOption = None,
) -> None:
    """The photos and tags that set two regions apart."""
    with open_library(library) as opened:
        comparison = opened.compare(concept, first, second, **settings)
    if as_json:
        print_json(comparison.to_json())
        return
    print(f"Contrast {percent(comparison.contrast)}, adjusted p {chance(comparison.p_value)}")
    for side in comparison.sides:
        print(plain(f"{side.region.number}. {side.region.name}"))
        tags = ", ".join(f"{tag.tag} ({tag.here} against {tag.there})" for tag in side.tags)
        print(plain(f"   Tags: {tags or 'none stands out'}"))
        for photo in side.photos[: settings["top"]]:
            print(plain(f"     {photo.path}"))


@commands.command(rich_help_panel=PANEL)
@with_settings
def stability(
    concept: ConceptArgument,
    settings: dict[str, Any],
    ranks: Annotated[bool, typer.Option("--ranks", help="Add its place among all words.")] = False,
    as_json: JsonOption = False,
    library: LibraryOption = None,
    scheduler: SchedulerOption = None,
) -> None:
    """A word at all 144 published settings."""
    with open_library(library, scheduler) as opened:
        points = opened.stability(concept, ranks=ranks, **settings)
    if as_json:
        print_json([vars(point) for point in points])
        return
    print_table(
        ["radius", "alpha", "top", "verdict", "share", "classic", "same photos", "rank" * ranks],
        (
            [
                f"{point.radius_km:g}",
                point.alpha,
                point.top,
                point.verdict,
                percent(point.regional_share),
                decimal(point.visual_regionality),
                percent(point.kept),
                point.rank,
            ]
            for point in points
        ),
    )


@commands.command(rich_help_panel=PANEL)
@with_settings
def precompute(
    settings: dict[str, Any], library: LibraryOption = None, scheduler: SchedulerOption = None
) -> None:
    """Cache every word at all 144 published settings."""
    with open_library(library, scheduler) as opened:
        count = opened.precompute(**settings)
    print(f"{wording.counted(count, 'concept')} ready at the 144 published settings.")
