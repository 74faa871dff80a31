"""Reads options from text. Pages, JSON, the command line and the library all come through here."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from tilescope import host, limits
from tilescope.errors import InputError
from tilescope.puzzle.board import Shape
from tilescope.searches.heuristics import HEURISTICS, find_estimate
from tilescope.searches.options.choices import OPTIONS
from tilescope.searches.options.options import Options
from tilescope.searches.values import TENTHS

MOST_CANTOR_CELLS = 10
_MOST_WEIGHT = 10
_LEAST = {"limit": 1, "depth": 0, "width": 1, "seed": 0}
_MOST = {"depth": limits.DEPTH, "width": limits.BEAM_WIDTH}


def whole_number(text: str, field: str, least: int = 0, label: str = "") -> int:
    """Read a number such as 1,000. An error names the field by its `label`, if a page gives it one."""
    digits = re.sub(r"(?<=\d)[,_ ](?=\d{3})", "", text.strip())
    if not re.fullmatch(r"\d{1,30}", digits) or int(digits) < least:
        fault = f"must be a whole number from {least} up, not “{text[:24]}”"
        raise InputError(f"{label or field} {fault}.", field)
    return int(digits)


def _weight(text: str) -> int:
    """Read a weight such as 1.5 as a count of tenths."""
    parts = re.fullmatch(r"(\d{1,2})(?:\.(\d?)0*)?", text)
    weight = int(parts[1]) * TENTHS + int(parts[2] or 0) if parts else 0
    if not TENTHS <= weight <= _MOST_WEIGHT * TENTHS:
        raise InputError(f"weight must be from 1 to {_MOST_WEIGHT}, in tenths, not “{text[:24]}”.", "weight")
    return weight


def _heuristic(text: str) -> str:
    """Check a heuristic, and return its name, or its formula without spaces."""
    name = text.replace("_", "-")
    if name in HEURISTICS:
        return name
    if re.fullmatch(r"[a-z-]+", name) and not set(re.findall("[a-z]+", name)) <= HEURISTICS.keys():
        raise InputError(
            f"heuristic must be a formula or one of {', '.join(HEURISTICS)}, not “{text[:24]}”.", "heuristic"
        )
    from tilescope.searches.heuristics.formula_text import tidy

    find_estimate(tidy(text))  # Errors point into the formula as it was typed.
    return tidy(text).replace(" ", "")


def _value(name: str, text: str) -> str | int:
    if name in _LEAST:
        number = whole_number(text, name, _LEAST[name])
        if name in _MOST:
            _MOST[name].check(number, name)
        return number
    if name == "weight":
        return _weight(text)
    if name == "heuristic":
        return _heuristic(text)
    choices = OPTIONS[name].choices or {}
    if text not in choices:
        allowed = "u, d, l and r in some order" if name == "order" else f"one of {', '.join(choices)}"
        raise InputError(f"{name} must be {allowed}, not “{text[:24]}”.", name)
    return text


def parse_options(given: Mapping[str, str], shape: Shape, **own: Any) -> Options:
    """Read and check the options for a board of this shape.

    Those that the algorithm ignores are checked and then reset, so that equal searches compare equal. `own`
    holds fields of Options that are not text, such as the row of a user's own algorithm.
    """
    texts = {name: given.get(name, "").strip().lower() for name in OPTIONS}
    # A form sends its formula apart from its list of heuristics.
    if texts["heuristic"] == "formula":
        texts["heuristic"] = given.get("formula", "").strip().lower()
        if not texts["heuristic"]:
            raise InputError("Type a formula, such as sum(dr+dc), or choose a heuristic.", "heuristic")
    values: dict[str, Any] = {name: _value(name, text) for name, text in texts.items() if text}
    options, usual = Options(**values | own), Options()
    ignored = [name for name in OPTIONS if not options.heeds(name)]
    if options.duplicate_rule == options.algorithm_row.duplicate_rules[0]:
        ignored.append("duplicates")
    options = replace(options, **{name: getattr(usual, name) for name in ignored})
    _check_fit(options, shape)
    return options


def usual_text(name: str) -> str:
    """Give the default of an option that is typed in, to show while its field is empty."""
    usual = Options().values() | {option: getattr(Options(), option) for option in _LEAST}
    return str(usual[name] or "default")


def named_options(given: Mapping[str, str], shape: Shape) -> Options | None:
    """Read the options, or return None if none is given, which asks for the fastest solver."""
    return parse_options(given, shape) if any(given.get(name, "").strip() for name in OPTIONS) else None


def _check_fit(options: Options, shape: Shape) -> None:
    """Refuse a heuristic, a visited set or a step limit that cannot serve a board of this shape."""
    if options.informed and (misfit := options.estimate.misfit(shape)):
        raise InputError(misfit, "heuristic")
    if options.visited == "cantor" and shape.cells > MOST_CANTOR_CELLS:
        raise InputError(
            f"A Cantor table has a slot for every permutation, and {shape.cells}! slots do not fit in "
            f"memory: it serves up to {MOST_CANTOR_CELLS} cells. Try chained-hash or ordered-set.",
            "visited",
        )
    if not host.IS_INSTALLED:
        advice = "Installed, Tilescope goes much further."
    elif not options.compiled:
        advice = "These options run in plain Python; the usual ones go much further."
    else:
        advice = "" if options.discipline.deepens else "IDA* goes much further."
    most = limits.Limit(f"{options.algorithm_row.label} step", options.step_budget(shape).most, "steps")
    most.check(options.step_limit(shape), "limit", advice)
