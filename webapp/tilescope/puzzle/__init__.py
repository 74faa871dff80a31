"""Boards, goals, moves, parity and shuffles. Nothing here reads text."""
