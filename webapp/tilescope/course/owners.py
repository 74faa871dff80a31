"""Says whose a handed-in file is. A wrong match gives away marks, so a doubtful one is only a question."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from tilescope.course.roster import Roster, Student

SHORTEST_ID = 3
"""A shorter ID, such as 7 or v2, could stand in a file's name by chance."""
_OF_ANY_FILE = re.compile(
    r"\d+|(?:hw|ex|homework|exercise|assignment|sheet|worksheet|lab|task|v)\d*|answers?|solution|trace|output"
    r"|puzzle|search|tilescope|astar|bfs|dfs|idastar|final|late|attempt|txt|csv|docx|xlsx|html?|pdf|png|jpe?g|zip"
)
"""These words may be in the name of anybody's file."""


class Match(NamedTuple):
    owner: Student | None
    perhaps: list[Student]
    """If there is no sure owner, the file may belong to one of these."""


@lru_cache(maxsize=1 << 13)
def words_of(text: str) -> tuple[str, ...]:
    """Split a text into words, without case, accents or apostrophes."""
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    letters = (sign for sign in decomposed if not unicodedata.combining(sign))
    return tuple(re.findall(r"[^\W_]+", re.sub("['’]", "", "".join(letters))))


def _ids(student: Student) -> set[str]:
    """List the student's IDs. An email address also counts without its domain."""
    ids = [one.removeprefix("Participant ") for one in student.ids]
    return {*ids, *(one.partition("@")[0] for one in ids)}


def _logins(student: Student) -> list[tuple[str, ...]]:
    """List, as words, those of the student's IDs that are long enough to look for in a file's name."""
    return [words_of(one) for one in _ids(student) if len(one) >= SHORTEST_ID]


def has_id(student: Student, typed: str) -> bool:
    return bool(words_of(typed)) and words_of(typed) in map(words_of, _ids(student))


def _holds(words: tuple[str, ...], part: tuple[str, ...]) -> bool:
    """Say whether the words have this part, whole and in order."""
    return f" {' '.join(part)} " in f" {' '.join(words)} "


def _is_only_an_id(login: tuple[str, ...]) -> bool:
    """Say whether this login could not also be somebody's name, as "ann" or "ann.lee" could."""
    return len(login) > 2 or any(sign.isdigit() for word in login for sign in word)


def _has_full_name(words: tuple[str, ...], student: Student) -> bool:
    name = words_of(student.name)
    # Canvas runs the names together, with the last in front.
    joined = {"".join(name[at:] + name[:at]) for at in range(len(name))}
    return len(name) > 1 and (set(name) <= set(words) or not joined.isdisjoint(words))


def _is_in_a_longer_name(label: str, student: Student) -> bool:
    """Say whether the name is written with a stranger's word, as Jo Park is in "Min Jo Park"."""
    name = set(words_of(student.name))
    for phrase in re.split(r"[\d_/.,:()-]", label):
        words = set(words_of(phrase))
        if name < words and not all(map(_OF_ANY_FILE.fullmatch, words - name)):
            return True
    return False


def owner_of(roster: Roster, label: str) -> Match:
    """Match a file's path, with whatever its course site says of it, to the one student whom it names."""
    words = words_of(label)
    by_id = [
        student
        for student in roster.students
        if any(_is_only_an_id(login) and _holds(words, login) for login in _logins(student))
    ]
    named = [student for student in roster.students if _has_full_name(words, student)]
    # "Ann Lee Park" also holds the name of Ann Lee.
    by_name = [
        one for one in named if not any({*words_of(one.name)} < {*words_of(other.name)} for other in named)
    ]
    if not by_id and any(_is_in_a_longer_name(label, student) for student in by_name):
        return Match(None, by_name)
    if by_id or by_name:
        agreed = [student for student in by_id if student in named] if by_id and by_name else by_id or by_name
        return Match(agreed[0], []) if len(agreed) == 1 else Match(None, [*dict.fromkeys(by_id + by_name)])
    return _by_part_of_a_name(roster, {word for word in words if not _OF_ANY_FILE.fullmatch(word)})


def _by_part_of_a_name(roster: Roster, words: set[str]) -> Match:
    """Match a surname or a login that only one student has. "John Smith" is no file of Jane Smith's."""
    sharing = {}
    for student in roster.students:
        logins = (word for login in _logins(student) if not _is_only_an_id(login) for word in login)
        if not words.isdisjoint(own := {*words_of(student.name), *logins}):
            sharing[student] = own
    if len(sharing) == 1:
        ((student, own),) = sharing.items()
        name = set(words_of(student.name))
        is_login = any(set(login) <= words and not set(login) <= name for login in _logins(student))
        if words <= own or is_login:
            return Match(student, [])
    return Match(None, list(sharing))
