"""Turns a watched search into an algorithm, so that every page can show it."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from tilescope.checker.following.task import Task, task_for
from tilescope.checker.replay import Replay, conventions_of, is_waiting
from tilescope.errors import InputError
from tilescope.programs.figures import name_figures
from tilescope.programs.inside.places import Numbers
from tilescope.programs.judging import Judged, steps_of
from tilescope.programs.watching import Taken
from tilescope.searches.algorithms.base import StepFacts, Steps
from tilescope.searches.fates import GOAL
from tilescope.searches.options.options import Options
from tilescope.searches.problem.node import SearchNode
from tilescope.searches.problem.search import Search
from tilescope.wording import listed
from tilescope.work import Work


class _OwnReplay(Replay):
    """Makes the children that the program made, with its figures, and queues those that it queued."""

    def __init__(self, judged: Judged, task: Task) -> None:
        report, takings = judged.report, judged.search.takings
        self._steps = steps_of(judged.search, only_expanded=len(steps_of(judged.search)) >= len(report.steps))
        self._listed, self._is_over = report.steps, report.complete
        boards = [board.tiles for board in report.boards]
        super().__init__(boards, task, report.version, "the program's search ends here")
        self._after: dict[int, list[Taken]] = {}
        """For each step, what was seen from it until the next."""
        steps, later = {id(step) for step in self._steps}, list[Taken]()
        for taken in takings:
            later.append(taken)
            if id(taken) in steps:
                later = self._after[id(taken)] = []
        entries = [entry for taken in takings[:300] if taken.change for entry in taken.change[0]]
        self.sees_frontier = bool(entries) and self._steps_come_from_frontier()
        self._names = name_figures(task, boards, entries) | self._keys_of_known_figures(dict(entries))

    def _keys_of_known_figures(self, entries: dict[bytes, Numbers]) -> dict[str, str]:
        """A number in the frontier is f, say, if it is the f that the node has when it is taken."""
        votes = Counter(
            (name, key)
            for step in self._listed[:100]
            for name, figure in step.figures.items()
            for key, number in entries.get(step.board.tiles, {}).items()
            if figure.fits(number)
        )
        most = max(votes.values(), default=0)
        return {name: key for (name, key), count in reversed(votes.most_common()) if 2 * count > most}

    def _steps_come_from_frontier(self) -> bool:
        """If not, the container that was watched is something else, such as one level of a BFS."""
        queued = {self._task.start}
        for step in self._steps[:30]:
            if step.board not in queued:
                return False
            after = self._after[id(step)]
            joined = {board for taken in after if taken.change for board, _ in taken.change[0]}
            queued |= {*step.children} & (joined | {taken.board for taken in after})
        return True

    def run(self, search: Search) -> Steps:
        if search.puzzle != self._task.puzzle:
            raise InputError(
                "The program was watched on another puzzle. Watch it again with --start.", "algorithm"
            )
        self._waiting: Counter[bytes] = Counter()
        return super().run(search)

    def _node_for(self, tiles: bytes) -> SearchNode | None:
        figures = {
            name: figure.value for name, figure in self._listed[self._search.journal.step].figures.items()
        }
        same = [node for node in self._made.get(tiles, []) if is_waiting(node) and node.g == figures.get("g")]
        if node := same[0] if len(same) == 1 else super()._node_for(tiles):
            _give_figures(node, figures)
        return node

    def _expand(self, node: SearchNode) -> SearchNode | None:
        search, step = self._search, self._steps[self._search.journal.step - 1]
        changes = [taken.change for taken in self._after[id(step)] if taken.change and self.sees_frontier]
        joined = {board: numbers for change in changes for board, numbers in change[0]}
        following = {taken.board for taken in self._after[id(step)]}
        exits = {child.tiles: child.move for child in self._task.children(node.tiles)}
        moves = {exits[tiles]: tiles.index(0) for tiles in step.children if tiles in exits}
        for child in search.children(node, moves) if moves else ():
            if search.is_goal(child) and self._is_over and search.journal.step == len(self._listed):
                search.journal.judge(child, GOAL)
                return child
            if not changes:
                self._offer(child)
            elif child.tiles in joined or child.tiles in following:
                numbers = joined.get(child.tiles, {})
                _give_figures(
                    child, {name: numbers[key] for name, key in self._names.items() if key in numbers}
                )
                self._frontier.add(child)
            elif child.tiles in self._made:
                search.reject(child)
            self._made.setdefault(child.tiles, []).extend([child] if changes else [])
        for joining, left in changes:
            self._waiting.update(board for board, _ in joining)
            self._waiting.subtract(left)
        for board in {board for _, left in changes for board in left}:
            copies = list(filter(is_waiting, self._made.get(board, [])))
            is_next = board == self._after[id(step)][-1].board
            for copy in sorted(copies, key=lambda copy: copy.g)[self._waiting[board] + is_next :]:
                search.journal.drop(copy, "stale" if board in following else "replaced")
        return None


def _give_figures(node: SearchNode, figures: Numbers) -> None:
    figures = {name: int(value) if float(value).is_integer() else value for name, value in figures.items()}
    is_sum = node.h > 0 and node.f == node.g + node.h
    node.g = int(figures.get("g", node.g))
    node.h = figures.get("h", figures["f"] - node.g if is_sum and "f" in figures else node.h)
    node.f = figures.get("f", node.g + node.h if is_sum else node.f)


def options_for(judged: Judged) -> Work[Options]:
    """Those that run the program's own search."""
    report, code, watched = judged.report, judged.search.code, judged.watched
    options, slip = conventions_of(report), report.slip
    steps = steps_of(judged.search)[:20]
    makes_undo = (
        sum(any(one.board in step.children for one in steps[:at]) for at, step in enumerate(steps))
        > len(steps) // 2
    )
    options = replace(options, undo="make" if makes_undo else "skip")
    task = yield from task_for(report.puzzle, options)
    own = ["steps", "children", *report.figures_checked]
    inferred = [name for name in ("ghf" if options.informed else "g") if name not in own]
    sees_frontier = _OwnReplay(judged, task).sees_frontier
    is_whole = sees_frontier and all(taken.change for taken in judged.search.takings[1:])
    own += ["frontier"] * is_whole
    inferred += [] if is_whole else ["the frontier of later steps" if sees_frontier else "the frontier"]

    def why(facts: StepFacts) -> str:
        if slip and facts.step == slip.step:
            return f"The mistake: {slip.reason}"
        return f"The program takes this board, on line {code.line}"

    row = options.algorithm_row._replace(
        label=Path(code.file).name if Path(code.file).is_file() else "Your program",
        run=lambda search: _OwnReplay(judged, task).run(search),
        why=why,
        then=lambda facts: None,
        doubts=lambda options: ["it is a program that was only watched"],
        compiled=False,
        leads=False,
        inferred=f"Its own: {listed(own)}." + (f" Inferred: {listed(inferred)}." if inferred else ""),
        infers_frontier=not is_whole,
        remarks=(report.headline, " ".join(report.remarks), *[watched.reason] * bool(watched.reason)),
        source=(code.file, code.line, code.first, tuple(code.lines)),
    )
    return replace(options, own_algorithm=row, limit=None)
