"""For tests of safety: all that a library holds, and an import to run in another process."""

import hashlib

from geovr_core import GeoVRError, Library

_QUERIES = {
    "photos": "SELECT * FROM photos ORDER BY id",
    "pictures": "SELECT * FROM pictures ORDER BY id",
    "concepts": "SELECT id, name, photos FROM concepts ORDER BY id",
    "members": "SELECT * FROM members ORDER BY concept_id, photo_id",
    "features": "SELECT * FROM features ORDER BY name, picture_id",
    "models": "SELECT name, digest FROM models ORDER BY name",
}


def files_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): hashlib.sha256(path.read_bytes()).digest() for path in files}


def state_of(library):
    catalogue = library.store.catalogue
    tables = {name: list(map(tuple, catalogue.query(sql))) for name, sql in _QUERIES.items()}
    return tables | {"files": files_in(library.store.pictures.folder)}


def import_reporting(source, folder, pipe, largest_file):
    """Sends 0, each count of photos done, and any error. A size limit acts as a full disk."""
    if largest_file:
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
    pipe.send(0)
    try:
        Library(folder, progress=lambda step, done, total: pipe.send(done)).import_photos(source)
    except GeoVRError as error:
        pipe.send(str(error))
