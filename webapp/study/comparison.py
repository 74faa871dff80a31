"""The result of a comparison, in one sentence."""

from collections import Counter

from webapp.search.options import Options
from webapp.trace.frame import Summary
from webapp.wording import plural


def short_names(runs: list[Options]) -> list[str]:
    """The shortest wording that tells each run from the others."""
    wordings = [(run.kind.label, run.title, run.label) for run in runs]
    uses = Counter(word for words in wordings for word in set(words))
    names = [next((word for word in words if uses[word] == 1), words[-1]) for words in wordings]
    return [f"{name} ({index})" if names.count(name) > 1 else name for index, name in enumerate(names, 1)]


def verdict(names: list[str], summaries: list[Summary]) -> str:
    runs = sorted(zip(names, summaries, strict=True), key=lambda run: (run[1].moves is None, run[1].expanded))
    (best_name, best), (worst_name, worst) = runs[0], runs[-1]
    if best.moves is None:
        return "Every run stopped at its limit before it found the goal."
    length = plural(len(best.moves), "move")
    if worst.moves is None:
        return (
            f"{best_name} found a path of {length} after expanding {plural(best.expanded, 'node')}; "
            f"{worst_name} stopped at its limit of {worst.steps:,} steps."
        )
    lengths = {len(summary.moves or "") for summary in summaries}
    if best.expanded == worst.expanded:
        found = f" for the same {length}" if len(lengths) == 1 else ", for paths of different lengths"
        return f"Each run expanded {plural(best.expanded, 'node')}{found}."
    ratio = worst.expanded / max(best.expanded, 1)
    saving = f"{ratio:,.0f} times fewer nodes" if ratio >= 10 else f"{ratio:.1f} times fewer nodes"
    if ratio < 1.5:
        saving = f"{plural(worst.expanded - best.expanded, 'node')} fewer"
    outcome = f" for the same {length}"
    if len(best.moves) != len(worst.moves):
        outcome = f", with a path of {length} against {len(worst.moves):,}"
    return f"{best_name} expanded {saving} than {worst_name}{outcome}."
