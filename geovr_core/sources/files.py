"""Finding files by names that were typed by hand or on another system."""

import os
import re
import unicodedata
from pathlib import Path
from urllib.parse import unquote


class Files:
    """Looks names up in folders, each listed once, whatever their case and accent form."""

    def __init__(self) -> None:
        self._listings: dict[Path, dict[str, str]] = {}
        self._folders: dict[tuple[Path, tuple[str, ...]], Path | None] = {}

    def child(self, folder: Path, name: str) -> Path | None:
        """The entry with exactly this name, or else the one that differs only in spelling."""
        listing = self._listing(folder)
        found = listing.get(name) or listing.get("/" + _loose(name))
        return folder / found if found else None

    def locate(self, written: str, folder: Path, *, keep: int = 1) -> Path | None:
        """The file that a table in `folder` means. Backslashes count as slashes.

        A path that leads nowhere loses its leading folders one by one, all but the last `keep`,
        so that C:\\Trip\\photos\\a.jpg finds photos/a.jpg.
        """
        parts = path_parts(written)
        if not parts:
            return None
        *steps, name = parts
        for start in range(max(1, len(parts) - keep)):
            parent = self._folder(folder, tuple(steps[start:]))
            if parent and (found := self.child(parent, name)):
                return found
        return None

    def _folder(self, start: Path, steps: tuple[str, ...]) -> Path | None:
        if (start, steps) not in self._folders:
            written = "".join(f"{step}/" for step in steps)
            folder = start / os.path.expanduser(written)  # noqa: PTH111 (Path's can raise)
            self._folders[start, steps] = self._existing(folder)
        return self._folders[start, steps]

    def _existing(self, folder: Path) -> Path | None:
        if os.path.isdir(folder):  # noqa: PTH112 (Path's raises on overlong names)
            return folder.resolve()
        parent = self._existing(folder.parent) if folder.parent != folder else None
        found = self.child(parent, folder.name) if parent else None
        return found.resolve() if found else None

    def _listing(self, folder: Path) -> dict[str, str]:
        if folder not in self._listings:
            try:
                names = sorted(entry.name for entry in folder.iterdir())
            except OSError:
                names = []
            # No real name holds a slash, so the loose keys cannot hide an exact one.
            listing = {"/" + _loose(name): name for name in names}
            self._listings[folder] = listing | {name: name for name in names}
        return self._listings[folder]


def path_parts(written: str) -> list[str]:
    """The folders and the name in a POSIX path, a Windows path or a file: address."""
    written = written.strip('"')
    if written.lower().startswith("file:"):
        written = re.sub(r"^file:(//(localhost)?)?(/(?=\w:))?", "", unquote(written), flags=re.I)
    return re.split(r"[\\/]", written) if 0 < len(written) <= 1024 else []


def _loose(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold().replace("\xa0", " ")
