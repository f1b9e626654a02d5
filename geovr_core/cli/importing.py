"""Commands that bring in the user's own photos, and verify the library."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from geovr_core.cli.common import JsonOption, LibraryOption, open_library, plain, print_json
from geovr_core.errors import GeoVRError
from geovr_core.workflows.wording import counted

if TYPE_CHECKING:
    from geovr_core.api import Library

commands = typer.Typer()


def _option(metavar: str, help: str, panel: str | None = None) -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel=panel)


@commands.command("import", rich_help_panel="Get photos")
def import_photos(
    source: Annotated[
        str,
        typer.Argument(
            metavar="FOLDER|TABLE",
            help="A folder of photos, or a CSV, TSV, xlsx, Parquet or GeoJSON list of them.",
        ),
    ],
    concept: Annotated[str | None, _option("NAME", "One concept for all the photos.")] = None,
    owner: Annotated[str | None, _option("NAME", "One photographer for all the photos.")] = None,
    concepts_from: Annotated[
        str, _option("subfolders|keywords", "Where concepts come from.", "Folders")
    ] = "subfolders",
    concept_column: Annotated[
        str | None, _option("COLUMN", "The column of concepts.", "Tables")
    ] = None,
    column: Annotated[
        list[str] | None, _option("ROLE=COLUMN", "Such as lat=Nord. Can be repeated.", "Tables")
    ] = None,
    photos: Annotated[
        str | None, _option("DIR", "Where paths start, if not beside the table.", "Tables")
    ] = None,
    vectors: Annotated[
        str | None, _option("FILE", "Your own features: a .npy matrix or a table.", "Tables")
    ] = None,
    skipped: Annotated[Path | None, _option("FILE", "Write the skipped files as CSV.")] = None,
    prepare: Annotated[
        bool, typer.Option(help="Compute features now, rather than at the first analysis.")
    ] = True,
    as_json: JsonOption = False,
    library: LibraryOption = None,
) -> None:
    """Import your own photos. Run again, it adds only what is new or changed."""
    from geovr_core.workflows import importing

    if skipped:
        _refuse_overwriting(skipped)
    with open_library(library) as opened:
        imported = opened.import_photos(
            source,
            concept=concept,
            owner=owner,
            concepts_from=concepts_from,
            concept_column=concept_column,
            columns=_columns(column or []),
            photos=photos,
            vectors=vectors,
        )
    if not skipped and len(imported.skipped) > importing.LISTED:
        skipped = importing.skipped_file(opened.store)
    if as_json:
        print_json(importing.to_json(imported))
    else:
        lines = importing.summary(imported), *importing.details(imported)
        print("\n".join(map(plain, lines)), flush=True)
    if skipped:
        importing.write_skipped(imported, skipped)
        print(f"The skipped files are listed in {plain(skipped)}", file=sys.stderr)
    if not imported.kept:
        first = imported.skipped[0]
        raise GeoVRError(f"No photo could be imported. {first.path}: {first.reason}")
    if prepare and not vectors:
        with open_library(library) as opened:
            _prepare(opened)


@commands.command(rich_help_panel="Tidy up")
def check(
    forget_lost: Annotated[
        bool, typer.Option("--forget-lost", help="Remove photos whose picture cannot be restored.")
    ] = False,
    as_json: JsonOption = False,
    library: LibraryOption = None,
) -> None:
    """Verify the library, and rebuild whatever is damaged."""
    from geovr_core.workflows.importing import LISTED

    if library and not library.expanduser().is_dir():
        raise GeoVRError(f"There is no library at {library}. Check the path.")
    with open_library(library) as opened:
        found = opened.check(forget_lost=forget_lost)
    if as_json:
        print_json(vars(found))
    else:
        for line in (*found.repaired, *(f"Lost: {path}" for path in found.lost[:LISTED])):
            print(plain(line))
        if not found.lost:
            print(f"The library is sound: {counted(found.photos, 'photo')}.")
    if found.lost:
        raise GeoVRError(
            f"No picture is left of {counted(len(found.lost), 'photo')}. Import the originals "
            "again, or remove them with `geovr check --forget-lost`."
        )


def _columns(pairs: list[str]) -> dict[str, str | None]:
    if not all("=" in pair for pair in pairs):
        raise GeoVRError("Write --column as ROLE=COLUMN, such as --column lat=Nord.")
    split = (pair.partition("=") for pair in pairs)
    return {role.strip().lower(): name.strip() or None for role, _, name in split}


def _refuse_overwriting(path: Path) -> None:
    """Only an earlier list of the skipped may be replaced, never the user's table."""
    if path.is_file():
        with path.open("rb") as file:
            if file.readline(100).strip() not in (b"", "path,reason".encode("utf-8-sig")):
                raise GeoVRError(f"{path} holds something else. Give --skipped a new name.")


def _prepare(library: "Library") -> None:
    from geovr_core.features.kind import WeightsUnavailable
    from geovr_core.workflows.indexing import index

    try:
        index(library.store, progress=library.progress)
    except WeightsUnavailable as error:
        print(f"The photos are stored, but have no features yet. {plain(error)}", file=sys.stderr)
