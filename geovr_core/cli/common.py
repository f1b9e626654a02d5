"""What the commands share: their options, the library, and ways to print."""

import inspect
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from geovr_core.errors import GeoVRError
from geovr_core.progress import Progress
from geovr_core.workflows.settings import Method, Season, Settings

if TYPE_CHECKING:
    from geovr_core.api import Library

LibraryOption = Annotated[
    Path | None,
    typer.Option("--library", envvar="GEOVR_LIBRARY", metavar="DIR", help="The library's folder."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print only JSON.")]
SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Work on this Dask cluster.")
]
ConceptArgument = Annotated[str, typer.Argument(help="The word to study.", show_default=False)]

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def _setting(help: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, rich_help_panel="Analysis")


def _settings(
    radius: Annotated[float, _setting("A region's radius in km.")] = Settings.radius_km,
    alpha: Annotated[float, _setting("How much look counts against place.")] = Settings.alpha,
    top: Annotated[int, _setting("Representative photos of a region.")] = Settings.top,
    method: Annotated[Method, _setting("Classic is the published one.")] = Settings.method,
    features: Annotated[str | None, _setting("dinov2, sift or own.")] = None,
    regions: Annotated[int, _setting("How many regions to keep.")] = Settings.regions,
    region_by: Annotated[
        str, _setting("density, common, countries, pins or column:NAME.")
    ] = Settings.region_by,
    pin: Annotated[
        list[str] | None, _setting("A region of your own. Can be repeated.", metavar="LAT,LON")
    ] = None,
    distinctive: Annotated[
        bool, _setting("Pick what sets a region apart.", "--distinctive")
    ] = False,
    years: Annotated[str | None, _setting("Only these years.", metavar="FROM-TO")] = None,
    season: Annotated[Season | None, _setting("Only this local season.")] = None,
    service: Annotated[str | None, _setting("Only this service's photos, or local.")] = None,
) -> dict[str, Any]:
    try:
        pins = [(float(lat), float(lon)) for lat, lon in (text.split(",") for text in pin or [])]
        span = years and (int(years.split("-")[0]), int(years.split("-")[-1]))
    except ValueError as error:
        raise GeoVRError("Write --pin as 35.0,135.8 and --years as 2005-2010.") from error
    return {
        "radius_km": radius, "alpha": alpha, "top": top, "method": method, "features": features,
        "regions": regions, "region_by": region_by, "pins": pins, "distinctive": distinctive,
        "years": span, "season": season, "service": service,
    }  # fmt: skip


def with_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the analysis options, and passes them on as its `settings` keywords."""
    options = inspect.signature(_settings).parameters
    own = inspect.signature(command).parameters

    @wraps(command)
    def run(**arguments: Any) -> None:
        chosen = _settings(**{name: arguments.pop(name) for name in options})
        command(settings=chosen, **arguments)

    parameters = [each for each in (*own.values(), *options.values()) if each.name != "settings"]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


@contextmanager
def open_library(folder: Path | None, scheduler: str | None = None) -> Iterator["Library"]:
    """The library, with its progress drawn on standard error."""
    from geovr_core.api import Library

    with progress_bar() as progress:
        yield Library(folder, progress=progress, scheduler=scheduler)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar in a terminal. In a log, a line for each tenth of a step."""
    from rich.console import Console
    from rich.progress import Progress as Bars

    console = Console(stderr=True, markup=False)
    bars = Bars(console=console, transient=True, redirect_stdout=False)
    task, last = bars.add_task("", visible=False), ("", 0)

    def show(step: str, done: int, total: int) -> None:
        nonlocal last
        now = step, 10 * done // max(total, 1)
        if console.is_terminal:
            if step != last[0]:
                bars.start()
                bars.reset(task, description=step.replace("[", r"\["), visible=True)
            bars.update(task, completed=done, total=total)
        elif now != last and total >= 100:
            print(f"{step}: {done:,} of {total:,}", file=sys.stderr)
        last = now

    try:
        yield show
    finally:
        if bars.live.is_started:
            bars.stop()


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def plain(text: object) -> str:
    """Users' text, with nothing that a terminal would take as a command."""
    return _CONTROL_CHARACTERS.sub(" ", "" if text is None else str(text))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns, never cut to the terminal's width, so that a pipe gets them whole."""
    from rich.cells import cell_len, set_cell_size

    lines = [[plain(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(set_cell_size, line, widths)).rstrip())
