"""One word for an audience: large pictures, no controls, a region at a time."""

from geovr_ui.present import present
from geovr_ui.readiness import ready_concepts

if concepts := ready_concepts():
    present(concepts)
