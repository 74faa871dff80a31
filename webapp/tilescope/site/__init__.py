"""Writes the app as static files, and holds what runs in the browser's workers."""
