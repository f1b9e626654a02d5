"""Which stored rows a request for features means."""

from dataclasses import dataclass

from geovr_core.errors import GeoVRError
from geovr_core.features import feature_kind
from geovr_core.features.kind import FeatureKind
from geovr_core.library.concepts import Concept
from geovr_core.library.features import OWN, Model
from geovr_core.library.store import Store
from geovr_core.workflows.settings import Settings

METHOD_FEATURES = {"robust": "dinov2", "classic": "sift"}


@dataclass(frozen=True)
class FeatureSet:
    """A kind of features, for the user's photos or for the drawn ones, which share no model."""

    kind: FeatureKind
    drawn: bool = False
    own_width: int = 0

    @property
    def encoder_name(self) -> str:
        return f"{self._base}/{self._scope}"

    def rows_name(self, store: Store) -> str | None:
        """What the rows are stored under, or None until their model is fitted."""
        if not self.kind.learns:
            return self._base
        encoder = store.models.find(self.encoder_name)
        return encoder.rows_name if encoder else None

    def topics_name(self, store: Store) -> str:
        return f"{self.rows_name(store)}/topics/{self._scope}"

    def topics(self, store: Store) -> Model | None:
        return store.models.find(self.topics_name(store))

    @property
    def _base(self) -> str:
        return f"{self.kind.name}/{self.own_width or f'v{self.kind.version}'}"

    @property
    def _scope(self) -> str:
        return "drawn" if self.drawn else "user"


def feature_set(store: Store, concept: Concept, settings: Settings) -> FeatureSet:
    width = _own_width(store, concept) if settings.features in (None, OWN) else 0
    if settings.features == OWN and not width:
        raise GeoVRError(
            f"Not every photo of {concept.name!r} has a vector of your own, all of one length. "
            "Import its table with --vectors, or choose other features."
        )
    name = OWN if width else settings.features or METHOD_FEATURES[settings.method]
    return FeatureSet(feature_kind(name), concept.drawn, width)


def _own_width(store: Store, concept: Concept) -> int:
    """The length of the user's vectors if all the concept's photos have one of it, else 0."""
    own = "FROM features WHERE name GLOB 'own/[0-9]*' AND name NOT GLOB 'own/*/*'"
    if not store.catalogue.value(f"SELECT 1 {own} LIMIT 1"):
        return 0

    def find() -> int:
        names = store.catalogue.query(
            f"""SELECT DISTINCT (SELECT name {own} AND picture_id = photos.picture_id)
            FROM members JOIN photos ON id = photo_id WHERE concept_id = ?""",
            [concept.id],
        )
        return int(names[0][0].split("/")[1]) if len(names) == 1 and names[0][0] else 0

    return store.results.remember(("own width", concept.revision), find)
