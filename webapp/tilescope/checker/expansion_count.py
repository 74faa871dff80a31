"""Remarks on a printed count of expansions. Programs count in many ways, so it is never a mistake."""

from tilescope.answers.answers import reference_for
from tilescope.answers.expanded_range import expanded_range, has_range
from tilescope.checker.account import Account
from tilescope.puzzle.parity import solvable
from tilescope.searches.options.options import Options
from tilescope.work import Work


def remark_on_count(account: Account, method: Options) -> Work[str | None]:
    count = account.said.expanded
    if count is None or not has_range(method) or not solvable(account.puzzle):
        return None
    if not (bounds := (yield from expanded_range(account.puzzle, method))):
        return None
    # Whatever its ties, it also expands each board of its path but the goal.
    path = (yield from reference_for(account.puzzle, method.cost)).moves or ""
    least, most = max(bounds[0], len(path)), bounds[1]
    allowed = f"ties allow {least:,} to {most:,}"
    if least <= count <= most:
        return f"Its count of {count:,} expanded is no sign of a bug: {allowed}."
    counted = f"It counts {count:,} expanded, where {allowed}."
    if count > most:
        return f"{counted} Perhaps it counts the goal, duplicates or children too."
    return f"{counted} Check how it counts."
