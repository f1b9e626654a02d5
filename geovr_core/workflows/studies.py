"""Studies kept in memory between slider moves, shared by every thread and browser tab."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from geovr_core.workflows.concept_study import ConceptStudy

MOST_BYTES = 2**30

_studies: OrderedDict[object, "ConceptStudy"] = OrderedDict()
_guard = threading.Lock()
_loading = [threading.Lock() for _ in range(16)]


def kept_study(key: object, load: Callable[[], "ConceptStudy"]) -> "ConceptStudy":
    """Loaded once however many ask. Those unused the longest make room."""
    with _loading[hash(key) % len(_loading)]:
        study = _studies.get(key) or load()
        with _guard:
            _studies[key] = study
            _studies.move_to_end(key)
            held = sum(kept.study.largest_memory() for kept in _studies.values())
            while held > MOST_BYTES and len(_studies) > 2:  # A word, and its background.
                held -= _studies.popitem(last=False)[1].study.largest_memory()
        return study
