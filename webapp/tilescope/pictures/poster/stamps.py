"""Draws one node or one mark around a point."""

import numpy as np

from tilescope.pictures import constants
from tilescope.pictures.poster.palette import WHITE, Look, mixed
from tilescope.pictures.poster.pens import Paint, Pen
from tilescope.puzzle.board import Board


def dot(pen: Pen, x: float, y: float, width: float, standing: int, ink: str) -> None:
    """Draw a node too small for its board: as a dash if it is cut off, a ring if it waits, or a square."""
    if standing == constants.CUTOFF:
        pen.box(x, y, width, width / 4, 0, Paint(ink))
    elif standing in (constants.FRONTIER, constants.DUPLICATE) and width > 5:
        pen.box(x, y, width, width, width / 2, Paint(WHITE, ink, width / 6))
    else:
        pen.box(x, y, 0.85 * width, 0.85 * width, 0, Paint(ink))


def board(
    pen: Pen, x: float, y: float, width: float, tiles: Board, standing: int, ink: str, look: Look
) -> None:
    rows, cols = tiles.shape
    cell = width / cols
    faint = standing < constants.FRONTIER
    line = min(0.6 + cell / 16, 2) * (2 if standing >= constants.CURRENT else 1)
    waits = standing in (constants.FRONTIER, constants.DUPLICATE, constants.CUTOFF)
    fill = WHITE if faint else mixed(ink, WHITE, constants.WASH_PALENESS)
    pen.box(x, y, width, rows * cell, cell / 4, Paint(fill, ink, line, dashed=waits))
    digit_size = cell * (0.6 if rows * cols > 10 else 0.78)  # Tiles from 10 up need room for two digits.
    gap = Paint(mixed(ink, WHITE, constants.GAP_PALENESS))
    digits = ink if standing <= constants.GHOST else look.colours["muted" if faint else "ink"]
    for index, tile in enumerate(tiles.tiles):
        row, col = divmod(index, cols)
        across, down = x + cell * (col - (cols - 1) / 2), y + cell * (row - (rows - 1) / 2)
        if tile:
            pen.text(across, down, str(tile), digit_size, digits)
        else:
            pen.box(across, down, 0.66 * cell, 0.66 * cell, 0, gap)


def badge(pen: Pen, left: float, bottom: float, words: str, size: float, ink: str) -> None:
    """Write white words on a rounded patch, whose lower left corner is at this point."""
    width = size * (0.62 * len(words) + 0.7)
    x, y = left + width / 2, bottom - 0.62 * size
    pen.box(x, y, width, 1.25 * size, 0.62 * size, Paint(ink))
    pen.text(x, y, words, size, WHITE)


def _sign(pen: Pen, x: float, y: float, radii: list[float], colour: str) -> None:
    """Draw a polygon whose corners go evenly round this point, at these distances, from the top."""
    angles = np.linspace(0, 2 * np.pi, len(radii), endpoint=False)
    points = zip(x + np.sin(angles) * radii, y - np.cos(angles) * radii, strict=True)
    pen.polygon(list(points), Paint(colour, WHITE, 0.8))


def diamond(pen: Pen, x: float, y: float, radius: float, look: Look) -> None:
    _sign(pen, x, y, [radius] * 4, look.colours["current"])


def star(pen: Pen, x: float, y: float, radius: float, look: Look) -> None:
    _sign(pen, x, y, [radius, 0.45 * radius] * 5, look.colours["path"])
