"""What does this word look like, where?"""

from geovr_ui.explore import explore
from geovr_ui.readiness import ready_concepts

if concepts := ready_concepts():
    explore(concepts)
