"""Compare: the evidence behind a word's verdict."""

import time
from collections.abc import Sequence

from geovr_core.library.concepts import Concept
from geovr_ui import address, page
from geovr_ui.compare_methods import two_methods
from geovr_ui.compare_regions import two_regions
from geovr_ui.compare_settings import other_settings
from geovr_ui.controls import chosen_concept, control_bar
from geovr_ui.photo_dialog import open_photo
from geovr_ui.readiness import ready_inquiry
from geovr_ui.review_dialog import review_dialog

TABS = {"regions": "Two regions", "settings": "Other settings", "methods": "Robust and classic"}
VIEWS = {"regions": two_regions, "settings": other_settings, "methods": two_methods}
TAB = address.Parameter("tab", "regions", address.one_of(*TABS))


def compare(concepts: Sequence[Concept]) -> None:
    concept = chosen_concept(concepts)
    control_bar(concepts, concept)
    started = time.perf_counter()
    if not (inquiry := ready_inquiry(concept)):
        return
    result = inquiry.result()
    milliseconds = 1000 * (time.perf_counter() - started)
    if address.DIALOG.get() == "review":
        review_dialog(inquiry)
    open_photo(inquiry, result)
    page.html("compare_headline.html", result=result, tabs=TABS, tab=TAB.get())
    VIEWS[TAB.get()](inquiry, result)
    page.html("footer.html", results=[result], milliseconds=milliseconds)
