"""Runs somebody else's program, shows its search, and finds the board on which it goes wrong."""
