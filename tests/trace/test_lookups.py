"""The lookups shown are those that the chosen structure really made."""

import math
from itertools import permutations

import pytest

from tests.support import HARDEST, POJ, trace_of


@pytest.mark.parametrize(("structure", "per_lookup"), [("ordered-set", 0), ("chained-hash", 1)])
def test_the_boards_shown_add_up_to_the_probes_counted(structure, per_lookup):
    trace = trace_of(POJ, run=f"astar:misplaced:visited={structure}")
    shown = [pair for step in range(1, trace.steps + 1) for pair in trace.lookups(trace.frame(step))]
    assert sum(per_lookup + len(lookup.passed) for _, lookup in shown) == trace.summary.probes
    assert all((lookup.found is None) == (child.fate == "new") for child, lookup in shown)


def test_the_ordered_set_is_balanced():
    trace = trace_of(HARDEST, run="bfs-set")
    for step in range(100, trace.steps, 4001):
        frame = trace.frame(step)
        deepest = max(len(lookup.passed) for _, lookup in trace.lookups(trace.frame(step)))
        assert deepest <= 1.45 * math.log2(frame.frontier.size + frame.visited.size + 2)


def test_the_bucket_is_the_decimal_board_modulo_a_prime():
    trace = trace_of(POJ, run="bfs-hash")
    for _, lookup in trace.lookups(trace.frame(20000)):
        decimal = int("".join(map(str, lookup.board.tiles)))
        assert (lookup.number, lookup.bucket) == (decimal, decimal % 1_000_003)


def test_the_rank_is_the_place_in_the_dictionary():
    trace, ranked = trace_of("4,5,0/1,2,3", run="bfs:visited=cantor"), list(permutations(range(6)))
    for step in range(1, trace.steps):
        for _, lookup in trace.lookups(trace.frame(step)):
            assert lookup.bucket == ranked.index(tuple(lookup.board.tiles))
            assert lookup.bucket == sum(digit * worth for _, digit, worth in lookup.rank_terms)
