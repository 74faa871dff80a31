"""The lessons and the smallest examples, from a server and as a static site."""

import re
from tempfile import TemporaryDirectory

from tests.benchmarks.measuring import Client, report, run_command
from tests.servers import Server
from tilescope.views.guide.lessons import LESSONS

EXAMPLES = [
    "shows=reopening&heuristic=inconsistent",
    "shows=reopening&weight=1.5",
    "shows=longer-path&weight=1.5",
    "shows=longer-path&weight=2&size=4x4",
    "shows=ties&heuristic=misplaced",
]


def run():
    with Server() as server:
        client = Client(server.port)
        client.ask("/api/solve?start=867254301&algorithm=bfs")
        report("The slowest lesson, first time", max(client.time(f"/learn/{name}") for name in LESSONS))
        pages = " ".join(client.ask(f"/learn/{name}").decode() for name in LESSONS)
        figures = re.findall(r'<iframe src="([^#]+)', pages)
        for when in ("first time", "again"):
            report(f"The slowest figure, {when}", max(client.time(f"/learn/{file}") for file in figures))
        report(
            "The slowest of five smallest examples",
            max(client.time(f"/api/example?{one}") for one in EXAMPLES),
        )
        rare = "/api/example?shows=longer-path&heuristic=manhattan-with-blank"
        report("An example that few boards or none show", client.time(rare))
    with TemporaryDirectory() as folder:
        report("Process: `learn --output`", run_command("learn", "--output", folder)[0])
