"""The command line, less the commands that need the dashboard's parts."""

import os
import sys
from io import TextIOWrapper

import typer

from geovr_core.cli import analysing, collecting, curating, exporting, importing, managing, words
from geovr_core.cli.common import plain
from geovr_core.errors import GeoVRError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
for group in (analysing, collecting, importing, words, exporting, curating, managing):
    app.add_typer(group.commands)


def run() -> None:
    """A user's mistake ends in one line on standard error."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        sys.exit(app(prog_name="geovr", standalone_mode=False))
    except typer.TyperException as error:
        sys.exit(f"geovr: {plain(error.format_message())} See `geovr --help`.")
    except typer.Abort:
        sys.exit("geovr: Stopped.")
    except BrokenPipeError:
        os._exit(1)
    except (GeoVRError, OSError) as error:
        sys.exit(f"geovr: {plain(error)}")
