"""Which photos show these words, or look like this one? What is in this photo?"""

from geovr_ui.readiness import ready_concepts
from geovr_ui.search import search_page
from geovr_ui.server import library

# Photos without a concept are what a search turns into one.
store = library().store
if (store.photos.count() and not store.jobs.active("sample")) or ready_concepts():
    search_page()
