"""Commands that go from photos to words and back."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from geovr_core.cli.common import (
    JsonOption,
    LibraryOption,
    SchedulerOption,
    open_library,
    plain,
    print_json,
    print_table,
    progress_bar,
)
from geovr_core.workflows.wording import confidence, counted

commands = typer.Typer()
PANEL = "Words"


@commands.command(rich_help_panel=PANEL)
def annotate(
    images: Annotated[list[Path], typer.Argument(help="Image files.", show_default=False)],
    top: Annotated[int, typer.Option(min=1, help="How many words and similar photos.")] = 5,
    concept: Annotated[str | None, typer.Option(help="Add its most alike regions.")] = None,
    as_json: JsonOption = False,
    library: LibraryOption = None,
    scheduler: SchedulerOption = None,
) -> None:
    """The words for a photo, learned from the library's tags, and the photos most like it."""
    with open_library(library, scheduler) as opened:
        annotations = opened.annotate(images, top=top, concept=concept)
    pairs = zip(images, annotations, strict=True)
    if as_json:
        print_json([{"path": str(image), **found.to_json()} for image, found in pairs])
        return
    for image, found in pairs:
        words = (f"{word} {confidence(value)}" for word, value in found.words.items())
        print(plain(f"{image}: {', '.join(words)}"))
        for photo, cosine in found.similar:
            print(plain(f"  like {photo.path} ({cosine:.2f})"))
        for region, cosine in found.regions[:top]:
            print(plain(f"  like region {region.number}, {region.name} ({cosine:.2f})"))


@commands.command(rich_help_panel=PANEL)
def search(
    words: Annotated[list[str], typer.Argument(help="All must show.", show_default=False)],
    limit: Annotated[
        int | None,
        typer.Option(min=1, help="How many photos.", show_default="list 20, save the likely ones"),
    ] = None,
    untagged: Annotated[
        bool, typer.Option("--untagged", help="List only photos that lack the words.")
    ] = False,
    save: Annotated[str | None, typer.Option(metavar="NAME", help="Save as a concept.")] = None,
    as_json: JsonOption = False,
    library: LibraryOption = None,
    scheduler: SchedulerOption = None,
) -> None:
    """The photos that show some words, whether they are tagged or not."""
    with open_library(library, scheduler) as opened:
        hits = opened.search(*words, limit=limit or 20, untagged=untagged)
        if save is not None:
            saved = opened.save_search(save, *words, limit=limit)
            predicted = len(opened.store.concepts.predicted_members(saved))
            summary = f"{counted(saved.photos, 'photo')}, {predicted:,} of them predicted"
            print(plain(f"Saved {saved.name!r}: {summary}."), file=sys.stderr)
    if as_json:
        print_json([hit.to_json() for hit in hits])
    elif hits:
        print_table(
            ["confidence", "tagged", "path"],
            ([confidence(hit.confidence), "yes" * hit.tagged, hit.photo.path] for hit in hits),
        )
    else:
        print("No photo seems to show that. Try fewer words.")


@commands.command(rich_help_panel=PANEL)
def evaluate(
    table: Annotated[Path, typer.Argument(help="With path, split and tags.", show_default=False)],
    features: Annotated[
        str, typer.Option(help="dinov2 (the library's annotator) or hlac (Harada's).")
    ] = "dinov2",
    as_json: JsonOption = False,
    library: LibraryOption = None,
) -> None:
    """Train an annotator on a table's training rows, and measure it on the test rows."""
    from geovr_core.workflows.evaluate import evaluate

    with progress_bar() as progress:
        found = evaluate(table, features, progress)
    if as_json:
        print_json(asdict(found))
        return
    means = (f"{value:.3f}" for value in (found.precision, found.recall, found.f1, found.map))
    print_table(
        ["precision", "recall", "F1", "MAP", "words recalled"],
        [[*means, f"{found.words_recalled} of {found.words}"]],
    )
