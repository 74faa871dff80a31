"""The kernel cache heals and stays small, and nothing pulls a table from under a live server."""

import os
import subprocess
import sys
import time
from collections import OrderedDict
from contextlib import ExitStack
from urllib.request import urlopen

import pytest

from tests.servers import Server, until
from tests.support import EASY, KORF_1, ROOT, puzzle_of
from tilescope.searches.cache import kernel_files
from tilescope.searches.patterns import files, store
from tilescope.searches.patterns.database import open_database
from tilescope.work import finish

KERNEL = """
from tilescope.jobs.warm import announce_compiling
from tilescope.searches.kernels.jit import kernel

@kernel
def double(number):
    return 2 * number

announce_compiling(lambda _: print("compiled", end=" "))
print(double(21))
"""
DAMAGE = [
    lambda content: b"",
    lambda content: content[: len(content) // 2],
    lambda content: content[:900] + bytes(2000) + content[2900:],
]


@pytest.fixture
def run_kernel(tmp_path):
    program = tmp_path / "program.py"
    program.write_text(KERNEL)
    environment = os.environ | {"TILESCOPE_CACHE": str(tmp_path), "PYTHONPATH": str(ROOT)}
    return lambda: subprocess.check_output([sys.executable, program], env=environment, text=True).strip()


@pytest.mark.slow
def test_a_damaged_kernel_is_compiled_again_once(run_kernel, tmp_path):
    assert run_kernel() == "compiled 42"
    (path,) = tmp_path.glob("kernels/*/*.kernel")
    for damage in DAMAGE:
        path.write_bytes(damage(path.read_bytes()))
        assert run_kernel() == "compiled 42"
    assert run_kernel() == "42"


def test_versions_that_go_unused_are_removed(run_kernel, tmp_path):
    for name, idle in (("old", kernel_files.UNUSED_SECONDS + 60), ("in use", 3600)):
        folder = tmp_path / "kernels" / name
        folder.mkdir(parents=True)
        (folder / "file").touch()
        os.utime(folder, (time.time() - idle,) * 2)
    run_kernel()
    assert not (tmp_path / "kernels/old").exists() and (tmp_path / "kernels/in use/file").exists()


def test_warming_reaches_every_kernel():
    program = """
import importlib, pkgutil
from numba.core.dispatcher import Dispatcher
from tilescope.jobs.warm import warm_kernels
from tilescope.searches import kernels
from tilescope.searches.cache import numba_cache
warm_kernels()
for module in pkgutil.iter_modules(kernels.__path__):
    for name, value in vars(importlib.import_module(f"{kernels.__name__}.{module.name}")).items():
        if isinstance(value, Dispatcher) and isinstance(value._cache, numba_cache.KernelCache):
            print(name, bool(value.signatures))
"""
    said = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).splitlines()
    assert said and [line for line in said if line.endswith("False")] == []


def test_announcing_imports_no_compiler():
    program = (
        "import sys, tilescope.jobs.warm as w; w.announce_compiling(print); print('numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True) == "False\n"


@pytest.mark.slow
def test_the_first_start_serves_while_it_compiles_and_the_next_compiles_nothing(tmp_path):
    def said_by(visit):
        with Server(env=os.environ | {"TILESCOPE_CACHE": str(tmp_path)}, stderr=subprocess.PIPE) as server:
            visit(server)
        return server.process.communicate()[1].count(b"Compiling")

    def complete():
        return any(tmp_path.glob("kernels/*/complete"))

    def shows_a_search(server):
        with urlopen(f"{server.url}/search?start={EASY}&goal=spiral&algorithm=astar&step=1") as response:
            return b"5 moves, optimal" in response.read()

    def first_visit(server):
        until(lambda: shows_a_search(server))
        assert not complete()
        until(complete, seconds=180)

    assert said_by(first_visit) == 1
    assert said_by(lambda server: until(lambda: shows_a_search(server))) == 0


def test_open_tables_outlive_a_rebuild_by_another_version_and_a_clearing(monkeypatch, tmp_path):
    monkeypatch.setattr(files, "table_folder", lambda: tmp_path)
    monkeypatch.setattr(store, "_openings", OrderedDict())
    start, goal = puzzle_of(KORF_1, "blank-first")
    database = finish(open_database("pdb", goal))
    distances = database.distances(start).tolist()
    ours = {path: path.read_bytes() for path in files.table_files()}

    with ExitStack() as held:
        open_files = {path: held.enter_context(path.open("rb")) for path in ours}
        with monkeypatch.context() as other_version:
            other_version.setattr(files, "_MAKER", "other code")
            other_version.setattr(store, "_openings", OrderedDict())
            finish(open_database("pdb", goal))
        theirs = {path: path.read_bytes() for path in ours}
        finish(open_database("pdb", goal))
        assert {path: path.read_bytes() for path in ours} == theirs != ours
        files.clear_tables()
        assert {path: file.read() for path, file in open_files.items()} == ours
    assert database.distances(start).tolist() == distances
