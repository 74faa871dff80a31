"""Finds shortest or good paths by the quickest means, with no steps to show."""
