"""Real servers on loopback, for browser tests and benchmarks."""

import http.client
import socket
import subprocess
import sys
import time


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
            "webapp",
            "serve",
            "--no-browser",
            "--port",
            "{port}",
        ]
        self.popen = popen

    def start(self):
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
