"""Pattern tables on disk survive damage, races and a disk that cannot be written."""

import errno
import gc
import subprocess
import sys
from collections import OrderedDict

import pytest

from tests.support import KORF_1, puzzle_of, run_cli
from tilescope.searches.patterns import database, files, store
from tilescope.searches.patterns.geometry import geometry
from tilescope.solvers import pattern_solver
from tilescope.solvers.optimal import Solver
from tilescope.work import finish

PUZZLE = puzzle_of(KORF_1, "blank-first")


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setattr(files, "table_folder", lambda: tmp_path / "tables")
    monkeypatch.setattr(store, "_openings", OrderedDict())


def length():
    return len(finish(Solver().solve(PUZZLE)).moves)


def contents():
    return {path.name: path.read_bytes() for path in files.table_files()}


@pytest.mark.slow
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: b"",
        lambda data: data + b"\0",
        lambda data: data[:90] + bytes([data[90] ^ 1]) + data[91:],
        lambda data: bytes(len(data)),
    ],
)
@pytest.mark.parametrize("restart", [False, True])
def test_a_damaged_table_is_rebuilt(damage, restart):
    assert length() == 57
    sound = contents()
    for path in files.table_files():
        path.write_bytes(damage(sound[path.name]))
    if restart:
        store._openings.clear()
    assert length() == 57
    assert contents() == sound


def test_a_table_under_the_wrong_name_or_from_other_code_is_rebuilt(monkeypatch):
    length()
    sound = contents()
    one, other = (path for path in files.table_files() if "6tiles" in path.name)
    one.write_bytes(sound[other.name])
    assert (length(), contents()) == (57, sound)
    monkeypatch.setattr(files, "_MAKER", "newer code")
    store._openings.clear()
    assert length() == 57
    assert all(data != sound[name] for name, data in contents().items())


def test_a_full_disk_leaves_the_table_in_memory(monkeypatch, caplog):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(files, "_digest", full)
    assert length() == 57
    assert "kept in memory" in caplog.text
    assert [path for path in files.table_folder().iterdir() if path.suffix != ".lock"] == []


def test_a_folder_that_cannot_be_made_leaves_the_table_in_memory(caplog):
    files.table_folder().write_text("a file in the way")
    assert length() == 57
    assert "kept in memory" in caplog.text


def test_an_easy_board_builds_nothing():
    assert len(finish(Solver().solve(puzzle_of("1,2,3,4/5,6,7,8/0,10,11,12/9,13,14,15"))).moves) == 4
    assert contents() == {}


@pytest.mark.parametrize("start", ["1,2/3,4/5,6/0,7", "1,2,3,4/5,6,0,7"])
def test_tables_are_found_on_disk_whichever_way_their_shape_is_turned(start):
    goal = puzzle_of(start).goal
    assert not database.is_built("pdb", goal) and not database.is_open("pdb", goal)
    finish(database.open_database("pdb", goal))
    assert database.is_built("pdb", goal) and database.is_open("pdb", goal)


def test_two_processes_may_build_at_once(tmp_path):
    program = (
        "import sys, pathlib; from tilescope.searches.patterns import files;"
        "from tilescope.cli.main import main;"
        "folder = pathlib.Path(sys.argv.pop()); files.table_folder = lambda: folder; main()"
    )
    arguments = ["solve", "--start", KORF_1, "--goal", "blank-first", str(files.table_folder())]
    racers = [
        subprocess.Popen([sys.executable, "-c", program, *arguments], stdout=subprocess.PIPE) for _ in "ab"
    ]
    assert all(racer.communicate()[0].startswith(b"57 moves, optimal") for racer in racers)
    stamps = [path.stat().st_ino for path in files.table_files()]
    assert length() == 57
    assert [path.stat().st_ino for path in files.table_files()] == stamps != []


def test_the_command_builds_lists_and_clears():
    assert run_cli("tables").output.startswith("0 tables")
    assert "3x4-6tiles" in run_cli("tables", "build", "--size", "3x4").output
    assert run_cli("tables", "list").output.startswith("4 tables")
    assert run_cli("tables", "clear").exit_code == 0
    assert contents() == {}
    assert run_cli("tables", "build", "pdb-large", "--size", "5x5").exit_code == 2


def test_a_search_keeps_its_tables_when_every_cache_lets_them_go(monkeypatch):
    """The kernel reads them by raw address, which keeps nothing alive."""
    monkeypatch.setattr(pattern_solver, "_SLICE_NODES", 5000)
    work = Solver(cores=2).solve(PUZZLE)
    while next(work).unit != "nodes":
        pass
    store._openings.clear()
    geometry.cache_clear()
    gc.collect()
    assert len(finish(work).moves) == 57
