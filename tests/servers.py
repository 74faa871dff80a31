"""Real servers on loopback, for browser tests and benchmarks."""

import http.client
import re
import socket
import subprocess
import sys
import time

from tests.support import ROOT
from tilescope.jobs.warm import warm_kernels


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def documented(language, containing):
    """A block of code from the page on hosting."""
    blocks = re.findall(
        rf"```{language}\n(.*?)```", (ROOT / "docs/classroom.md").read_text("utf-8"), re.DOTALL
    )
    return next(block for block in blocks if containing in block)


def gunicorn_command():
    line = documented("sh", "gunicorn --").split("gunicorn", 1)[1].replace("\\\n", "")
    options = line.replace("0.0.0.0:8000", "127.0.0.1:{port}").split()
    return [sys.executable, "-m", "gunicorn", "--log-level", "error", *options]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server:
    """A process that serves on `port`. With no command, `tilescope serve`."""

    def __init__(self, command=None, port=None, **popen):
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.command = command or [
            sys.executable,
            "-m",
            "tilescope",
            "serve",
            "--no-browser",
            "--port",
            "{port}",
        ]
        self.popen = popen

    def start(self):
        if "env" not in self.popen:  # It shares this process's cache, and should not be seen compiling.
            warm_kernels()
        command = [str(part).format(port=self.port) for part in self.command]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL, **self.popen)
        while self.process.poll() is None:
            connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=300)
            try:
                connection.request("GET", "/")
                connection.getresponse().read()
                return self
            except ConnectionError:
                time.sleep(0.02)
            finally:
                connection.close()
        raise RuntimeError(f"{command} ended before it served")

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()
