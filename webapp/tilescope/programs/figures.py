"""Which of the numbers that a program keeps with its boards are its g, h and f."""

import re
from collections.abc import Sequence

from tilescope.checker.following.task import Task
from tilescope.checker.listed_steps import truths_for
from tilescope.programs.inside.places import Numbers
from tilescope.reading.output.figures import Figure, name_by_agreement

_NAME = re.compile(r"_*(?:([ghf])_?(?:score|cost|val|value|n|x)?|heuri\w*|manhattan\w*)", re.IGNORECASE)
_SAMPLE = 300


def as_figure(number: float) -> Figure:
    return Figure(str(int(number)) if number.is_integer() else f"{number:.4f}")


def name_figures(task: Task, steps: Sequence[bytes], rows: Sequence[tuple[bytes, Numbers]]) -> dict[str, str]:
    """The keys of g, h and f, where they are found. A number that never changes is not in use."""
    rows = rows[:_SAMPLE]
    truths = truths_for(task, steps, [board for board, _ in rows])
    by_name, by_agreement = {}, {}
    for key in dict.fromkeys(key for _, numbers in rows for key in numbers):
        column = {at: as_figure(numbers[key]) for at, (_, numbers) in enumerate(rows) if key in numbers}
        if (named := _NAME.fullmatch(key)) and len(set(column.values())) > 1:
            by_name[(named[1] or "h").lower()] = key
        elif name := name_by_agreement(column, truths, len(rows)):
            by_agreement[name] = key
    return by_agreement | by_name
