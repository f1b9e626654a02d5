"""Words to concepts, from the photo services, as a job that can stop and go on."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from geovr_core.errors import GeoVRError
from geovr_core.executor import open_executor
from geovr_core.library.jobs import Job
from geovr_core.library.store import Store
from geovr_core.progress import Progress, silent
from geovr_core.sources.services import (
    DEFAULT_SERVICE,
    BadKey,
    Query,
    Service,
    ServiceError,
    Unreachable,
    service_named,
)
from geovr_core.workflows import jobs
from geovr_core.workflows.background_indexer import BackgroundIndexer
from geovr_core.workflows.harvest import Collected, Harvest, Limits
from geovr_core.workflows.task import Cancelled, Task
from geovr_core.workflows.word_lists import concepts_of

MOST_PER_WORD = 20_000
CURRENT_CONCEPT = "current concept"

_UNREACHABLE_WORDS = 5


@dataclass(frozen=True)
class CollectOptions:
    source: str | Sequence[str] = DEFAULT_SERVICE
    """One service, or several that take turns."""
    limit: int = 2000
    """Photos for each word, from all the services together."""
    per_photographer: int = 20
    concept: str | None = None
    """Merges all the words into one concept of this name."""
    open_only: bool = False
    by_tag: bool = False
    index: bool = True
    """Compute features while downloading."""


def start_collecting(store: Store, words: Iterable[str], options: CollectOptions) -> Job:
    """Collect in the background."""
    return jobs.resume(store, _queue(store, words, options).id)


def collect(
    store: Store, words: Iterable[str], options: CollectOptions, progress: Progress = silent
) -> list[Collected]:
    """Collect in this process. A concept that fails has an `error`, and does not stop the rest."""
    job = jobs.run_here(store, _queue(store, words, options), progress)
    outcomes = outcomes_of(job)
    if job.state == "cancelled" or (job.error and not any(each.error for each in outcomes)):
        raise GeoVRError(job.error or "Collecting was cancelled. Ask for the same again to go on.")
    return outcomes


def outcomes_of(job: Job) -> list[Collected]:
    return [Collected(**outcome) for outcome in job.result or ()]


def failure_summary(outcomes: Sequence[Collected]) -> str | None:
    failed = [outcome for outcome in outcomes if outcome.error]
    if len(outcomes) == 1 or not failed:
        return failed[0].error if failed else None
    names = _some([outcome.concept for outcome in failed])
    return f"{len(failed)} of {len(outcomes)} words failed ({names}). {failed[0].error}"


def details(outcome: Collected) -> list[str]:
    """Sentences on what went wrong, what was left out and what was assumed."""
    left_out = outcome.photos and outcome.dropped and f"Left out: {_reasons(outcome.dropped)}."
    return [line for line in (outcome.error, left_out, *outcome.notes) if line]


def _reasons(dropped: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {reason}" for reason, count in Counter(dropped).most_common())


def collect_job(task: Task, concepts: list[Any], **options: Any) -> list[dict[str, Any]]:
    task.report([])
    with ExitStack() as stack:
        outcomes = _Run(task, dict(concepts), CollectOptions(**options), stack).collect_all()
    if summary := failure_summary(outcomes):
        raise GeoVRError(summary)
    return [vars(outcome) for outcome in outcomes]


def _queue(store: Store, words: Iterable[str], options: CollectOptions) -> Job:
    concepts = concepts_of(words, options.concept)
    if not 1 <= options.limit <= MOST_PER_WORD:
        raise GeoVRError(f"The limit must be between 1 and {MOST_PER_WORD:,} photos a word.")
    if options.per_photographer < 1:
        raise GeoVRError("The limit for one photographer must be 1 or more.")
    names = [options.source] if isinstance(options.source, str) else options.source
    chosen = list(dict.fromkeys(service_named(name) for name in names))
    if not chosen:
        raise GeoVRError("Choose at least one photo service.")
    for service in chosen:
        if advice := service.missing_key():
            raise BadKey(advice)
    title = f"Collect {_some(list(concepts))} from {' and '.join(each.label for each in chosen)}"
    parameters = {"concepts": list(concepts.items()), "source": [each.name for each in chosen]}
    return store.jobs.add("collect", title, asdict(options) | parameters)


def _some(names: Sequence[str], most: int = 4) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


class _Run:
    """One go at a collecting job."""

    def __init__(
        self, task: Task, concepts: dict[str, list[str]], options: CollectOptions, stack: ExitStack
    ) -> None:
        self._task, self._store = task, task.store
        self._concepts, self._options = concepts, options
        self._words = sum(map(len, concepts.values()))
        self._step, self._done, self._total = "Searching", 0, 0
        self._harvest: Harvest | None = None
        self._paused_by: set[type[Service]] = set()
        self._given_up: dict[Service, ServiceError] = {}
        self._unreachable: Counter[Service] = Counter()
        self._services = [
            stack.enter_context(closing(service(partial(self._waiting, service))))
            for service in map(service_named, options.source)
        ]
        # Held open so that storing each photo does not set the thread limits anew.
        stack.enter_context(open_executor())
        self._indexer = stack.enter_context(closing(BackgroundIndexer(task, options.index)))

    def collect_all(self) -> list[Collected]:
        outcomes, searched = [], 0
        for name, words in self._concepts.items():
            outcomes.append(self._finished(name) or self._collect(name, words, searched))
            searched += len(words)
            self._task.report([vars(outcome) for outcome in outcomes])
            self._indexer.complete(name)
        self._task.notes[CURRENT_CONCEPT] = None
        outcomes[-1].notes += filter(None, (each.speed_tip() for each in self._paused_by))
        if trouble := self._indexer.finish():
            outcomes[-1].notes.append(f"The photos are stored, but not yet analysed. {trouble}")
        self._task.report([vars(outcome) for outcome in outcomes])
        return outcomes

    def _finished(self, name: str) -> Collected | None:
        kept = self._task.notes.get(f"finished {name}")
        return Collected(**kept) if kept and self._store.concepts.find(name) else None

    def _collect(self, name: str, words: list[str], searched: int) -> Collected:
        notes = self._task.notes
        notes[CURRENT_CONCEPT] = name
        if (before := notes.get(f"size {name}")) is None:
            before = notes[f"size {name}"] = self._size(name)
        limits = Limits(self._options.limit, self._options.per_photographer)
        harvest = self._harvest = Harvest(self._store, notes, name, limits)
        outcome, taken = Collected(name, words), 0
        for number, word in enumerate(words, searched):
            self._gather(harvest, outcome, word, number)
            taken += harvest.taken
        outcome.photos, outcome.dropped = self._size(name), dict(harvest.dropped)
        outcome.added = max(0, outcome.photos - before)
        if outcome.error is None:
            with self._store.catalogue.transaction():
                harvest.kept_notes.forget()
                if taken:
                    notes[f"finished {name}"] = asdict(outcome)
                else:
                    outcome.error = self._nothing_found(outcome)
        return outcome

    def _gather(self, harvest: Harvest, outcome: Collected, word: str, number: int) -> None:
        limit, earlier = self._options.limit, self._done
        later = limit * (self._words - number - 1)
        services = [service for service in self._services if service not in self._given_up]

        def pulse() -> None:
            expected = min(limit, sum(service.matches or limit for service in services))
            self._done = earlier + harvest.taken
            self._total = earlier + max(expected, harvest.taken) + later
            self._task.progress(self._step, self._done, self._total)
            self._indexer.grew(outcome.concept, self._done)

        place = f" (word {number + 1} of {self._words})" if self._words > 1 else ""
        self._step, self._total = f"Collecting “{word}”{place}", earlier + limit + later
        self._task.progress(self._step, self._done, self._total)
        harvest.gather(Query(word, self._options.by_tag, self._options.open_only), services, pulse)
        for service in services:
            outcome.notes += service.notes
            self._reconsider(service, harvest.failures.get(service))
        if not harvest.taken and not harvest.failures and len(outcome.words) > 1:
            outcome.notes.append(f"“{word}” gave no photos.")
        for error in (self._given_up | harvest.failures).values():
            outcome.error = outcome.error or str(error)

    def _reconsider(self, service: Service, error: ServiceError | None) -> None:
        """Stop asking a service when the rest of a long list would only fail the same way."""
        self._unreachable[service] = (
            self._unreachable[service] + 1 if isinstance(error, Unreachable) else 0
        )
        if error and (
            isinstance(error, BadKey) or self._unreachable[service] == _UNREACHABLE_WORDS
        ):
            self._given_up[service] = error

    def _nothing_found(self, outcome: Collected) -> str:
        where = " and ".join(service.label for service in self._services)
        words = " + ".join(outcome.words)
        if outcome.dropped:
            reasons = _reasons(outcome.dropped)
            return f"No photo of “{words}” on {where} was usable: {reasons}. Try another word."
        return f"No photos of “{words}” were found on {where}. Try another word or service."

    def _size(self, name: str) -> int:
        concept = self._store.concepts.find(name)
        return concept.photos if concept else 0

    def _waiting(self, service: type[Service], seconds: float) -> None:
        if self._harvest and self._harvest.stopping:
            raise Cancelled
        step = self._step
        if seconds > 5:
            self._paused_by.add(service)
            step += (
                f", pausing up to {math.ceil(seconds / 60)} min for {service.label}’s rate limit"
            )
        self._task.progress(step, self._done, self._total)
