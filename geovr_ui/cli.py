"""The `geovr` command: the core's commands, and those that need the dashboard's parts."""

from geovr_core.cli import run


def main() -> None:
    run()
