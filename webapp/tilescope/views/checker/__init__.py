"""Serves the pages that check somebody's work."""
