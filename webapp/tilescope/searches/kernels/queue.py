"""Keeps the frontier in a priority queue, which serves every algorithm.

A node's key is its priority, a linear function of g and h, followed by its age. Nodes that arrive with
the same priority are chained behind one heap entry, so most pushes and pops never touch the heap.
"""

from typing import NamedTuple

from tilescope.searches.arrays import Array
from tilescope.searches.kernels.jit import inline
from tilescope.searches.kernels.machine import GOLDEN, at

NODE_BITS = 24
NODE_MASK = (1 << NODE_BITS) - 1
TAIL_SLOTS = 256
LAST, GONE = 0, -1
"""In `behind`, LAST says that no node follows this one, and GONE that this one has left the queue."""


class Ranking(NamedTuple):
    per_g: int
    per_h: int
    age_flip: int
    """This is NODE_MASK if the newest node wins a tie, or else 0."""


class NodeQueue(NamedTuple):
    heap: Array
    """Entry 0 is the size."""
    behind: Array
    """The next node of the same priority is `behind[node]`."""
    tails: Array
    """These are the keys of the latest node of each recent priority."""


@inline
def push(queue: NodeQueue, ranking: Ranking, g: int, h: int, node: int) -> None:
    priority = g * ranking.per_g + h * ranking.per_h
    key = (priority << NODE_BITS) | (node ^ ranking.age_flip)
    queue.behind[at(node)] = LAST
    if not ranking.age_flip:
        slot = at(((priority * GOLDEN) >> 56) & (TAIL_SLOTS - 1))  # This hashes the priority.
        tail = queue.tails[slot]
        queue.tails[slot] = key
        if tail >> NODE_BITS == priority and queue.behind[at(tail & NODE_MASK)] == LAST:
            queue.behind[at(tail & NODE_MASK)] = node
            return
    heap = queue.heap
    heap[0] += 1
    position = heap[0]
    while position > 1 and heap[at(position >> 1)] > key:
        heap[at(position)] = heap[at(position >> 1)]
        position >>= 1
    heap[at(position)] = key


@inline
def peek(queue: NodeQueue, ranking: Ranking) -> int:
    return (queue.heap[1] & NODE_MASK) ^ ranking.age_flip


@inline
def pop(queue: NodeQueue, ranking: Ranking) -> int:
    heap, node = queue.heap, peek(queue, ranking)
    follower = queue.behind[at(node)]
    queue.behind[at(node)] = GONE
    if follower != LAST:
        heap[1] += follower - node
        return node
    key = heap[at(heap[0])]
    heap[0] -= 1
    position, size = 1, heap[0]
    while 2 * position <= size:
        child = 2 * position + (heap[at(2 * position + 1)] < heap[at(2 * position)])
        if heap[at(child)] >= key:
            break
        heap[at(position)] = heap[at(child)]
        position = child
    heap[at(position)] = key
    return node
