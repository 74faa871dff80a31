"""Draws a path as rows of boards, for a slide."""

from tilescope import limits
from tilescope.pictures.charts.svg import Picture, board_drawing, board_size, star, text
from tilescope.puzzle.board import Board
from tilescope.wording import plural

_WIDTH, _GAP, _MARGIN = 900, 34, 16


def draw_path(start: Board, moves: str) -> Picture:
    limits.DRAWN_PATH.check(len(moves), advice="Copy the moves as text instead.")
    width, height = board_size(start.shape)
    columns = min(_WIDTH // (width + _GAP), len(moves) + 1)
    parts, previous, top = [], start, _MARGIN
    for index, board in enumerate(start.walk(moves)):
        row, column = divmod(index, columns)
        left, top = _MARGIN + column * (width + _GAP), _MARGIN + row * (height + _GAP)
        drawing = board_drawing(board, previous.tiles[board.blank] if index else None)
        drawing += text(width / 2, height + 15, index or "start", "score")
        if index < len(moves):
            middle = width + _GAP / 2
            drawing += f'<path class="edge on-path" d="M{width + 7} {height / 2}h20m-6-5 6 5-6 5"/>'
            drawing += text(middle, height / 2 - 9, moves[index], "move")
        else:
            drawing += star(width, 0)
        parts.append(f'<g class="node plain" transform="translate({left} {top})">{drawing}</g>')
        previous = board
    size = _MARGIN + columns * (width + _GAP), top + height + 28
    return Picture("solution", *size, "".join(parts), f"A path of {plural(len(moves), 'move')}")
