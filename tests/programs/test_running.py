"""A watched program runs as `python FILE` would run it, and what it did outlives it."""

import json
import os
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from tests.programs.homework import HEAP, written
from tests.programs.test_watch import judged, watch
from tilescope.programs.inside.log import LogWriter, make_log_files, read_log_files
from tilescope.programs.process import run_command

ANSWER = '    print("no solution" if path is None else " ".join(path))'
on_posix = pytest.mark.skipif(os.name != "posix", reason="It needs signals or a terminal.")


@pytest.mark.parametrize(
    "ending",
    [
        "import atexit; atexit.register(print, *path)",
        "import os; print(*path, flush=True); os._exit(0)",
        "import threading; threading.Timer(0.1, print, path).start()",
        "out = open('out.txt', 'w'); print(*path, file=out)",
        "print('→', *path, '✓')",
    ],
)
def test_an_answer_is_heard_however_the_program_ends(ending, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    result = judged(written(HEAP, ANSWER, f"    {ending}"), algorithm="astar")
    assert result.is_right and result.findings.parts["answer"] == "right", result.message


def test_a_search_in_a_thread_is_seen():
    in_thread = "__import__('concurrent.futures').futures.ThreadPoolExecutor().submit(solve, START).result()"
    assert judged(written(HEAP, "= solve(START)", f"= {in_thread}"), algorithm="astar").is_right
    assert judged("homework.py", algorithm="bfs").findings.verdict == "mistake"


@on_posix
def test_the_steps_survive_a_kill():
    file = written(HEAP, "        note(state)", "        if g == 4: __import__('os').kill(0, 9)")
    result = judged(file, algorithm="astar")
    assert result.watched.ended == "error" and len(result.findings.steps) >= 4 and not result.is_right


@on_posix
def test_it_runs_in_the_environment_that_is_active(monkeypatch):
    venv.create("course", symlinks=True)
    (next(Path("course/lib").glob("*/site-packages")) / "only_here.py").write_text("")
    file = written("import only_here\n" + HEAP)
    assert "needs only_here" in watch("--json", file).stderr
    monkeypatch.setenv("PATH", str(Path("course/bin").resolve()), prepend=os.pathsep)
    assert json.loads(watch("--json", file).stdout)["complete"]


@on_posix
def test_it_dies_when_the_terminal_closes():
    Path("endless.py").write_text("import os\nprint(os.getpid())\nwhile True: pass")
    command = [sys.executable, "-m", "tilescope", "watch", "endless.py"]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as watcher:
        program = int(watcher.stdout.readline())
        watcher.send_signal(signal.SIGHUP)
    with pytest.raises(ProcessLookupError):
        os.kill(program, 0)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("gcc"), reason="There is no C compiler.")
def test_a_binary_with_address_sanitizer_starts():
    Path("main.c").write_text('#include <stdio.h>\nint main() { puts("here"); }')
    if subprocess.run(["gcc", "-fsanitize=address", "main.c"], capture_output=True).returncode:
        pytest.skip("This compiler has no AddressSanitizer.")
    assert run_command(["./a.out"], "", 30).output == "here\n"


@on_posix
def test_a_reader_that_takes_all_there_is_gets_one_line():
    greedy = "import os, select\nfor _ in 'ab':\n    got = os.read(0, 99)\n"
    greedy += "    print(got.decode().strip(), bool(select.select([0], [], [], 0)[0]))"
    finished = run_command([sys.executable, "-c", greedy], "2\n1 2 3\n", 30, typing="slowly")
    assert finished.output.splitlines()[0] == "2 False"


def test_a_sighting_that_is_only_half_written_is_left_out():
    make_log_files(".", 10)
    writer, largest = LogWriter("."), bytes(range(25))
    writer.add("numbers", 0, {"g": 2.0})
    writer.add_sighting(3, largest, 1, 7)
    writer.add_sighting(3, largest[:4], 0, 0)
    log = read_log_files(".")
    assert log.sightings == [(3, largest, 1, 7)] and log.numbers_at(0) == {"g": 2.0}
