"""Lays out a search, and draws it."""
