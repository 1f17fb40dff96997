"""A real Redis on a socket of its own, which a test can kill, freeze and start again. Such tests are marked `e2e`."""

import contextlib
import os
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from redis import Redis


class RedisServer:
    def __init__(self, folder, options):
        self.socket = folder / "socket"
        self.url = f"unix://{self.socket}"
        program = os.environ.get("REDIS_SERVER", "redis-server")
        self._command = [program, "--port", "0", "--unixsocket", "socket", "--save", "", *options]

    def start(self):
        """It comes back empty, at the same address."""
        self._process = subprocess.Popen(self._command, cwd=self.socket.parent, stdout=subprocess.DEVNULL)
        with socket.socket(socket.AF_UNIX) as probe:
            while probe.connect_ex(str(self.socket)):
                assert self._process.poll() is None, "redis-server did not start"
                time.sleep(0.01)

    def kill(self):
        self._process.kill()
        self._process.wait()

    @contextlib.contextmanager
    def frozen(self):
        """Connections open, and nothing answers."""
        self._process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._process.send_signal(signal.SIGCONT)

    def client(self):
        return Redis.from_url(self.url, decode_responses=True)


@contextlib.contextmanager
def redis_server(*options):
    # Not tmp_path, which can be too long for a socket's address.
    with tempfile.TemporaryDirectory(prefix="redis-") as folder:
        server = RedisServer(Path(folder), options)
        server.start()
        try:
            yield server
        finally:
            server.kill()
