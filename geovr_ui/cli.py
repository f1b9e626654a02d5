"""The `geovr` command: the core's commands, and those that need the dashboard's parts."""

from geovr_core.cli import app, run
from geovr_ui import report_command, serve_command

app.callback(invoke_without_command=True)(serve_command.without_command)
app.add_typer(serve_command.commands)
app.add_typer(report_command.commands)


def main() -> None:
    run()
