"""Commands that bring in the user's own photos."""

from pathlib import Path

import typer

from geovr_core.cli.common import LibraryOption, open_library

commands = typer.Typer()


@commands.command("import", rich_help_panel="Get photos")
def import_photos(source: Path, library: LibraryOption = None) -> None:
    """Import a table of photos."""
    from geovr_core.sources.table import read_table
    from geovr_core.workflows.indexing import index
    from geovr_core.workflows.ingest import ingest

    records = list(read_table(source))
    with open_library(library) as opened:
        tally = ingest(opened.store, records, opened.progress, len(records))
        index(opened.store, progress=opened.progress)
    print(f"{tally.added} added, {tally.present} already present, {len(tally.skipped)} skipped.")
