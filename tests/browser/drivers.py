"""The system's own WebKit and Firefox, which Playwright cannot drive. Both take WebDriver's commands."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
import urllib.request
from base64 import b64decode
from contextlib import contextmanager

import pytest

from tests.servers import free_port

KEYS = {"ArrowRight": "\ue014", "ArrowDown": "\ue015", "End": "\ue010", "Tab": "\ue004"}


def eventually(look, seconds=60):
    """The first true value that `look` gives."""
    deadline = time.monotonic() + seconds
    while not (seen := look()):
        assert time.monotonic() < deadline, "It never came."
        time.sleep(0.05)
    return seen


class Browser:
    """`send` takes a command's name in Firefox, its path in WebDriver, and its parameters."""

    def __init__(self, send):
        self.send = send

    def goto(self, url):
        self.send("Navigate", "url", {"url": url})

    def evaluate(self, expression):
        return self.send("ExecuteScript", "execute/sync", {"script": f"return {expression}", "args": []})

    def wait_for(self, expression):
        return eventually(lambda: self.evaluate(expression))

    def press(self, *keys):
        strokes = [{"type": way, "value": KEYS.get(key, key)} for key in keys for way in ("keyDown", "keyUp")]
        self.send("PerformActions", "actions", {"actions": [{"type": "key", "id": "k", "actions": strokes}]})

    def screenshot(self):
        return b64decode(self.send("TakeScreenshot", "screenshot", None))


@contextmanager
def _listening(command, port):
    def is_open():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, start_new_session=True, **quiet) as process:
        try:
            eventually(is_open)
            yield
        finally:
            os.killpg(process.pid, signal.SIGTERM)


def _require(*programs):
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")


@contextmanager
def webkit(folder):
    _require("WebKitWebDriver", "xvfb-run")
    port = free_port()

    def ask(path, parameters):
        body = None if parameters is None else json.dumps(parameters).encode()
        with urllib.request.urlopen(f"http://127.0.0.1:{port}/{path}", body, timeout=120) as reply:
            return json.load(reply)["value"]

    driver = ["WebKitWebDriver", f"--port={port}"]
    with _listening(
        ["env", f"HOME={folder}", "xvfb-run", "-a", "-s", "-screen 0 1400x900x24", *driver], port
    ):
        session = ask("session", {"capabilities": {}})["sessionId"]
        yield Browser(lambda _, path, parameters: ask(f"session/{session}/{path}", parameters))


@contextmanager
def firefox(folder):
    _require("firefox-esr")
    port = free_port()
    (folder / "user.js").write_text(f'user_pref("marionette.port", {port});')
    command = ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", folder]
    with _listening(command, port), socket.create_connection(("127.0.0.1", port), timeout=120) as line:
        replies = line.makefile("rb")

        # Marionette's messages are JSON, each after its length and a colon.
        def receive():
            length = b"".join(iter(lambda: replies.read(1), b":"))
            return json.loads(replies.read(int(length)))

        def send(name, _, parameters):
            message = json.dumps([0, 1, f"WebDriver:{name}", parameters or {}]).encode()
            line.sendall(b"%d:%s" % (len(message), message))
            *_, error, result = receive()
            assert error is None, error
            return (result or {}).get("value")

        receive()
        send("NewSession", None, {})
        yield Browser(send)
