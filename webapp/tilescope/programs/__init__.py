"""Somebody else's program: run it, see its search, and find the board on which it goes wrong."""
