"""Defines boards, goals, moves, parity and shuffles. Nothing here reads text."""
