"""Keeps output readable on a console whose encoding has few characters."""

import codecs
import io
import sys

_PLAINER = str.maketrans(
    {"×": "x", "−": "-", "–": "-", "—": "-", "·": "*", "≤": "<=", "≥": ">=", "→": "->", "…": "..."}
    | {"“": '"', "”": '"', "‘": "'", "’": "'", "\u00a0": " "}
)


def _spell_plainly(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    plainer = error.object[error.start : error.end].translate(_PLAINER)
    return plainer.encode("ascii", "backslashreplace").decode(), error.end


def tolerate_any_encoding() -> None:
    """Spell in ASCII any sign that the console's encoding lacks, where Python would raise an error."""
    codecs.register_error("plainly", _spell_plainly)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="plainly")
