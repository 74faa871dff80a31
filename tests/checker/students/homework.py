"""Seeded pieces of homework: right ones, ones from a faulty program, and ones with a slip of the pen."""

from random import Random
from typing import NamedTuple

from tests.checker.students import oracle
from tests.checker.students.programs import PROGRAMS, Job, spaced

SHAPES = [(3, 3)] * 6 + [(2, 3), (4, 4), (3, 4)]


class Homework(NamedTuple):
    job: Job
    text: str
    steps: list

    @property
    def form(self):
        def written(board):
            cols = self.job.cols
            return "/".join(",".join(map(str, board[i : i + cols])) for i in range(0, len(board), cols))

        boards = {"start": written(self.job.start), "goal": written(self.job.goal)}
        return boards | self.job.method | {"expansions": self.text}

    def first_impossible(self):
        job = self.job
        return oracle.first_impossible(job.start, job.goal, job.cols, self.steps, **job.method)


def written_by(name, seed, fault=None, moves=(3, 30), most=(8, 70)):
    random = Random(f"{name} {seed}")
    rows, cols = random.choice(SHAPES)
    tiles = range(rows * cols)
    goal = random.choice([(*tiles[1:], 0), tuple(tiles), tuple(random.sample(tiles, len(tiles)))])
    walk = [goal]
    for _ in range(random.randint(*moves)):
        fresh = [board for board, _ in oracle.children(walk[-1], cols) if board not in walk]
        walk += random.sample(fresh, min(1, len(fresh)))
    job = Job(walk[-1], goal, cols, "".join(random.sample("udlr", 4)), random, fault, random.randint(*most))
    return Homework(job, job.run(PROGRAMS[name]), job.steps)


def with_a_slip(homework):
    """The boards alone, with one left out, repeated, moved, or replaced by one that is near."""
    random, boards = homework.job.random, [board for board, _ in homework.steps]
    place = random.randrange(2, len(boards))
    near = [board for board, _ in oracle.children(random.choice(boards[:place]), homework.job.cols)]
    near = [board for board in near if board not in (homework.job.start, homework.job.goal)] or boards[1:2]
    match random.randrange(5):
        case 0:
            del boards[place]
        case 1:
            boards.insert(place, random.choice(boards[1:place]))
        case 2:
            boards.insert(place, boards.pop(random.randrange(place, len(boards))))
        case 3:
            boards.insert(place, random.choice(near))
        case 4:
            boards[place] = random.choice(near)
    if set(boards[:3]) == {homework.job.start}:
        return with_a_slip(homework)  # That would be an echo of the input, and no slip.
    return Homework(homework.job, "\n".join(map(spaced, boards)), [(board, {}) for board in boards])
