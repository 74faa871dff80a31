"""Describes the first impossible step of a trace, with the frontier as it stood."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from tilescope.checker.following.follow import Followed, holders
from tilescope.checker.following.follower import Follower
from tilescope.checker.following.steps import ListedStep, WrongFigure
from tilescope.checker.following.task import Candidate
from tilescope.puzzle.board import Board, Puzzle
from tilescope.puzzle.parity import solvable
from tilescope.trace import frame

SHOWN_NODES = 12
Fault = Literal["illegal child", "missing child", "figure", "priority", "lost child", "order"]


class WaitingNode(NamedTuple):
    node: frame.FrameNode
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
    def taken(self) -> frame.FrameNode | None:
        return next((node for node, _ in self.frontier if node.board == self.board), None)

    @property
    def due(self) -> list[frame.FrameNode]:
        return [node for node, is_due in self.frontier if is_due]


def _why_absent(board: Board, follower: Follower, earlier: list[Board]) -> str:
    if not solvable(Puzzle(board, follower.task.puzzle.start)):
        return "no moves lead from the start to your board, so a tile was miscopied or moved illegally"
    if board in earlier:
        last_time = len(earlier) - earlier[::-1].index(board)
        return f"your board was already expanded at step {last_time:,}, and is not waiting again"
    if any(board.move_to(other) for other in earlier):
        return "your board is not on the frontier"
    return "no board expanded so far has your board as a child"


def find_slip(followed: Followed, steps: Sequence[ListedStep]) -> Slip | None:
    follower, done = followed.follower, followed.steps
    if done == len(steps):
        return None
    step, task, earlier = steps[done], follower.task, [step.board for step in steps[:done]]
    if earlier and follower.ends_at(earlier[-1].tiles):
        return Slip(done + 1, step.line, step.board, "the search had ended with the goal")
    nodes, wrong = holders(follower, step.board.tiles), None
    if nodes and (wrong := step.wrong_figure(follower, nodes[0])):
        reason = wrong.words("this board")
    elif nodes:
        reason = "until here the children came in one fixed order, and your board is out of turn"
    elif not earlier:
        reason = "a trace begins with the start, and this board is not the start"
    else:
        reason = follower.objection(step.board.tiles) or _why_absent(step.board, follower, earlier)

    def described(node: Candidate) -> WaitingNode:
        f = follower.printable(node).get("f", [node.g])[0]
        is_due = any(due.rank == node.rank and due.g == node.g for due in follower.allowed(node.tiles))
        shown = frame.FrameNode(task.board(node.tiles), node.g, task.h(node.tiles), f, node.move)
        return WaitingNode(shown, is_due)

    waiting = follower.waiting()
    listed = waiting[:SHOWN_NODES]
    if all(node.tiles != step.board.tiles for node in listed):
        listed += [node for node in waiting if node.tiles == step.board.tiles][:1]
    line = wrong.printed.line if wrong else step.line
    slip = Slip(done + 1, line, step.board, reason, wrong, list(map(described, listed)), len(waiting))
    return slip._replace(kind="figure") if wrong else slip
