"""Tilescope: step through searches on sliding-tile puzzles."""
