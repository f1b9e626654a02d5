"""Listing, renaming, merging and deleting concepts."""

from collections.abc import Sequence
from dataclasses import dataclass

from geovr_core.errors import GeoVRError
from geovr_core.library.concepts import Concept, checked_name
from geovr_core.library.store import Store
from geovr_core.workflows.collect import CURRENT_CONCEPT


@dataclass(frozen=True)
class ConceptUse:
    concept: str
    drawn: bool
    photos: int
    located: int
    """Photos with a position."""
    photographers: int
    services: list[str]
    bytes: int
    """Of its stored pictures, including those that it shares with other concepts."""


def concept_uses(store: Store) -> list[ConceptUse]:
    """The user's own concepts first, then the drawn ones, each by name."""
    return [_use(store, concept) for concept in store.concepts.all()]


def disk_use(store: Store) -> int:
    """The bytes of the library's pictures, catalogue, features and cached results."""
    pictures = store.catalogue.value("SELECT total(bytes) FROM pictures")
    return int(pictures) + sum(file.stat().st_size for file in store.folder.glob("*.sqlite"))


def size_text(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.1f} MB"


def rename_concept(store: Store, name: str, new_name: str) -> Concept:
    new_name = checked_name(new_name)
    with store.catalogue.transaction() as connection:
        concept = _editable(store, name)
        if (other := store.concepts.find(new_name)) and other.id != concept.id:
            raise GeoVRError(
                f"{other.name!r} exists already. Merge the two, or choose another name."
            )
        connection.execute(
            "UPDATE concepts SET name = ?, folded = ?, revision = random() WHERE id = ?",
            [new_name, new_name.casefold(), concept.id],
        )
        return store.concepts.get(new_name)


def merge_concepts(store: Store, names: Sequence[str], into: str) -> Concept:
    """Move their photos into one concept, which may be one of them, another or a new one."""
    with store.catalogue.transaction() as connection:
        merged = {_editable(store, name) for name in names}
        store.concepts.add_members(into, [])
        target = store.concepts.get(into)
        if not (merged := merged - {target}):
            raise GeoVRError(f"Name at least one other concept to merge into {target.name!r}.")
        for concept in merged:
            connection.execute(
                """INSERT INTO members
                SELECT ?, photo_id, predicted FROM members WHERE concept_id = ?
                ON CONFLICT DO UPDATE SET predicted = 0 WHERE predicted > excluded.predicted""",
                [target.id, concept.id],
            )
            connection.execute("DELETE FROM concepts WHERE id = ?", [concept.id])
        return store.concepts.get(into)


def delete_concepts(store: Store, names: Sequence[str]) -> int:
    """Returns how many photos were freed. Original files are never touched.

    A photo stays if another concept holds it, or if it was imported without a concept.
    """
    freed = 0
    with store.catalogue.transaction() as connection:
        for concept in {_editable(store, name, drawn_too=True) for name in names}:
            freed += connection.execute(
                """DELETE FROM photos WHERE id IN (
                    SELECT photo_id FROM members AS own WHERE concept_id = :concept
                    AND photo_id NOT IN loose_photos
                    AND NOT EXISTS (SELECT 1 FROM members
                        WHERE photo_id = own.photo_id AND concept_id != :concept))""",
                {"concept": concept.id},
            ).rowcount
            connection.execute("DELETE FROM concepts WHERE id = ?", [concept.id])
    store.pictures.free_unused()
    return freed


def _editable(store: Store, name: str, *, drawn_too: bool = False) -> Concept:
    concept = store.concepts.get(name)
    if concept.drawn and not drawn_too:
        raise GeoVRError(f"{concept.name!r} is part of the drawn sample. It can only be deleted.")
    for job in store.jobs.active("collect"):
        if store.concepts.find(store.jobs.notes(job.id).get(CURRENT_CONCEPT) or "") == concept:
            raise GeoVRError(f"{concept.name!r} is being collected. Wait, or cancel job {job.id}.")
    return concept


def _use(store: Store, concept: Concept) -> ConceptUse:
    def measure() -> list[object]:
        photos = "FROM members JOIN photos ON id = photo_id WHERE concept_id = :concept"
        (row,) = store.catalogue.query(
            f"""SELECT count(lat), count(DISTINCT owner), group_concat(DISTINCT service),
            (SELECT total(bytes) FROM pictures WHERE id IN (SELECT picture_id {photos}))
            {photos}""",
            {"concept": concept.id},
        )
        return list(row)

    located, owners, services, size = store.results.remember(("use", concept.revision), measure)
    names = sorted(services.split(",")) if services else []
    return ConceptUse(
        concept.name, concept.drawn, concept.photos, located, owners, names, int(size)
    )
