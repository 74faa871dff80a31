from webapp.puzzle.files import decode

__all__ = ["decode"]
