"""Collect, import, watch progress, tidy up."""

from geovr_ui.library_page import library_page

library_page()
