"""The command that opens the dashboard."""

import os
from pathlib import Path
from typing import Annotated

import typer

from geovr_core.cli.common import LibraryOption

commands = typer.Typer()

PortOption = Annotated[
    int | None, typer.Option(min=1, max=65535, help="By default the first free one from 8501.")
]
HostOption = Annotated[
    str, typer.Option(help="0.0.0.0 opens it to your network, where visitors can only look.")
]
EditingOption = Annotated[
    bool, typer.Option("--allow-editing", help="Let the network's visitors change the library.")
]
LOOPBACK = "127.0.0.1"


def dashboard_folder() -> Path:
    """Where app.py and pages/ are: inside this package in a wheel, beside it in a checkout."""
    packaged = Path(__file__).with_name("dashboard")
    return packaged if packaged.is_dir() else Path(__file__).parents[1]


@commands.command(rich_help_panel="Study")
def serve(
    port: PortOption = None,
    host: HostOption = LOOPBACK,
    allow_editing: EditingOption = False,
    library: LibraryOption = None,
) -> None:
    """Open the dashboard. So does `geovr` alone."""
    from streamlit.web import cli

    from geovr_core.library.store import Store

    os.environ["GEOVR_LIBRARY"] = str(Store(library).folder)
    if allow_editing:
        os.environ["GEOVR_ALLOW_EDITING"] = "1"
    flags = [f"--server.address={host}", "--browser.gatherUsageStats=false"]
    if port:
        flags.append(f"--server.port={port}")
    if host != LOOPBACK:
        # Left unset, Streamlit asks a web service for this machine's public address.
        flags.append("--browser.serverAddress=localhost")
    cli.main(["run", str(dashboard_folder() / "app.py"), *flags], prog_name="streamlit")


def without_command(
    context: typer.Context,
    port: PortOption = None,
    host: HostOption = LOOPBACK,
    allow_editing: EditingOption = False,
    library: LibraryOption = None,
) -> None:
    """Does this word look different in different parts of the world, where, and how?

    With no command, it opens the dashboard.
    """
    if context.invoked_subcommand is None:
        serve(port, host, allow_editing, library)
    elif library:
        os.environ["GEOVR_LIBRARY"] = str(library)
