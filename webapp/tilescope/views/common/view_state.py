"""Holds how a search is shown. Every link, form, export and saved file takes its view from this value."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from flask import request

from tilescope.trace.base import Trace
from tilescope.views.common.asking import choice, flag, number

CARRIED = (
    *("step", "view", "colour", "rejected", "camera", "speed", "align"),
    *("tab", "code", "frontier", "admits", "hide", "present", "embed", "predict"),
)
"""These fields go along to another page. The rest are about one step of one run."""
_CHOICES = {
    "view": ("tree", "space", "map", "lookup"),
    "colour": ("state", "f", "step"),
    "align": ("step", "share"),
    "tab": ("lists", "path", "code", "lookup"),
}


class ViewState(NamedTuple):
    """The fields are named as in an address."""

    step: int = 0
    view: str = "tree"
    colour: str = "state"
    rejected: str = ""
    """Dropped children are drawn if this is "1", and not if it is "0". If it is empty, the run decides."""
    camera: str = ""
    speed: str = ""
    align: str = "step"
    tab: str = "lists"
    code: bool = False
    frontier: bool = False
    """If this is set, Present shows the frontier."""
    admits: bool = False
    """If this is set, the Code tab has opened `reached.admits`."""
    hide: bool = False
    present: bool = False
    embed: bool = False
    predict: bool = False
    play: bool = False
    paused: bool = False
    line: int = 0
    """This counts from 1 among the lines of code that the step runs. 0 shows the whole step."""
    frontier_at: int = 0
    visited_at: int = 0
    other_at: int = 0
    path_at: int = 0
    found_at: int = 0
    inspect: str = ""
    node: str = ""
    pick: str = ""
    f: tuple[str, ...] = ()

    @property
    def open_tab(self) -> str:
        return "code" if self.code else self.tab

    def is_secret(self, traces: Iterable[Trace | None]) -> bool:
        """Say whether the answer is kept from the browser. Hide answer holds until every run has ended."""
        has_ended = all(trace and not trace.running and self.step >= trace.steps for trace in traces)
        return self.predict or (self.hide and not has_ended)

    def query(self) -> dict[str, Any]:
        """Give the fields that differ from their defaults, as an address has them."""
        values = {name: int(value) if value is True else value for name, value in self._asdict().items()}
        return {name: value for name, value in values.items() if value != self._field_defaults[name]}

    def carried(self, **own: Any) -> dict[str, Any]:
        """Give the parameters for a link that sets some of its `own`. A new step drops the camera."""
        left_behind = ["camera"] if "step" in own else []
        kept = {name: value for name, value in self.query().items() if name in CARRIED}
        return {name: value for name, value in kept.items() if name not in left_behind} | own


def asked_view() -> ViewState:
    def value(name: str, usual: Any) -> Any:
        if name in _CHOICES:
            return choice(name, _CHOICES[name], usual)
        if isinstance(usual, bool):
            return flag(name)
        if isinstance(usual, int):
            return number(name)
        return tuple(request.args.getlist(name)) if name == "f" else request.values.get(name, "")

    state = ViewState(**{name: value(name, usual) for name, usual in ViewState._field_defaults.items()})
    # Lookup is a tab beside the picture, which view=lookup opens too.
    return state._replace(view="tree", tab="lookup") if state.view == "lookup" else state
