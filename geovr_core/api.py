"""The public face of the core."""

import os
from collections.abc import Iterable
from typing import Any

from geovr_core.library.concepts import Concept
from geovr_core.library.photos import Photo
from geovr_core.library.store import Store
from geovr_core.progress import Progress, silent
from geovr_core.workflows import browsing, evidence, ranking
from geovr_core.workflows.annotate import Annotation, annotate_files, checked_files
from geovr_core.workflows.annotator import Trained, trained
from geovr_core.workflows.check import Checked, check
from geovr_core.workflows.collect import CollectOptions, collect
from geovr_core.workflows.concepts import (
    ConceptUse,
    concept_uses,
    delete_concepts,
    merge_concepts,
    rename_concept,
)
from geovr_core.workflows.export import PER_REGION, Dataset, checked_folder, make_dataset
from geovr_core.workflows.harvest import Collected
from geovr_core.workflows.importing import ImportRequest, import_photos
from geovr_core.workflows.indexing import index
from geovr_core.workflows.ingest import Ingested
from geovr_core.workflows.inquiry import Inquiry, analyze, open_inquiry
from geovr_core.workflows.refresh import Refreshed, refresh
from geovr_core.workflows.result import Result
from geovr_core.workflows.search import Hit, save_search, search, unlikely_members
from geovr_core.workflows.settings import Settings
from geovr_core.workflows.transfer import TrainingAnswer, training_answer


class Library:
    """A folder of photos, and the questions to ask of them.

    Methods that analyse take the fields of `Settings` as keywords, such as `radius_km=250`, and
    first compute any features that are missing. Long work reports to `progress`, and runs on the
    Dask cluster at `scheduler` if one is given.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str] | None = None,
        *,
        progress: Progress = silent,
        scheduler: str | None = None,
    ) -> None:
        self.store = Store(folder)
        self.progress = progress
        self.scheduler = scheduler

    def close(self) -> None:
        """Let go of the folder's files, so that it can be moved. A later call opens them again."""
        self.store.catalogue.close()
        self.store.results.close()

    def concepts(self) -> list[Concept]:
        return self.store.concepts.all()

    def photos(self, concept: str | None = None) -> list[Photo]:
        return self.store.photos.all(None if concept is None else self.store.concepts.get(concept))

    def import_photos(self, source: str | os.PathLike[str], **options: Any) -> Ingested:
        """Import a folder or a table. The keywords are those of `ImportRequest`."""
        return import_photos(self.store, ImportRequest(os.fspath(source), **options), self.progress)

    def check(self, *, forget_lost: bool = False) -> Checked:
        """Verify the library, and rebuild whatever is damaged."""
        return check(self.store, self.progress, forget_lost=forget_lost)

    def collect(self, *words: str, **options: Any) -> list[Collected]:
        """Get the words' photos from the services. The keywords are those of `CollectOptions`."""
        return collect(self.store, words, CollectOptions(**options), self.progress)

    def refresh(self, *concepts: str) -> Refreshed:
        """Drop collected photos that are no longer public, of these concepts or of all."""
        return refresh(self.store, concepts, self.progress)

    def concept_uses(self) -> list[ConceptUse]:
        """Each concept's counts and disk use."""
        return concept_uses(self.store)

    def rename(self, concept: str, new_name: str) -> Concept:
        return rename_concept(self.store, concept, new_name)

    def merge(self, *concepts: str, into: str) -> Concept:
        return merge_concepts(self.store, concepts, into)

    def delete(self, *concepts: str) -> int:
        """Delete concepts. Returns how many photos, held by nothing else, were freed."""
        return delete_concepts(self.store, concepts)

    def analyze(self, concept: str, **settings: Any) -> Result:
        """The concept's regions, their representative photos, its scores and its verdict."""
        return analyze(self.store, concept, self.prepared(concept, settings))

    def rank(self, **settings: Any) -> list[ranking.Row]:
        """All concepts, the most regional first."""
        chosen = self.prepared(None, settings)
        return ranking.rank(self.store, chosen, self.progress, self.scheduler)

    def precompute(self, **settings: Any) -> int:
        """Cache all concepts at the 144 published settings. Returns the number of concepts."""
        chosen = self.prepared(None, settings)
        return ranking.precompute(self.store, chosen, self.progress, self.scheduler)

    def compare(
        self, concept: str, first: int, second: int, **settings: Any
    ) -> evidence.Comparison:
        """What sets two regions apart. They are given by their numbers."""
        return evidence.compare(self.inquiry(concept, **settings), first, second)

    def stability(
        self, concept: str, *, ranks: bool = False, **settings: Any
    ) -> list[evidence.GridPoint]:
        """The concept at the 144 published settings; with `ranks`, its place among all too."""
        self.prepared(None if ranks else concept, settings)
        inquiry = self.inquiry(concept, **settings)
        points = evidence.stability(inquiry)
        if not ranks:
            return points
        scores, total = [], len(evidence.rivals(inquiry))
        for rival in evidence.rival_scores(inquiry, self.scheduler):
            scores.append(rival)
            self.progress("Ranking at every setting", len(scores), total)
        return evidence.with_ranks(inquiry, points, scores)

    def around(
        self, concept: str, lat: float, lon: float, **settings: Any
    ) -> browsing.Surroundings:
        """The concept's top photos for any point."""
        return browsing.around(self.inquiry(concept, **settings), lat, lon)

    def typical(self, concept: str, **settings: Any) -> list[Photo]:
        """The concept's top photos for the whole world, by plain VisualRank."""
        return browsing.typical_of_world(self.inquiry(concept, **settings))

    def duplicates(self, concept: str, **settings: Any) -> list[list[Photo]]:
        """Groups of near-duplicates. The first photo of a group counts for all of it."""
        return evidence.duplicate_groups(self.inquiry(concept, **settings))

    def exclude(self, *, photo: int | str | None = None, owner: str | None = None) -> None:
        """Leave a photo (by id or path) or a photographer out of every result."""
        if photo is not None:
            self.store.photos.set_standing(evidence.find_photo(self.store, photo).id, "excluded")
        if owner is not None:
            self.store.photos.exclude_owner(evidence.check_owner(self.store, owner))

    def restore(
        self, *, photo: int | str | None = None, owner: str | None = None, distinct: bool = False
    ) -> None:
        """Undo `exclude`. A `distinct` photo is never merged as a near-duplicate."""
        if photo is not None:
            found = evidence.find_photo(self.store, photo)
            self.store.photos.set_standing(found.id, "distinct" if distinct else "counted")
        if owner is not None:
            self.store.photos.restore_owner(evidence.check_owner(self.store, owner))

    def training(self, concept: str, **settings: Any) -> TrainingAnswer:
        """Would regional training data help to recognise the concept?"""
        return training_answer(self.store, concept, self.prepared(concept, settings))

    def export(
        self,
        concept: str,
        folder: str | os.PathLike[str],
        *,
        per_region: int | None = None,
        any_licence: bool = False,
        **settings: Any,
    ) -> Dataset:
        """Write a training set for each region: `per_region` photos, else `top`, else 100."""
        folder = checked_folder(folder)
        count = settings.get("top", PER_REGION) if per_region is None else per_region
        chosen = self.prepared(concept, settings)
        dataset = make_dataset(self.store, concept, chosen, count, any_licence)
        dataset.write(folder)
        return dataset

    def search(self, *words: str, limit: int | None = 20, untagged: bool = False) -> list[Hit]:
        """The photos likeliest to show all the words; with `untagged`, those that lack them."""
        found = search(self._annotator(), words)
        return found.hits(self.store, found.places(untagged)[:limit])

    def save_search(self, name: str, *words: str, limit: int | None = None) -> Concept:
        """Make a concept of a search's likely photos, or of its first `limit`."""
        return save_search(self.store, search(self._annotator(), words), name, limit)

    def annotate(
        self,
        images: Iterable[str | os.PathLike[str]],
        *,
        top: int = 5,
        concept: str | None = None,
        **settings: Any,
    ) -> list[Annotation]:
        """For each image file: its words, similar photos, and a concept's most alike regions."""
        files = checked_files(images)
        regions = None
        if concept is not None:
            regions = self.inquiry(concept, **settings | {"features": "dinov2"})
        return annotate_files(self._annotator(), files, top, regions, self.progress)

    def unlikely_members(self, concept: str) -> list[int]:
        """Ids of the photos that probably do not show the word, for the setting `hidden`."""
        chosen = self.store.concepts.get(concept)
        self._annotator(chosen.drawn)
        return sorted(unlikely_members(self.store, chosen))

    def _annotator(self, drawn: bool | None = None) -> Trained:
        return trained(self.store, drawn, self.progress, self.scheduler)

    def inquiry(self, concept: str, **settings: Any) -> Inquiry:
        """The concept's loaded study, for workflows that need more than its result."""
        return open_inquiry(self.store, concept, self.prepared(concept, settings))

    def prepared(self, name: str | None, keywords: dict[str, Any]) -> Settings:
        """The settings, once the features of the concept, or of all concepts, are there."""
        settings = Settings(**keywords)
        browsing.check_choices(self.store, settings)
        only = None if name is None else self.store.concepts.get(name)
        inquiries = [
            Inquiry(self.store, c, settings) for c in ([only] if only else self.concepts())
        ]
        for features in dict.fromkeys(each.features for each in inquiries if not each.complete):
            index(
                self.store, features, concept=only, progress=self.progress, scheduler=self.scheduler
            )
        return settings
