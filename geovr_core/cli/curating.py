"""Commands that list photos and decide which count."""

from typing import Annotated

import typer

from geovr_core.cli.common import (
    ConceptArgument,
    JsonOption,
    LibraryOption,
    open_library,
    print_json,
    print_table,
)
from geovr_core.errors import GeoVRError

commands = typer.Typer()
PANEL = "Tidy up"

PhotoOption = Annotated[int | None, typer.Option(metavar="ID", help="As `photos` lists it.")]
OwnerOption = Annotated[str | None, typer.Option(metavar="NAME", help="A photographer.")]


@commands.command(rich_help_panel=PANEL)
def photos(
    concept: Annotated[str | None, typer.Argument(help="Only this word's.")] = None,
    as_json: JsonOption = False,
    library: LibraryOption = None,
) -> None:
    """List the library's photos."""
    with open_library(library) as opened:
        found = opened.photos(concept)
    if as_json:
        print_json([photo.to_json() for photo in found])
    else:
        columns = ["id", "lat", "lon", "owner", "taken", "path"]
        print_table(columns, ([getattr(photo, name) for name in columns] for photo in found))


@commands.command(rich_help_panel=PANEL)
def duplicates(
    concept: ConceptArgument,
    features: Annotated[str | None, typer.Option(help="dinov2, sift or own.")] = None,
    as_json: JsonOption = False,
    library: LibraryOption = None,
) -> None:
    """List a word's groups of near-duplicates. The first photo of each counts."""
    with open_library(library) as opened:
        groups = opened.duplicates(concept, features=features)
    if as_json:
        print_json([[photo.to_json() for photo in group] for group in groups])
    else:
        print_table(
            ["group", "id", "owner", "path"],
            ([n, p.id, p.owner, p.path] for n, group in enumerate(groups, 1) for p in group),
        )


@commands.command(rich_help_panel=PANEL)
def exclude(
    photo: PhotoOption = None, owner: OwnerOption = None, library: LibraryOption = None
) -> None:
    """Leave a photo or a photographer out of every result."""
    _need_one(photo, owner)
    with open_library(library) as opened:
        opened.exclude(photo=photo, owner=owner)
    print("Excluded. `geovr restore` undoes it.")


@commands.command(rich_help_panel=PANEL)
def restore(
    photo: PhotoOption = None,
    owner: OwnerOption = None,
    distinct: Annotated[
        bool, typer.Option("--distinct", help="Never merge the photo as a near-duplicate.")
    ] = False,
    library: LibraryOption = None,
) -> None:
    """Count an excluded photo or photographer again."""
    _need_one(photo, owner)
    with open_library(library) as opened:
        opened.restore(photo=photo, owner=owner, distinct=distinct)
    print("Restored.")


@commands.command(rich_help_panel=PANEL)
def sample(
    remove: Annotated[bool, typer.Option("--remove", help="Remove it instead.")] = False,
    library: LibraryOption = None,
) -> None:
    """Add the drawn sample to the library."""
    from geovr_core.workflows.sample import build_sample, remove_sample

    with open_library(library) as opened:
        if remove:
            remove_sample(opened.store)
        else:
            build_sample(opened.store, opened.progress)
    print("The drawn sample is removed." if remove else "The drawn sample is ready.")


def _need_one(photo: int | None, owner: str | None) -> None:
    if photo is None and owner is None:
        raise GeoVRError("Name a --photo or an --owner. `geovr photos` lists both.")
