"""Traces that are read from a record."""
