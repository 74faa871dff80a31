"""Layouts and drawings."""
