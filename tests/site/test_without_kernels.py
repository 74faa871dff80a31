"""The code that runs in a browser, run here in a Python that lacks what a browser lacks."""

import json
import subprocess
import sys

import pytest

from tests.programs import homework
from tests.support import HARDEST, POJ

AS_IN_A_BROWSER = """
import json, sys, threading
for name in ("numba", "llvmlite", "PIL", "xxhash", "filelock", "platformdirs"):
    sys.modules[name] = None
del threading.Thread.start
"""
ASKING = """
from tempfile import TemporaryDirectory
from tilescope.site.requests import BrowserApp
bytecode = TemporaryDirectory()
app = BrowserApp(lambda progress: None, bytecode.name)
for address in sys.argv[1:]:
    while (reply := app.answer("GET", address, [], b"")).status == 202:
        app.pool.work_a_little()
    print(json.dumps([reply.status, reply.body.decode(errors="replace")]))
"""
WATCHING = """
import signal
from tilescope.site import watcher
watcher.SECONDS = 1
signal.signal(signal.SIGALRM, signal.SIG_IGN)
signal.setitimer(signal.ITIMER_REAL, 0.1, 0.1)
checker = watcher.Watcher(lambda news: told.update(news))
if sys.argv[1] != "test":
    checker._test = lambda *_: None
for name in sys.argv[2:]:
    told = {}
    checker.check(name, {})
    print(json.dumps(told))
"""


def in_a_browser(script, *arguments, folder=None):
    command = [sys.executable, "-c", AS_IN_A_BROWSER + script, *arguments]
    return list(map(json.loads, subprocess.check_output(command, cwd=folder).splitlines()))


@pytest.mark.slow
def test_answers_are_those_of_the_kernels_or_say_what_they_need(client):
    same = [
        *(f"api/step?start={POJ}&algorithm={name}&step=200" for name in ("bfs", "astar", "idastar", "dfs")),
        f"api/solve?start={HARDEST}&algorithm=astar&heuristic=linear-conflict",
        f"api/solve?start={POJ}&preset=poj1077",
        "api/solve?start=5,1,3,4,9,2,7,8,0,6,10,12,13,14,11,15&algorithm=idastar",
        "api/exercise?seed=7&distance=12",
    ]
    pages = [f"{page}?start={POJ}" for page in ("search", "compare", "solution")]
    pages += [
        f"picture?start={POJ}&view=space",
        *(f"export?start={POJ}&format={one}" for one in ("tree", "csv")),
    ]
    refused = [f"api/solve?start={POJ}&heuristic=pdb"]
    refused += [f"export?start={POJ}&format={form}" for form in ("png", "gif")]
    addresses = [*same, *pages, *refused]
    replies = dict(zip(addresses, in_a_browser(ASKING, *addresses), strict=True))
    for address in same:
        while (served := client.get(f"/{address}")).status_code == 202:
            pass
        assert json.loads(replies[address][1]) == served.json, address
    assert [replies[address][0] for address in pages] == [200] * len(pages)
    assert all(
        replies[address][0] == 400 and "needs compiled code" in replies[address][1] for address in refused
    )


@pytest.mark.slow
def test_every_page_of_the_course_opens():
    pages = [
        "heuristics",
        "experiment",
        "lab",
        "homework?student=4",
        "worksheet",
        "grade",
        "learn/astar-1.html",
    ]
    pages += ["api/example?shows=ties", "manual/site.md"]
    assert [status for status, _ in in_a_browser(ASKING, *pages)] == [200] * len(pages)


RIGHT = homework.HEAP.replace("note(state)", "pass")
UNRULY = {
    "import os, sys\nsys.stdout.close()\nos.chdir('..')\nos._exit(3)": "status 3",
    "import builtins\nbuiltins.sum = max\nraise ValueError": "ValueError",
    "while True:\n    try:\n        pass\n    except Exception:\n        pass": "still running after 1 s",
    "def solve(:": "SyntaxError",
}
THREADED = RIGHT.replace('if __name__ == "__main__":', "def main():")
THREADED += "import threading\nthreading.stack_size(2**26)\nthreading.Thread(target=main).start()"


def test_a_program_leaves_its_python_fit_for_the_next(tmp_path):
    names = [f"program{number}.py" for number in range(len(UNRULY) + 1)]
    for name, source in zip(names, [*UNRULY, THREADED], strict=True):
        (tmp_path / name).write_text(source)
    *unruly, threaded = in_a_browser(WATCHING, "watch", *names, folder=tmp_path)
    for told, words in zip(unruly, UNRULY.values(), strict=True):
        assert words in told["problem"]
    assert threaded["verdict"]["colour"] == "good" and len(threaded["output"].split()) == 8


@pytest.mark.slow
def test_the_page_tells_what_the_commands_tell(tmp_path):
    (tmp_path / "heap.py").write_text(RIGHT.replace("g + 1 + estimate(child)", "g + 1 + estimate(state)"))
    (told,) = in_a_browser(WATCHING, "test", "heap.py", folder=tmp_path)

    def command(*words):
        done = subprocess.run(
            [sys.executable, "-m", "tilescope", *words, "heap.py"], cwd=tmp_path, capture_output=True
        )
        return json.loads(done.stdout)

    watched, tested = command("watch", "--json"), command("test", "--format", "json")
    assert told["verdict"]["text"].startswith(watched["message"])
    assert told["verdict"]["line"] == watched["cause"]["line"]
    assert told["tests"]["text"] == tested["message"].partition("\nTo see it:")[0]
