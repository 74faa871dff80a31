"""Prints Y: the CPU seconds that plain Python takes to visit the whole 8-puzzle, at the best of five."""

import time
import timeit

SIDES = [[o for o in range(9) if abs(c // 3 - o // 3) + abs(c % 3 - o % 3) == 1] for c in range(9)]


def flood():
    level = [(*range(1, 9), 0)]
    seen = dict.fromkeys(level)
    while level:
        boards, level = level, []
        for board in boards:
            gap = board.index(0)
            for side in SIDES[gap]:
                cells = list(board)
                cells[gap], cells[side] = cells[side], 0
                if (after := tuple(cells)) not in seen:
                    seen[after] = None
                    level.append(after)


if __name__ == "__main__":
    print(min(timeit.repeat(flood, "gc.enable()", timer=time.process_time, number=1)))
