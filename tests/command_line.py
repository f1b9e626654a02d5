"""Commands, run in this process."""

from typer.testing import CliRunner

from geovr_core.cli import app


def output_of(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout
