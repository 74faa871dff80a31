"""Boards, puzzles and solutions, read from text and files."""
