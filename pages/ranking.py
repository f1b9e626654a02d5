"""Which words are regional?"""

from geovr_ui.ranking_page import ranking_page
from geovr_ui.readiness import ready_concepts

if concepts := ready_concepts():
    ranking_page(concepts)
