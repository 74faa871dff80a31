"""Serves the form in which a puzzle is entered."""
