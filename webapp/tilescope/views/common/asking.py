"""Reads what a request asks for, and writes the addresses that ask for it.

Every address is relative, so the app works under any path prefix with no setting.
"""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, NamedTuple, TypeVar
from urllib.parse import quote, urlencode

from flask import current_app, request

from tilescope import limits
from tilescope.answers.answers import impossible
from tilescope.errors import InputError
from tilescope.jobs.service import Service
from tilescope.puzzle.board import Board, Puzzle
from tilescope.puzzle.parity import solvable
from tilescope.reading.puzzles import read_board, read_puzzle
from tilescope.searches.options.options import Options
from tilescope.searches.options.parsing import parse_options, whole_number
from tilescope.searches.options.presets import parse_run, with_preset
from tilescope.work import Work

T = TypeVar("T")

_PAGE_PATIENCE, _API_PATIENCE = 0.4, 2.0
"""A request waits so many seconds for its work, and then answers that the work is still running."""


class Asked(NamedTuple):
    puzzle: Puzzle
    options: Options
    notes: list[str]
    given: dict[str, str]

    def require_solvable(self) -> "Asked":
        if not solvable(self.puzzle):
            raise InputError(impossible(self.puzzle), "start")
        return self


def asked_search(values: Mapping[str, str]) -> Asked:
    given = with_preset(values)
    puzzle, notes = read_puzzle(given.get("start", ""), given.get("goal", ""))
    return Asked(puzzle, parse_options(given, puzzle.shape), notes, given)


def asked_runs(shared: Mapping[str, str], like: Board, usual: list[str]) -> list[Options]:
    """Read the request's `run` parameters, or else the `usual` runs. `shared` holds options for all."""
    texts = [text.strip().lower() for text in request.args.getlist("run") if text.strip()] or usual
    limits.COMPARED_RUNS.check(len(texts), "run")
    return [parse_run(text, shared, like.shape) for text in texts]


def number(name: str, default: int = 0, least: int = 0, label: str = "") -> int:
    """Read the request's parameter of this name as a whole number."""
    text = request.values.get(name, "")
    return whole_number(text, name, least, label) if text.strip() else default


def choice(name: str, allowed: Any, default: str) -> str:
    """Read the request's parameter of this name, which must be one of those allowed."""
    value = request.values.get(name) or default
    if value not in allowed:
        raise InputError(
            f"{name} must be one of {', '.join(filter(None, allowed))}, not “{value[:24]}”.", name
        )
    return value


def flag(name: str) -> bool:
    return request.values.get(name, "") not in ("", "0")


def board(name: str, puzzle: Puzzle) -> Board | None:
    text = request.args.get(name, "")
    return read_board(text, puzzle.shape, name) if text.strip() else None


def wants_fragment() -> bool:
    """Say whether htmx sent the request, and so wants only a part of a page."""
    return "HX-Request" in request.headers


def service() -> Service:
    """Give this request its access to the searches that run in the background."""
    pool, solver = current_app.extensions["tilescope"]
    patience = _API_PATIENCE if request.path.startswith("/api/") else _PAGE_PATIENCE
    return Service(pool, solver, patience, request.content_length or len(request.query_string))


def client_watch() -> Callable[[], bool]:
    """Make a function that says whether the client is still there. Only waitress can see it leave."""
    has_left = request.environ.get("waitress.client_disconnected", lambda: False)
    return lambda: not has_left()


def wait_for(key: Hashable, begin: Callable[[], Work[T]]) -> T:
    """Do this work in the pool, and wait for its result for as long as the client stays."""
    return service().wait_for(key, begin, client_watch())


def fields(puzzle: Puzzle | None = None, options: Options | None = None, **more: Any) -> dict[str, Any]:
    """Give the parameters that name this puzzle and these options, for an address or a form."""
    boards = {"start": str(puzzle.start), "goal": str(puzzle.goal)} if puzzle else {}
    everything = boards | (options.changes() if options else {}) | more
    return {
        name: str(value) if isinstance(value, Board) else value
        for name, value in everything.items()
        if value is not None
    }


def address(page: str, puzzle: Puzzle | None = None, options: Options | None = None, **more: Any) -> str:
    return f"{page}?{urlencode(fields(puzzle, options, **more), doseq=True, safe=',/:=', quote_via=quote)}"
