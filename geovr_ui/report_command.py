"""`geovr report`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from geovr_core.cli.common import (
    JsonOption,
    LibraryOption,
    open_library,
    plain,
    print_json,
    with_settings,
)
from geovr_core.cli.exporting import AnyLicenceOption
from geovr_core.errors import GeoVRError
from geovr_core.workflows.settings import Settings
from geovr_core.workflows.wording import counted

commands = typer.Typer()

SIGNATURES = (b'<meta name="generator" content="GeoVR">', b"Software\0GeoVR")
"""How a report and a poster begin, so that only these are ever replaced."""


@commands.command(rich_help_panel="Share")
@with_settings
def report(
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="FILE", help="FILE.html, or FILE.png for a poster."),
    ],
    settings: dict[str, Any],
    concepts: Annotated[list[str] | None, typer.Argument(help="By default, all.")] = None,
    any_licence: AnyLicenceOption = False,
    as_json: JsonOption = False,
    library: LibraryOption = None,
) -> None:
    """Write one self-contained HTML report, or a word's poster for slides."""
    output, names = output.expanduser(), concepts or []
    _check(output, names)
    summary: dict[str, Any]
    with open_library(library) as opened:
        if output.suffix.lower() == ".png":
            from geovr_ui.poster import make_poster

            poster = make_poster(opened.inquiry(names[0], **settings), any_licence)
            content, note = poster.png, poster.warning
            summary = {"concepts": 1, "warning": note}
        else:
            from geovr_ui.report import make_report, report_concepts

            for concept in report_concepts(opened.store, names):
                opened.prepared(concept.name, settings)
            chosen = Settings(**settings)
            made = make_report(opened.store, names, chosen, any_licence, opened.progress)
            content, note = made.html.encode(), made.warning
            summary = {key: getattr(made, key) for key in ("concepts", "pictures", "linked")}
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_bytes(content)
    if as_json:
        print_json({"file": str(output), **summary})
    else:
        size = f"{counted(summary['concepts'], 'concept')}, {len(content) / 1e6:.1f} MB"
        print(plain(f"Wrote {output} ({size}). {note or ''}".strip()))


def _check(output: Path, names: list[str]) -> None:
    if output.suffix.lower() not in (".html", ".htm", ".png") or output.is_dir():
        raise GeoVRError(f"{output} is no name for it. Use FILE.html, or FILE.png for a poster.")
    if output.suffix.lower() == ".png" and len(names) != 1:
        raise GeoVRError("A poster shows one concept. Name one, or write to FILE.html.")
    if output.exists():
        with output.open("rb") as file:
            start = file.read(1024)
        if start and not any(signature in start for signature in SIGNATURES):
            raise GeoVRError(f"{output} exists, and GeoVR did not make it. Choose another name.")
