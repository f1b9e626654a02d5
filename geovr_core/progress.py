"""How long work reports on itself."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with the step's name, the items done and the items in all. It may raise to cancel."""


def silent(step: str, done: int, total: int) -> None:
    """The progress of work that nobody watches."""
