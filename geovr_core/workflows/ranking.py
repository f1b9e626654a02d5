"""Many concepts at once: the table of which words are regional, and filling the cache."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import TYPE_CHECKING, Any

from geovr_core.analysis.discoveries import q_values
from geovr_core.executor import open_executor, run_all
from geovr_core.library.concepts import Concept
from geovr_core.library.store import Store
from geovr_core.progress import Progress, silent
from geovr_core.spreadsheet import to_csv
from geovr_core.workflows.inquiry import Answer, Inquiry, headline
from geovr_core.workflows.settings import (
    PUBLISHED_ALPHAS,
    PUBLISHED_RADII,
    PUBLISHED_TOPS,
    Settings,
)

if TYPE_CHECKING:
    from geovr_core.workflows.concept_study import ConceptStudy

FALSE_DISCOVERY_RATE = 0.05
CSV_COLUMNS = (
    "concept", "verdict", "regional_share", "interval_low", "interval_high", "p_value", "q_value",
    "doubtful", "visual_regionality", "photos", "photographers", "regions", "coverage",
    "geographic_entropy", "visual_entropy", "drawn",
)  # fmt: skip


@dataclass(frozen=True)
class Row:
    """A concept's line in the ranking. Fields mean what they do in `Result`."""

    concept: str
    drawn: bool
    photos: int
    photographers: int
    regions: int
    coverage: float
    verdict: str
    regional_share: float | None
    interval: tuple[float, float] | None
    p_value: float | None
    visual_regionality: float | None
    geographic_entropy: float
    visual_entropy: float
    strip: dict[str, int] = field(repr=False)
    """The id of each region's best photo, by the region's name."""
    q_value: float | None = None
    """Benjamini-Hochberg, over the user's concepts or over the drawn ones."""

    @property
    def doubtful(self) -> bool:
        """Regional by itself, but not among so many words."""
        return self.verdict == "regional" and (self.q_value or 0) > FALSE_DISCOVERY_RATE

    def to_json(self) -> dict[str, Any]:
        plain = {name: value for name, value in vars(self).items() if name != "strip"}
        return plain | {"doubtful": self.doubtful}


def rank(
    store: Store, settings: Settings, progress: Progress = silent, scheduler: str | None = None
) -> list[Row]:
    """Every concept whose features are ready, the most regional first."""
    if (rows := cached_rows(store, settings)) is None:
        rows = _counted(fresh_rows(store, settings, scheduler), len(store.concepts.all()), progress)
    return finish(rows, settings)


def rank_only(
    store: Store, concepts: Sequence[Concept], settings: Settings, progress: Progress = silent
) -> list[Row]:
    """As `rank`, for some of the concepts."""
    return finish(_counted(_rows(store, concepts, settings), len(concepts), progress), settings)


def cached_rows(store: Store, settings: Settings) -> list[Row] | None:
    """The whole table in one read, if it was made before."""
    if (rows := store.results.get(_table_key(store, settings))) is None:
        return None
    return [Row(**row | {"interval": row["interval"] and tuple(row["interval"])}) for row in rows]


def fresh_rows(store: Store, settings: Settings, scheduler: str | None = None) -> Iterator[Row]:
    """Rows as they are computed. A table that lacks nothing is then cached."""
    with store.catalogue.transaction(write=False):
        key, concepts = _table_key(store, settings), store.concepts.all()
        complete = all(Inquiry(store, c, settings).complete for c in concepts if c.photos)
    rows = []
    for row in _rows(store, concepts, settings, scheduler):
        rows.append(row)
        yield row
    if complete and key == _table_key(store, settings):
        store.results.put(key, list(map(vars, rows)))


def score_name(settings: Settings) -> str:
    """The field that the method ranks by."""
    return "visual_regionality" if settings.method == "classic" else "regional_share"


def finish(rows: Sequence[Row], settings: Settings) -> list[Row]:
    """With q-values, in the method's order. The drawn sample comes apart, and last."""
    score, finished = score_name(settings), []
    for drawn in (False, True):
        family = [row for row in rows if row.drawn == drawn]
        family.sort(key=lambda r: (getattr(r, score) is None, -(getattr(r, score) or 0), r.concept))
        adjusted = q_values([row.p_value for row in family])
        finished += [replace(row, q_value=q) for row, q in zip(family, adjusted, strict=True)]
    return finished


def ranking_csv(rows: Sequence[Row]) -> str:
    ends = ("interval_low", "interval_high")
    return to_csv(
        (row.to_json() | dict(zip(ends, row.interval or (), strict=False)) for row in rows),
        CSV_COLUMNS,
    )


def published_grid(settings: Settings) -> list[Settings]:
    """The 144 settings of Kawakubo and Yanai's study, radius by radius."""
    return [
        replace(settings, radius_km=radius, alpha=alpha, top=top)
        for radius, alpha, top in product(PUBLISHED_RADII, PUBLISHED_ALPHAS, PUBLISHED_TOPS)
    ]


def precompute(
    store: Store, settings: Settings, progress: Progress = silent, scheduler: str | None = None
) -> int:
    """Cache the published grid for every concept. Returns how many concepts that is."""
    concepts, done = store.concepts.all(), 0
    for done, _ in enumerate(solve(store, concepts, published_grid(settings), scheduler), 1):
        progress("Filling the grid", done, len(concepts))
    return done


def solve(
    store: Store,
    concepts: Sequence[Concept],
    grid: Sequence[Settings],
    scheduler: str | None = None,
) -> Iterator[tuple[Concept, list[Answer]]]:
    """Each concept at all the settings, which must select the same photos. Cached ones first."""
    missing = []
    for concept in concepts:
        if answers := Inquiry(store, concept, grid[0]).cached_answers(grid):
            yield concept, answers
        else:
            missing.append(concept)
    if not missing:
        return
    sent: deque[tuple[Inquiry, list[Settings]]] = deque()

    def tasks() -> Iterator[tuple["ConceptStudy", list[Settings]]]:
        for listed in missing:
            with store.catalogue.transaction(write=False):
                concept = store.concepts.find(listed.name)
                if not concept or not (inquiry := Inquiry(store, concept, grid[0])).answerable:
                    continue
                study, resolved = inquiry.load_study(), list(map(inquiry.resolved, grid))
            sent.append((inquiry, resolved))
            yield study, resolved

    with open_executor(scheduler) as executor:
        for answers in run_all(executor, _answer_all, tasks()):
            inquiry, resolved = sent.popleft()
            inquiry.keep_answers(resolved, answers)
            yield inquiry.concept, answers


def _rows(
    store: Store, concepts: Sequence[Concept], settings: Settings, scheduler: str | None = None
) -> Iterator[Row]:
    for concept, (answer,) in solve(store, concepts, [settings], scheduler):
        yield _row(concept, answer)


def _counted(coming: Iterator[Row], total: int, progress: Progress) -> list[Row]:
    rows = []
    for row in coming:
        rows.append(row)
        progress("Analysing concepts", len(rows), total)
    return rows


def _row(concept: Concept, answer: Answer) -> Row:
    layout, ordering = answer
    regions = layout["regions"]
    return Row(
        **headline(answer),
        concept=concept.name,
        drawn=concept.drawn,
        regions=len(regions),
        coverage=sum(region["photos"] for region in regions) / max(layout["photos"], 1),
        strip={
            region["name"]: top[0]
            for top, region in zip(ordering["tops"], regions, strict=True)
            if top
        },
    )


def _table_key(store: Store, settings: Settings) -> tuple[object, ...]:
    names = [concept.name for concept in store.concepts.all()]
    return "table", store.revision, store.models.digests(), tuple(names), settings


def _answer_all(task: tuple["ConceptStudy", list[Settings]]) -> list[Answer]:
    study, grid = task
    return study.answers(grid)
