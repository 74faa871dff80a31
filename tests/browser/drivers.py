"""Just enough WebDriver for the system's own WebKit and Firefox, which Playwright cannot drive."""

import http.client
import json
import os
import signal
import socket
import subprocess
from contextlib import closing, contextmanager

from tests.servers import free_port, until

RIGHT, LEFT, END, HOME = "\ue014", "\ue012", "\ue010", "\ue011"
# Each command as Marionette names it, and as a WebDriver path. Both take the same parameters.
_PATHS = {
    "Navigate": "url",
    "ExecuteScript": "execute/sync",
    "PerformActions": "actions",
    "SetWindowRect": "window/rect",
}


class Browser:
    def __init__(self, send):
        self.send = send
        send("SetWindowRect", {"width": 1366, "height": 900})

    def goto(self, url):
        self.send("Navigate", {"url": url})

    def evaluate(self, expression, *arguments):
        return self.send("ExecuteScript", {"script": f"return {expression}", "args": arguments})

    def expect(self, expression, value):
        until(lambda: self.evaluate(expression) == value, seconds=30)

    def click(self, selector):
        element = self.evaluate("document.querySelector(arguments[0])", selector)
        self.evaluate("arguments[0].scrollIntoView({block: 'nearest'})", element)
        actions = [
            {"type": "pointerMove", "origin": element, "x": 0, "y": 0},
            {"type": "pointerDown", "button": 0},
            {"type": "pointerUp", "button": 0},
        ]
        self.send("PerformActions", {"actions": [{"type": "pointer", "id": "mouse", "actions": actions}]})

    def type(self, keys):
        actions = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self.send("PerformActions", {"actions": [{"type": "key", "id": "keyboard", "actions": actions}]})


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def _running(command, port, home):
    """In a process group of its own, so that its children end with it."""
    environment = os.environ | {"HOME": str(home), "TMPDIR": str(home), "NO_AT_BRIDGE": "1"}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=environment, start_new_session=True, **quiet) as process:
        try:
            until(lambda: _listens(port))
            yield
        finally:
            os.killpg(process.pid, signal.SIGTERM)


@contextmanager
def webkit(home):
    port = free_port()

    def post(path, parameters):
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=90)) as connection:
            connection.request("POST", path, json.dumps(parameters))
            response = connection.getresponse()
            value = json.load(response)["value"]
        assert response.status == 200, value
        return value

    with _running(["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"], port, home):
        session = post("/session", {"capabilities": {}})["sessionId"]
        yield Browser(lambda name, parameters: post(f"/session/{session}/{_PATHS[name]}", parameters))


@contextmanager
def firefox(home):
    port = free_port()
    # With no start page and no name look-ups, it talks to nothing but the test's server.
    settings = {"marionette.port": port, "browser.startup.page": 0, "network.dns.disabled": True}
    lines = [f'user_pref("{name}", {json.dumps(value)});' for name, value in settings.items()]
    (home / "user.js").write_text("\n".join(lines))

    def receive():
        length = b"".join(iter(lambda: stream.read(1) or b":", b":"))
        return json.loads(stream.read(int(length)))

    def send(name, parameters):
        message = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
        connection.sendall(b"%d:%s" % (len(message), message))
        _, _, error, result = receive()
        assert error is None, error
        return result.get("value")

    with (
        _running(["firefox-esr", "--headless", "--marionette", "--profile", home, "about:blank"], port, home),
        socket.create_connection(("127.0.0.1", port), timeout=90) as connection,
        connection.makefile("rb") as stream,
    ):
        receive()
        send("NewSession", {})
        yield Browser(send)
