"""How do two regions differ, and does the answer survive other settings?"""

from geovr_ui.compare import compare
from geovr_ui.readiness import ready_concepts

if concepts := ready_concepts():
    compare(concepts)
