"""Judges somebody's solution, or the boards that their search expanded."""
