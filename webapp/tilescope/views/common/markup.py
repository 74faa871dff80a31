"""Sets up the templates and what they can call. Boards are written here, as a macro would be too slow."""

from collections.abc import Callable, Container, Mapping
from functools import cache, lru_cache
from typing import Any
from urllib.parse import urlencode

from flask import request
from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from tilescope import limits
from tilescope.course.witnesses import TROUBLES
from tilescope.errors import InputError
from tilescope.host import IS_INSTALLED
from tilescope.pictures.charts.axes import compact
from tilescope.pictures.constants import DRAWING
from tilescope.puzzle.board import DIRECTION, OPPOSITE, Board, Puzzle, Shape, describe_move
from tilescope.puzzle.goals import name_of_goal
from tilescope.searches.heuristics import HEURISTICS
from tilescope.searches.options.choices import OPTIONS
from tilescope.searches.options.options import Options
from tilescope.searches.options.parsing import usual_text
from tilescope.searches.options.presets import PRESETS
from tilescope.searches.values import shown
from tilescope.trace.frame import FrameNode
from tilescope.trace.words import explain
from tilescope.trace.words.explain import STANDINGS
from tilescope.views.common.asking import address, fields
from tilescope.views.common.assets import TEMPLATES, bundle_address, static_address
from tilescope.views.common.view_state import CARRIED, ViewState
from tilescope.wording import plural

_TILES = ['<i class="gap"></i>', *(f"<i>{tile}</i>" for tile in range(1, limits.BOARD_SIDE.most**2))]
_MOST_ONE_DIGIT_CELLS = 10


@cache
def board_classes(shape: Shape) -> str:
    classes = f"board c{shape.cols} r{shape.rows}"
    return f"{classes} dense" if shape.cells > _MOST_ONE_DIGIT_CELLS else classes


def _tiles(board: Board, marked: tuple[int | None, ...]) -> str:
    cells = [_TILES[tile] for tile in board.tiles]
    for tile in filter(None, marked):
        cells[board.tiles.index(tile)] = f"<b>{tile}</b>"
    return "".join(cells)


def board_html(board: Board, *marked: int | None) -> Markup:
    """Write a board as HTML, in which the marked tiles stand out."""
    classes = board_classes(board.shape)
    return Markup(f'<span class="{classes}" role="img" aria-label="{board}">{_tiles(board, marked)}</span>')


@lru_cache(maxsize=4096)
def card(
    board: Board, moved: int | None, caption: str, standing: str = "", action: str = "inspect", name: str = ""
) -> Markup:
    """Write a board with its caption as a button. With a `name`, it stands for one node of that board.

    Nothing is escaped, so no argument may hold a user's text.
    """
    said = ", ".join(filter(None, [str(board), caption, STANDINGS.get(standing)]))
    node = f' data-node="{name}"' if name else ""
    return Markup(
        f'<button type="button" class="card {standing}" data-{action}="{board}"{node} aria-label="{said}">'
        f'<span class="{board_classes(board.shape)}">{_tiles(board, (moved,))}</span>'
        f"<small>{caption}</small></button>"
    )


def node_card(
    node: FrameNode, options: Options, standing: str = "", action: str = "inspect", scored: bool = True
) -> Markup:
    caption = explain.caption(node, options) if scored else explain.known_part(node, options)
    name = node.name if action == "inspect" else ""
    return card(node.board, explain.moved_tile(node), caption, standing, action, name)


def node_cards(
    nodes: list[FrameNode],
    options: Options,
    standing: str,
    fresh: Container[str] = (),
    draw: Callable[..., str] = node_card,
) -> Markup:
    """Write the cards of a list. Those of the nodes whose names are `fresh` are marked as new."""
    cards = []
    for node in nodes:
        html = draw(node, options, standing)
        cards.append(f'<span class="fresh">{html}</span>' if node.name in fresh else html)
    return Markup("\n".join(cards))


def onward(state: ViewState, page: str, *search: Any, **own: Any) -> Markup:
    """Write the attributes of a link that keeps the current view. The player updates it as that changes."""
    link = address(page, *search, **state.carried(**own))
    return Markup('href="{}" data-own="{}"').format(link, " ".join(own))


def _labelled(error: InputError) -> str:
    """Reword an error to call its option by the label on the page, and not by its name in an address."""
    option, opening = OPTIONS.get(error.field or ""), f"{error.field} must"
    return str(error).replace(opening, f"{option.label} must", 1) if option else str(error)


def _thousands(number: int | None) -> str:
    return "–" if number is None else f"{number:,}"


def _duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.2f} s"
    decimals = 2 if seconds < 0.01 else 0
    return f"{seconds * 1000:.{decimals}f} ms"


class _Templates(Environment):
    def make_globals(self, d: Mapping[str, Any] | None) -> dict[str, Any]:
        """Use a plain dict, as copying Jinja's chain of mappings takes longer than a small render."""
        return {**self.globals, **(d or {})}


@cache
def templates() -> Environment:
    """Set up Jinja apart from Flask, since saved files are also written where there is no server."""
    environment = _Templates(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        auto_reload=False,
        cache_size=-1,  # Keeping them all needs no lock, and a page includes dozens.
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        thousands=_thousands,
        labelled=_labelled,
        compact=compact,
        duration=_duration,
        plural=plural,
        shown=shown,
        files=lambda names, kind: [f"{kind}/{name}.{kind}" for name in names],
    )
    environment.globals.update(
        address=address,
        fields=fields,
        onward=onward,
        goal_name=name_of_goal,
        urlencode=urlencode,
        CARRIED=CARRIED,
        IS_INSTALLED=IS_INSTALLED,
        asset=static_address,
        bundle=bundle_address,
        to_root=lambda: "../" * (request.path.count("/") - 1),
        board_html=board_html,
        board_classes=board_classes,
        card=card,
        node_card=node_card,
        node_cards=node_cards,
        usual_text=usual_text,
        describe_move=describe_move,
        explain=explain,
        Puzzle=Puzzle,
        DRAWING=DRAWING,
        DIRECTION=DIRECTION,
        OPPOSITE=OPPOSITE,
        OPTIONS=OPTIONS,
        HEURISTICS=HEURISTICS,
        PRESETS=PRESETS,
        TROUBLES=TROUBLES,
        STANDINGS=STANDINGS,
    )
    return environment


def compile_templates() -> None:
    """Compile the templates before the first visitor comes, except the lessons, which are many."""
    for name in templates().list_templates(filter_func=lambda name: not name.startswith("guide/")):
        templates().get_template(name)
