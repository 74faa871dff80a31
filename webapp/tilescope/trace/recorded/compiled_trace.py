"""Shows a search that a kernel recorded, and how the kernel looked up its duplicates."""

from tilescope.searches.compiled.frontier_search import FrontierSearch
from tilescope.searches.kernels.frontier_loop import KEEP, PROBES
from tilescope.trace.frame import Frame, FrameChild, Summary
from tilescope.trace.recorded.lookup import Lookup, look_up
from tilescope.trace.recorded.record_trace import RecordTrace


class CompiledTrace(RecordTrace):
    def __init__(self, search: FrontierSearch) -> None:
        super().__init__(search.puzzle, search.options, search.heuristic, search.record())
        self._search = search

    @property
    def nbytes(self) -> int:
        return super().nbytes + self._search.structure_bytes(self._search.node_count)

    def _summary(self) -> Summary:
        search, summary = self._search, super()._summary()
        if search.rules.duplicates == KEEP:
            return summary
        return summary._replace(probes=int(search.ledger.totals[PROBES]), visited_bytes=search.visited_bytes)

    def lookups(self, frame: Frame) -> list[tuple[FrameChild, Lookup]]:
        """Retrace how the visited set was searched for each child of this step."""
        if self._search.rules.duplicates == KEEP:
            return []
        lookups, count = [], self.record.count(max(frame.step - 1, 0))
        for child in frame.children:
            if child.fate != "goal":
                lookups.append((child, look_up(self._search, child.node.board, count)))
                count += child.fate != "seen"
        return lookups
