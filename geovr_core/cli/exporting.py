"""The command that writes a concept's regional training sets."""

from pathlib import Path
from typing import Annotated, Any

import typer

from geovr_core.cli.common import (
    ConceptArgument,
    JsonOption,
    LibraryOption,
    open_library,
    plain,
    print_json,
    print_table,
    with_settings,
)
from geovr_core.workflows.wording import counted

commands = typer.Typer()

AnyLicenceOption = Annotated[
    bool,
    typer.Option("--any-licence", help="Also copy collected photos that have no open licence."),
]


@commands.command(rich_help_panel="Share")
@with_settings
def export(
    context: typer.Context,
    concept: ConceptArgument,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="A new or empty folder.")
    ],
    settings: dict[str, Any],
    per_region: Annotated[
        int | None, typer.Option(min=1, help="Photos of each region: 100, or --top if given.")
    ] = None,
    any_licence: AnyLicenceOption = False,
    as_json: JsonOption = False,
    library: LibraryOption = None,
) -> None:
    """Write a training set for each region, and tell whether it would help."""
    if getattr(context.get_parameter_source("top"), "name", None) == "DEFAULT":
        del settings["top"]
    with open_library(library) as opened:
        dataset = opened.export(
            concept, output, per_region=per_region, any_licence=any_licence, **settings
        )
    summary, training = dataset.to_json(), dataset.training
    if as_json:
        print_json({"folder": str(output), **summary})
        return
    photos, regions = counted(summary["pictures"], "photo"), counted(summary["regions"], "region")
    print(plain(f"Wrote {photos} of {regions} to {output}."))
    if dataset.linked:
        print(f"{dataset.linked:,} more have no open licence, and are links in manifest.csv.")
    print(f"\nWould regional training data help? {training.headline}\n{training.explanation}")
    if training.regions:
        print()
        print_table(
            ("Region", "Trained there", "Elsewhere", "Gain in points"),
            (
                (
                    f"{region.number} {region.name}",
                    f"{gain.trained_there:.1%}",
                    f"{gain.trained_elsewhere:.1%}",
                    "{:+.1f} ({:+.1f} to {:+.1f})".format(*gain.points),
                )
                for region, gain in training.regions
            ),
        )
