"""Describes the first impossible step of a trace, with the frontier as it stood."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from tilescope.checker.following.follow import Followed
from tilescope.checker.following.follower import Follower
from tilescope.checker.following.steps import ListedStep, WrongFigure
from tilescope.checker.following.task import Candidate
from tilescope.puzzle.board import Board, Puzzle
from tilescope.puzzle.parity import solvable
from tilescope.trace.frame import FrameNode

_SHOWN_NODES = 12
Fault = Literal["illegal child", "missing child", "figure", "priority", "lost child", "order"]


class WaitingNode(NamedTuple):
    node: FrameNode
    is_due: bool


class Slip(NamedTuple):
    step: int
    line: int
    board: Board
    reason: str
    wrong_figure: WrongFigure | None = None
    frontier: Sequence[WaitingNode] = ()
    """These are the first waiting nodes, and the one that was taken if it waits further back."""
    frontier_size: int = 0
    kind: Fault = "order"
    child: Board | None = None
    """The fault is about this child of the step's board."""

    @property
    def wrong_name(self) -> str | None:
        return self.wrong_figure.name if self.wrong_figure else None

    @property
    def taken(self) -> FrameNode | None:
        return next((node for node, _ in self.frontier if node.board == self.board), None)

    @property
    def due(self) -> list[FrameNode]:
        return [node for node, is_due in self.frontier if is_due]


def _why_absent(board: Board, follower: Follower, earlier: list[Board]) -> str:
    """Say why a board may not be taken, when the follower has never come across it."""
    if not solvable(Puzzle(board, follower.task.puzzle.start)):
        return "no moves lead from the start to your board, so a tile was miscopied or moved illegally"
    if board in earlier:
        last_time = len(earlier) - earlier[::-1].index(board)
        return f"your board was already expanded at step {last_time:,}, and is not waiting again"
    if any(board.move_to(other) for other in earlier):
        return "your board is not on the frontier"
    return "no board expanded so far has your board as a child"


def _why_not_due(board: Board, follower: Follower, earlier: list[Board]) -> str:
    if follower.holders(board.tiles):
        return "until here the children came in one fixed order, and your board is out of turn"
    if not earlier:
        return "a trace begins with the start, and this board is not the start"
    return follower.objection(board.tiles) or _why_absent(board, follower, earlier)


def _described(node: Candidate, follower: Follower) -> WaitingNode:
    task, f = follower.task, follower.right_g_and_f(node).get("f", [node.g])[0]
    is_due = any(due.rank == node.rank and due.g == node.g for due in follower.allowed(node.tiles))
    return WaitingNode(FrameNode(task.board(node.tiles), node.g, task.h(node.tiles), f, node.move), is_due)


def find_slip(followed: Followed, steps: Sequence[ListedStep]) -> Slip | None:
    """Describe the step at which the follower has stopped, or return None if it allows them all."""
    follower, done = followed.follower, followed.steps
    if done == len(steps):
        return None
    step, earlier = steps[done], [step.board for step in steps[:done]]
    board, tiles = step.board, step.board.tiles
    if earlier and follower.ends_at(earlier[-1].tiles):
        return Slip(done + 1, step.line, board, "the search had ended with the goal")
    nodes = follower.holders(tiles)
    if nodes and (wrong := follower.wrong_figure(step, nodes[0])):
        slip = Slip(done + 1, wrong.printed.line, board, wrong.words("this board"), wrong, kind="figure")
    else:
        slip = Slip(done + 1, step.line, board, _why_not_due(board, follower, earlier))
    waiting = follower.waiting()
    listed = waiting[:_SHOWN_NODES]
    if all(node.tiles != tiles for node in listed):
        listed += [node for node in waiting if node.tiles == tiles][:1]
    return slip._replace(frontier=[_described(node, follower) for node in listed], frontier_size=len(waiting))
