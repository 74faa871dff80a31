"""Defines the options of a search, reads them from text, and lists the presets."""
