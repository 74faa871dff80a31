"""An installed copy works away from the checkout, and a second process finds its kernels cached."""

import html
import json
import os
import re
import subprocess
import sys
from urllib.request import urlopen

import pytest

from tests.servers import Server
from tests.support import KORF_1, POJ, ROOT


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options)


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_serves_and_solves(source, tmp_path):
    if source == "wheel":
        run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT)
        requirement = next(tmp_path.glob("*.whl"))
    elif (ROOT / ".git").exists():
        requirement = f"git+{ROOT.resolve().as_uri()}"
    else:
        pytest.skip("this is not a git checkout")
    site = tmp_path / "site"
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--no-compile"]
    run(sys.executable, "-m", "pip", "install", *offline, "--target", site, requirement)
    installed = set(site.rglob("*"))
    environment = os.environ | {"PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": "1"}
    apart = {"cwd": tmp_path, "env": environment}
    assert run(
        sys.executable, "-c", "import tilescope; print(tilescope.__file__)", **apart
    ).stdout.startswith(str(site))

    def fetch(address):
        with urlopen(f"{server.url}/{address}") as response:
            return response.read().decode()

    command = [sys.executable, site / "bin" / "tilescope", "serve", "--no-browser", "--port", "{port}"]
    with Server(command, **apart) as server:
        page = fetch(f"search?start={POJ}&step=3")
        assert "19 moves, optimal" in page
        assets = re.findall(r'"((?:static/|bundle\?)[^"]+)"', page)
        assert len(assets) >= 4 and all(fetch(html.unescape(asset)) for asset in assets)
        assert "Check yourself" in fetch("learn/bfs") and "<table>" in fetch("manual/teaching.md")
        while (answer := json.loads(fetch(f"api/solve?start={KORF_1}&goal=blank-first")))[
            "status"
        ] == "running":
            pass
        assert answer["length"] == 57
    assert set(site.rglob("*")) == installed


def test_a_second_process_compiles_nothing():
    program = (
        "from numba.core import event; from tilescope.jobs.warm import warm_kernels\n"
        "with event.install_recorder('numba:compile') as compiles: warm_kernels()\n"
        "print(len(compiles.buffer))"
    )
    assert [run(sys.executable, "-c", program, cwd=ROOT).stdout for _ in range(2)][1] == "0\n"


def test_it_works_with_no_writable_cache(tmp_path):
    (tmp_path / "file").touch()
    environment = os.environ | {"TILESCOPE_CACHE": str(tmp_path / "file" / "cache")}
    solved = run(sys.executable, "-m", "tilescope", "solve", "--start", POJ, cwd=ROOT, env=environment)
    assert solved.stdout.startswith("19 moves, optimal")
