"""Recognises the words that say which board is a start and which a goal."""

import re
from functools import lru_cache

from tilescope.puzzle.goals import GOALS
from tilescope.reading.lines import normalise

START, GOAL = "start", "goal"
_PLAIN = dict.fromkeys(["start", "starting", "initial", "初始", "起始"], START) | dict.fromkeys(
    ["goal", "target", "目标"], GOAL
)
# These are labels only when they stand alone: "Final exam" and "Intro to AI" are titles.
_LOOSE = dict.fromkeys(["init", "begin", "from", "source", "src", "scrambled"], START) | dict.fromkeys(
    ["final", "end", "finish", "to", "destination", "dest", "solved", "desired"], GOAL
)
_LABELS = _PLAIN | _LOOSE
_NOUNS = "state|board|matrix|grid|configuration|config|position|puzzle|node|tiles|状态"
_FILLER = re.compile(rf"(?:{_NOUNS})s?|\b(?:the|is|int|let|var|const|np|numpy|array|[a-z])\b")
_HEADING = re.compile(rf"(?:{_NOUNS}|name|id|no|number|case|test|student)s?|#")
_GOAL_NAME = re.compile("|".join(name.replace("-", "[-_ ]?") for name in GOALS))


@lru_cache(256)  # Each text is asked about several times, and a batch repeats its labels.
def _words(text: str) -> list[str]:
    """List a text's words, without those that any label may hold, such as the "state" of goalState."""
    return re.findall(r"[^\W\d_]+", _FILLER.sub(" ", re.sub(r"[\d_]", " ", normalise(text))))


def role_of(text: str) -> str | None:
    """Return START or GOAL if this text announces such a board, or else None."""
    words = _words(_GOAL_NAME.sub(" ", text))
    if len(words) == 1:
        return _LABELS.get(words[0])
    roles = {_PLAIN[word] for word in words if word in _PLAIN}
    is_label = len(words) <= 3 or text.rstrip(" \t[({\"'").endswith((":", "="))
    return roles.pop() if len(roles) == 1 and is_label else None


def is_only_label(text: str) -> bool:
    return all(word in _LABELS for word in _words(_GOAL_NAME.sub(" ", text)))


def is_heading(cell: str) -> bool:
    """Say whether a cell is a usual heading for a column of boards or of names."""
    return bool(_HEADING.fullmatch(normalise(cell).strip(" .:")))


def column_roles(header: str) -> list[str]:
    """Return START and GOAL in their order if this line heads a column of each, or else nothing."""
    for labels in (_PLAIN, _LABELS):
        roles = list(dict.fromkeys(labels[word] for word in _words(header) if word in labels))
        if len(roles) == 2:
            return roles
    roles = list(dict.fromkeys(filter(None, map(_column_role, re.split(r"[,;|\t]|  ", header)))))
    return roles if len(roles) == 2 else []


def _column_role(heading: str) -> str | None:
    """Give the role of a column. One that is headed only "board" or "puzzle" holds starts."""
    return START if re.search(_NOUNS, heading) and not _words(heading) else role_of(heading)


def goal_name(text: str) -> str | None:
    """Return the goal's name if the whole text is one, however its words are joined."""
    letters = re.sub(r"[\W_]", "", normalise(text))
    return next((name for name in GOALS if name.replace("-", "") == letters), None)


def goal_named_in(text: str) -> str | None:
    """Find a goal's name that stands after a label, or in a field of its own."""
    found = _GOAL_NAME.search(text)
    if not found:
        return None
    before = re.split(r"[,;|\t]", text[: found.start()])[-1]
    after = re.split(r"[,;|\t]|\b(?:start|initial)", text[found.end() :])[0]
    is_named = role_of(before) == GOAL or not (_words(before) or _words(after))
    return goal_name(found[0]) if is_named else None
