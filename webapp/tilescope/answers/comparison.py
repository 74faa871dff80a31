"""The result of a comparison, in one sentence."""

from collections import Counter

from tilescope.searches.options.options import Options
from tilescope.trace.frame import Summary
from tilescope.wording import plural


def short_names(runs: list[Options]) -> list[str]:
    """Name each run in the fewest words that tell it from the others. Equal runs get numbers."""

    def wordings(run: Options) -> list[str]:
        # A heuristic or a cost that is not the usual one is always said.
        usual = run.heuristic == Options().heuristic and run.own_estimate is None
        short = [run.name, run.title] if usual else [run.title]
        return [*short, run.label] if run.cost == "unit" else [run.label]

    distinct = list(dict.fromkeys(runs))
    uses = Counter(word for run in distinct for word in {run.name, run.title, run.label})
    names = [next((word for word in wordings(run) if uses[word] == 1), run.label) for run in runs]
    return [f"{name} ({index})" if names.count(name) > 1 else name for index, name in enumerate(names, 1)]


def _ending(summary: Summary) -> str:
    if summary.failure:
        return f"failed after {plural(summary.steps, 'step')}, as {summary.failure}"
    return f"stopped at its limit of {plural(summary.steps, 'step')}"


def _path(summary: Summary) -> str:
    """Give the length of a run's path, and its cost where that is another number."""
    length = len(summary.moves or "")
    return plural(length, "move") + ("" if summary.cost in (None, length) else f" costing {summary.cost:,}")


def verdict(names: list[str], summaries: list[Summary]) -> str:
    """Compare the run that expanded the fewest nodes with the one that did worst."""
    runs = sorted(zip(names, summaries, strict=True), key=lambda run: (run[1].moves is None, run[1].expanded))
    (best_name, best), (worst_name, worst) = runs[0], runs[-1]
    if best.moves is None:
        at_limit = all(summary.status == "limit" for summary in summaries)
        return (
            "Every run stopped at its limit before it found the goal."
            if at_limit
            else "No run found the goal."
        )
    length = _path(best)
    if worst.moves is None:
        return (
            f"{best_name} found a path of {length} after expanding {plural(best.expanded, 'node')}; "
            f"{worst_name} {_ending(worst)}."
        )
    lengths = set(map(_path, summaries))
    if best.expanded == worst.expanded:
        found = f" for the same {length}" if len(lengths) == 1 else ", for different paths"
        return f"Each run expanded {plural(best.expanded, 'node')}{found}."
    ratio = worst.expanded / max(best.expanded, 1)
    saving = f"{ratio:,.0f} times fewer nodes" if ratio >= 10 else f"{ratio:.1f} times fewer nodes"
    if ratio < 1.5:
        saving = f"{plural(worst.expanded - best.expanded, 'node')} fewer"
    outcome = f" for the same {length}"
    if length != _path(worst):
        against = _path(worst).removesuffix(" moves") if best.cost == len(best.moves) else _path(worst)
        outcome = f", with a path of {length} against {against}"
    return f"{best_name} expanded {saving} than {worst_name}{outcome}."
