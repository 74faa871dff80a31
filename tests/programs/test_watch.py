"""Unedited programs are watched, and what is seen is what they did."""

import json
import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import tilescope
from tests.programs.homework import (
    ARRAYS,
    HEAP,
    OBJECTS,
    PLACES,
    PROGRAMS,
    QUEUE,
    SHARED_HELPER,
    expanded,
    written,
)
from tilescope.programs.judging import judge_all
from tilescope.programs.seen import searches_in
from tilescope.programs.showing import options_for
from tilescope.programs.watching import Launch, watch_file
from tilescope.trace.tracing import run_search
from tilescope.work import finish


def watch(*arguments, stdin=""):
    command = [sys.executable, "-m", "tilescope", "watch", *arguments]
    return subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=100, check=False)


def judged(file, **given):
    return finish(judge_all(watch_file(Launch([file], "", 60)), given))[0]


def searches_of(file):
    return searches_in(watch_file(Launch([file], "", 60)).log)


def replayed(result):
    return finish(run_search(result.findings.puzzle, options_for(result)))


@pytest.mark.parametrize("style", PROGRAMS)
def test_the_steps_are_those_that_the_program_expands(style):
    source, algorithm, heuristic = PROGRAMS[style]
    result = judged(written(source))
    boards = [board for board in result.findings.boards if board != result.findings.puzzle.goal]
    assert [",".join(map(str, board.tiles)) for board in boards] == expanded()
    assert result.is_right, result.findings.message
    method = result.findings.options.values()
    assert (method["algorithm"], method.get("heuristic")) == (algorithm, heuristic)
    trace = replayed(result)
    assert [trace.frame(step).node.board for step in range(1, trace.steps + 1)] == result.findings.boards
    assert trace.summary.moves is not None


def test_with_no_method_set_an_h_that_counts_the_blank_is_called_a_likely_bug():
    file = written(HEAP, " if t != 0", "")
    assert "nearly always a bug" in judged(file).message
    assert "nearly always a bug" not in judged(file, heuristic="manhattan-with-blank").message


def test_the_replay_has_the_programs_own_figures_frontier_and_source():
    sizes = "heapq.heappop(heap)", "heapq.heappop(heap); print(len(heap) + 1, file=open('sizes', 'a'))"
    result = judged(written(HEAP, " if t != 0", "", *sizes), algorithm="astar")
    assert "counts the blank" in result.findings.diagnosis.bug
    trace, own = replayed(result), Path("sizes").read_text().split()
    assert trace.frame(1).node.f == 10  # Manhattan distance is 8, and the blank is 2 from its place.
    assert [trace.frame(step).lists[0].listing.size for step in range(8)] == [int(size) for size in own[:8]]
    waiting = [node.f for node in trace.frame(7).lists[0].listing.items]
    assert waiting == sorted(waiting) and trace.frame(1).node.h == 10
    verdict = trace.options.algorithm_row.work.verdict
    assert verdict.lines[verdict.location.line - 1] == "def estimate(state):"


def test_json_arguments_input_and_another_start():
    file = written(HEAP, "    path = solve", "    import sys; print(sys.argv[1:], input())\n    path = solve")
    done = watch("--json", "--start", "123456078", "--algorithm", "astar", file, "--fast", "x", stdin="hello")
    said = json.loads(done.stdout)
    assert said["boards"] == ["1,2,3/4,5,6/0,7,8", "1,2,3/4,5,6/7,0,8", "1,2,3/4,5,6/7,8,0"]
    assert (done.returncode, said["ended"], said["goal"]) == (0, "returned", "1,2,3/4,5,6/7,8,0")
    assert "['--fast', 'x'] hello" in done.stderr and "right right" in done.stderr


def test_a_crash_shows_all_until_then_and_stays_text():
    file = written(HEAP, "        note(state)", "        note(state); assert g < 3, '<script>boom'")
    done = watch("--output", "page.html", file)
    page = Path("page.html").read_text()
    assert done.returncode == 1 and "ends in an error" in done.stdout and "Traceback" in done.stderr
    assert "&lt;script&gt;boom" in page and "<script>boom" not in page


@pytest.mark.parametrize("trouble", ["while True: pass", "while True: print('x' * 9999)"])
def test_a_program_that_never_ends_is_stopped_and_leaves_no_process(trouble):
    child = "import subprocess; open('pid', 'w').write(str(subprocess.Popen(['sleep', '99']).pid))\n"
    file = written(child + HEAP, "        note(state)", f"        if g == 3:\n            {trouble}")
    watched = watch_file(Launch([file], "", 1.5))
    assert watched.ended == "limit" and len(searches_in(watched.log)[0].takings) > 3
    status = Path(f"/proc/{Path('pid').read_text()}/stat")
    assert not status.exists() or status.read_text().split()[2] in "ZX"


def test_several_searches_are_listed_and_a_shuffle_is_none():
    shuffle = """
import random
random.seed(1)
mixed = GOAL
for _ in range(30):
    mixed = random.choice(list(successors(mixed)))[1]
solve(mixed)
solve(START)
"""
    searches = searches_of(written(HEAP.partition("if __name__")[0] + shuffle))
    assert len(searches) == 2 and str(searches[1].puzzle.start) == "1,5,2/4,0,8/7,6,3"
    assert searches[0].puzzle.goal == searches[1].puzzle.goal


def test_no_iteration_is_lost_as_the_watcher_narrows_its_view():
    file = written(SHARED_HELPER, "note(node)", "note(node); tilescope_step = node")
    result = judged(file, algorithm="idastar")
    assert result.is_right and len(result.findings.steps) == len(expanded())


def test_short_searches_that_give_up_are_not_taken_for_one_search():
    tests = """
def within(node, depth):
    return node == goal or depth > 0 and any(within(child, depth - 1) for child in around(node))
print(within([1, 2, 3, 0, 5, 6, 4, 7, 8], 1), within([7, 2, 4, 5, 0, 6, 8, 3, 1], 1))
"""
    searches = searches_of(written(SHARED_HELPER.partition("def far")[0] + tests))
    assert str(searches[0].puzzle.start) == "1,2,3/0,5,6/4,7,8"
    assert judged("homework.py", algorithm="dls", depth="1").findings.right


def test_a_search_from_both_ends_is_one_search():
    both = """
queues, reached = [[start], [goal]], [[start], [goal]]
while not any(cells in reached[1] for cells in reached[0]):
    for queue, seen in zip(queues, reached):
        node = queue.pop(0)
        note(node)
        for child in around(node):
            if child not in seen:
                seen.append(child)
                queue.append(child)
"""
    searches = searches_of(written(SHARED_HELPER.partition("def far")[0] + both))
    assert [sum(one.is_expanded for one in search.takings) for search in searches] == [len(expanded())]


@pytest.mark.parametrize("slots", ["", "__slots__ = 'inner', 'grid'"])
def test_watching_runs_none_of_the_programs_own_methods_to_its_harm(slots):
    touchy = f"""
class Wrapper:
    {slots}
    def __init__(self):
        alone, four = [self], [self] * 4
        self.inner = []
    def __getattr__(self, name):
        return getattr(self.inner, name)
    def __hash__(self):
        return len(self.grid)
Wrapper()
"""
    assert judged(written(touchy + QUEUE)).is_right


def test_the_start_may_have_minus_one_for_its_h():
    file = written(OBJECTS, "zip(r, s))", "zip(r, s)) if parent else -1")
    assert judged(file, algorithm="astar", heuristic="misplaced").is_right


def test_a_search_that_is_cut_short_has_the_goal_that_it_was_given_and_not_an_unused_default():
    goal = "GOAL = (1, 2, 3, 4, 5, 6, 7, 8, 0)"
    given = "def aim(goal=(1, 2, 3, 4, 5, 6, 7, 8, 0)): return goal\nGOAL = aim((0, 1, 2, 3, 4, 5, 6, 7, 8))"
    stop = "note(state)", "note(state); assert g < 4"
    findings = judged(written(HEAP, goal, given, *stop), algorithm="astar").findings
    assert str(findings.puzzle.goal) == "0,1,2/3,4,5/6,7,8" and findings.has_right_steps


def test_an_unused_board_next_to_the_goal_is_not_taken_for_it():
    goal = "GOAL = (1, 2, 3, 4, 5, 6, 7, 8, 0)"
    unused = "EASY, EASIER = (1, 2, 3, 4, 5, 6, 7, 0, 8), (1, 2, 3, 4, 5, 0, 7, 8, 6)"
    result = judged(written(HEAP, goal, f"{unused}\nGOAL = (*range(1, 9), 0)"))
    assert str(result.findings.puzzle.goal) == "1,2,3/4,5,6/7,8,0" and result.is_right


@pytest.mark.parametrize("flags", [[], ["--goal", "blank-last"]])
def test_a_dict_may_have_the_column_first(flags):
    swap = "goal, start = ({(c, r): tile for (r, c), tile in grid.items()} for grid in (goal, start))\n"
    plain, swapped = (
        json.loads(watch("--json", *flags, written(PLACES, "level, seen =", f"{line}level, seen =")).stdout)
        for line in ("", swap)
    )
    assert (swapped["start"], swapped["goal"], swapped["complete"]) == (plain["start"], plain["goal"], True)


@pytest.mark.parametrize("flags", [[], ["--start", "123456708"]])
def test_a_written_goal_is_not_held_against_other_lists_of_numbers(flags):
    """The program's test of parity lists eight tiles, which could be a 4×2 board."""
    done = watch("--json", "--goal", "1,2,3/4,5,6/7,8,0", *flags, written(HEAP))
    assert json.loads(done.stdout)["complete"]


def test_a_goal_of_another_shape_than_the_search_is_refused():
    done = watch("--json", "--goal", "1,2/3,0", written(HEAP))
    assert done.returncode == 2 and "the shapes must match" in done.stderr


def test_a_flag_after_the_file_is_said_to_go_to_the_program():
    done = watch("--json", written(HEAP), "--start", "123456708")
    assert "--start goes to" in done.stderr
    assert json.loads(done.stdout)["start"] == "1,5,2/4,0,8/7,6,3"


def test_a_search_may_span_files():
    Path("solver.py").write_text(Path(written(HEAP)).read_text())
    Path("main.py").write_text("import solver\nsolver.solve((1, 2, 3, 0, 5, 6, 4, 7, 8))")
    result = judged("main.py")
    assert result.is_right and result.analysis.taking_location.file.endswith("solver.py")
    assert not Path("__pycache__").exists()


def test_an_unknown_form_is_told_which_line_to_add():
    packed = """
queue, seen = [0x123405786 << 8], set()
for packed in queue:
    pass
    if packed >> 8 == 0x123456780:
        break
    seen.add(packed)
    z = next(i for i in range(9) if not packed >> 8 + 4 * i & 15)
    for to in (z - 3, z + 3, z - 1, z + 1):
        if 0 <= to < 9 and (to // 3 == z // 3 or to % 3 == z % 3):
            tile = packed >> 8 + 4 * to & 15
            if (new := packed - (tile << 8 + 4 * to) + (tile << 8 + 4 * z)) not in seen:
                queue.append(new)
"""
    done = watch("--json", written(packed))
    assert done.returncode == 2 and "tilescope_step = " in done.stderr
    assert judged(written(packed, "pass", "tilescope_step = f'{packed >> 8:09x}'"), algorithm="bfs").is_right


def test_a_call_is_watched_in_a_notebook():
    program = runpy.run_path(written(HEAP), run_name="cell")
    run = tilescope.watch(program["solve"], (1, 5, 2, 4, 0, 8, 7, 6, 3))
    program["solve"].__globals__["log"].close()
    assert isinstance(run, tilescope.Run) and run.length == len(run.returned) == 8
    assert run.check.complete and not run.optimal and sys.gettrace() is None
    assert "heappop" in "".join(run._options.algorithm_row.work.verdict.lines)


@pytest.mark.skipif(os.name != "posix", reason="It sends a signal.")
def test_the_page_is_served_and_every_view_works():
    from urllib.request import urlopen

    command = [sys.executable, "-m", "tilescope", "watch", "--no-browser", written(QUEUE)]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True) as server:
        try:
            links = (line.split()[-1] for line in server.stdout if "?start=" in line)
            search, compare = next(links), next(links)
            views = ["&tab=code", "&inspect=152408763", "&jump=end", "&view=map"]
            for address in (
                *(search + view for view in views),
                compare,
                search.replace("search", "export") + "&format=html",
            ):
                with urlopen(address) as reply:
                    assert "homework.py" in reply.read().decode()
        finally:
            server.kill()


def test_objects_that_resist_a_look_do_not_crash_the_program():
    odd = """
import numpy as np
class Shy:
    def __getattribute__(self, name):
        raise AttributeError(name)
def lifted(start):
    return np.vectorize(abs)
shy, function = Shy(), lifted((1, 2, 3, 4, 5, 6, 7, 0, 8))
"""
    Path("odd.py").write_text(odd + HEAP.replace("note(state)", "pass"))
    (judged,) = finish(judge_all(watch_file(Launch(["odd.py"], "", 60)), {}))
    assert judged.is_right, judged.message


def test_a_node_may_be_a_dict_whose_keys_are_members_of_an_enum():
    keys = 'import enum\nclass Key(str, enum.Enum):\n    COST = "cost"\n'
    result = judged(written(keys + ARRAYS.replace('"cost"', "Key.COST")), algorithm="bfs")
    assert result.is_right, result.message
