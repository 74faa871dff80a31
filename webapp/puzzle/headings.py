"""The words around boards: titles, which are skipped, and labels, which say start or goal."""

import re
from typing import NamedTuple

from webapp.puzzle.goals import GOALS

BLANK_WORDS = {"x", "b", "o", "e", "blank", "empty", "space", "none", "null", "nil", "nan", "na"}
_PLAIN_LABELS = dict.fromkeys(["start", "starting", "initial", "初始", "起始"], "start") | dict.fromkeys(
    ["goal", "target", "目标"], "goal"
)
# These are labels only when they stand alone: "Final exam" and "Intro to AI" are titles.
_LOOSE_LABELS = dict.fromkeys(["init", "begin", "from", "source"], "start") | dict.fromkeys(
    ["final", "end", "finish", "to", "destination"], "goal"
)
_LABELS = _PLAIN_LABELS | _LOOSE_LABELS
_FILLERS = {"state", "board", "matrix", "grid", "configuration", "position", "the", "is", "int", "状态"}
_LABEL = re.compile(rf"(?<![a-z])(?:{'|'.join(_LABELS)})(?![a-z])")
_GOAL_NAME = re.compile("|".join(name.replace("-", "[-_ ]?") for name in GOALS))
_NAMING = re.compile(r"[^=:\[]{0,80}?[^\W\d_]{2}[^=:]{0,60}[=:]|\s*[a-z]\w?\s*=")
_WORD = re.compile(r"[^\W\d_]{2,}")


class Heading(NamedTuple):
    role: str | None
    goal_name: str | None
    rest: str
    """The tiles that follow on the same line, if any."""


def spelled_goal(text: str) -> str | None:
    """The goal that this lower-case text names, however its words are joined."""
    letters = re.sub(r"[\W_]", "", text)
    return next((name for name in GOALS if name.replace("-", "") == letters), None)


def labelled_parts(line: str) -> list[str]:
    """Cut a line in front of each label that follows a board or a goal's name."""
    cuts, looked_from = [0], 0
    for label in _LABEL.finditer(line):
        before, looked_from = line[looked_from : label.start()], label.start()
        if len(re.findall(r"\d", before)) >= 3 or _GOAL_NAME.search(before):
            cuts.append(label.start())
    return [line[first:end] for first, end in zip(cuts, [*cuts[1:], len(line)], strict=True)]


def _role(heading: str) -> str | None:
    words = [word for word in _WORD.findall(heading.replace("状态", " ")) if word not in _FILLERS]
    known = _LABELS if len(words) == 1 else _PLAIN_LABELS if len(words) <= 3 else {}
    return next((known[word] for word in words if word in known), None)


def find_heading(part: str) -> Heading | None:
    in_hex = re.search(r"\b[\da-fx]{16}\b", part)
    words = [
        word
        for word in _WORD.finditer(part)
        if word[0] not in BLANK_WORDS and not (in_hex and word[0] in in_hex[0])
    ]
    naming = _NAMING.match(part)
    if not words and not naming:
        return None
    end = max(words[-1].end() if words else 0, naming.end() if naming else 0)
    heading, rest = part[:end], part[end:]
    role = _role(_GOAL_NAME.sub("", heading))
    # A row of tiles with a stray word in it is no title, and is reported as what it is.
    begins_as_row = re.match(r'[\s\[|"]*(?:\d+|[x_])[\s,;|]+[\dx_]', heading)
    ends_as_row = not naming and not role and re.fullmatch(r"[\s,]+\d+[\s,]+\d+\s*", rest)
    if begins_as_row or ends_as_row:
        return None
    name = _GOAL_NAME.search(heading)
    if name and (role == "goal" or spelled_goal(heading)):
        return Heading("goal", spelled_goal(name[0]), "")
    has_tiles = len(re.findall(r"\d", rest)) >= 2 and re.search(r"\d\W+\w|\w\W+\d|\d{3}", rest)
    return Heading(role, None, rest.lstrip(' ":=') if has_tiles else "")
