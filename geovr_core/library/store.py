"""A library's folder, and its parts."""

import os
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

from geovr_core.errors import GeoVRError
from geovr_core.library.catalogue import Catalogue
from geovr_core.library.concepts import Concepts
from geovr_core.library.features import Features, Models
from geovr_core.library.jobs import Jobs
from geovr_core.library.photos import Photos
from geovr_core.library.pictures import Pictures
from geovr_core.library.results import Results


def default_folder() -> Path:
    """GEOVR_LIBRARY, or `cache` in a checkout, or the platform's data folder."""
    if named := os.environ.get("GEOVR_LIBRARY"):
        return Path(named)
    checkout = Path(__file__).parents[2]
    if (checkout / "pyproject.toml").is_file() and (checkout / "cache").is_dir():
        return checkout / "cache"
    return user_data_path("geovr", appauthor=False)


class Store:
    """Opens the library in a folder, or starts one there."""

    def __init__(self, folder: str | os.PathLike[str] | None = None) -> None:
        self.folder = Path(folder or default_folder()).expanduser().resolve()
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            self.catalogue = Catalogue(self.folder / "catalogue.sqlite")
        except OSError as error:
            raise GeoVRError(
                f"{self.folder} cannot hold a library ({error.strerror}). Choose another folder."
            ) from error
        self.pictures = Pictures(self.catalogue, self.folder / "pictures")
        self.photos = Photos(self.catalogue)
        self.concepts = Concepts(self.catalogue)
        self.features = Features(self.catalogue)
        self.models = Models(self.catalogue)
        self.jobs = Jobs(self.catalogue)
        self.results = Results(self.folder / "results.sqlite")

    @property
    def revision(self) -> int:
        """Changes whenever any photo or concept does."""
        return self.catalogue.meta("revision")

    def lock(self, task: str) -> FileLock:
        """Held by whichever thread or process is doing the task. A kill releases it."""
        return FileLock(self.folder / f"{task}.lock")
