"""Keeps nodes in an AVL tree that is ordered by board, and remembers its earlier shapes.

Row 0 is a header whose right child is the root; row n + 1 belongs to node n, and 0 means no child.
Each link that a rotation overwrites goes into a journal, so that a lookup can be shown as it was.
"""

from tilescope.searches.arrays import Array
from tilescope.searches.kernels.jit import inline
from tilescope.searches.kernels.machine import at, i64, prefetch
from tilescope.searches.kernels.states import follows, same

LEFT, RIGHT, BALANCE, LAST_CHANGE = range(4)
TREE_COLUMNS = 4
# A journal row holds the node whose insertion made the change, the side, the old child and the change before.
# Row 0 holds the journal's length.
CAUSE, SIDE, OLD_CHILD, EARLIER = range(4)
CHANGES_PER_INSERT = 5  # A double rotation overwrites five links.


@inline
def find_or_insert(tree: Array, journal: Array, states: Array, node: int) -> tuple[int, int]:
    """Return the first node with this node's board, inserting it if new, and the comparisons made."""
    state = states[at(node)]
    above, side, probes = 0, RIGHT, 0
    row = pivot = i64(tree[0, RIGHT])
    pivot_parent = 0
    while row:
        probes += 1
        other, left, right = states[at(row - 1)], tree[at(row), LEFT], tree[at(row), RIGHT]
        # Whichever way the comparison goes, the next level is then already on its way from memory.
        for child in (left, right):
            prefetch(i64(tree.ctypes.data) + child * tree.strides[0])
            prefetch(i64(states.ctypes.data) + (child - 1) * states.strides[0])
        if same(states, state, other):
            return row - 1, probes
        leans = tree[at(row), BALANCE] != 0
        pivot, pivot_parent = (row, above) if leans else (pivot, pivot_parent)
        above, side = row, i64(follows(states, state, other))
        row = right if side else left
    for column in range(TREE_COLUMNS):
        tree[at(node + 1), column] = 0
    tree[at(above), at(side)] = node + 1
    if pivot:
        _rebalance(tree, journal, states, node, pivot, pivot_parent)
    return node, probes


@inline
def _rebalance(tree: Array, journal: Array, states: Array, node: int, pivot: int, parent: int) -> None:
    """Update the balances from the pivot, the last row on the way that leaned, and rotate if it tips over."""
    row = pivot
    while row != node + 1:
        side = i64(follows(states, states[at(node)], states[at(row - 1)]))
        tree[at(row), BALANCE] += 2 * side - 1
        row = tree[at(row), at(side)]
    if abs(tree[pivot, BALANCE]) < 2:
        return
    heavy = i64(tree[pivot, BALANCE] > 0)
    light, sign = 1 - heavy, 2 * heavy - 1
    top = child = i64(tree[pivot, heavy])
    tree[pivot, BALANCE] = 0
    if tree[child, BALANCE] != sign:
        top = tree[child, light]
        _relink(tree, journal, node, child, light, tree[top, heavy])
        _relink(tree, journal, node, top, heavy, child)
        tree[pivot, BALANCE] = -sign if tree[top, BALANCE] == sign else 0
        tree[child, BALANCE] = sign if tree[top, BALANCE] == -sign else 0
    tree[top, BALANCE] = 0
    _relink(tree, journal, node, pivot, heavy, tree[top, light])
    _relink(tree, journal, node, top, light, pivot)
    _relink(tree, journal, node, parent, i64(tree[parent, RIGHT] == pivot), top)


@inline
def _relink(tree: Array, journal: Array, cause: int, row: int, side: int, child: int) -> None:
    journal[0, 0] += 1
    change = journal[at(journal[0, 0])]
    change[CAUSE], change[SIDE] = cause, side
    change[OLD_CHILD], change[EARLIER] = tree[at(row), at(side)], tree[at(row), LAST_CHANGE]
    tree[at(row), at(side)], tree[at(row), LAST_CHANGE] = child, journal[0, 0]
