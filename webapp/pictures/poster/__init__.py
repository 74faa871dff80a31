"""A tree at one step, drawn for a slide or a page as the canvas draws it for the screen."""

from webapp.pictures.poster.drawing import Poster
from webapp.pictures.poster.inks import Look

__all__ = ["Look", "Poster"]
