"""Tells how a search stood at any of its steps."""
