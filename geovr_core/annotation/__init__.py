"""Estimators that learn words from tagged photos, and their metrics."""
