"""Errors that a user can mend."""


class GeoVRError(Exception):
    """Its message is one line that names the cause and the way out, and is shown as it is."""
