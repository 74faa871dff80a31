"""Boards, goals, parity, and reading them from text."""
