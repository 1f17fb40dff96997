"""`countersign serve` as a process of its own, on a private cluster."""

import contextlib
import itertools
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Self

import httpx
import psycopg

from countersign.postgres.cluster import private_cluster


class Service:
    def __init__(self, home: Path, company: Path, settings: Mapping[str, str] | None = None, port: int = 0) -> None:
        self.home, self.company, self._port = home, company, port
        self._settings = {"local_ledger": "true", **(settings or {})}
        self._stack = contextlib.ExitStack()

    def __enter__(self) -> Self:
        environment = {name: value for name, value in os.environ.items() if not name.startswith("COUNTERSIGN_")}
        environment |= {f"COUNTERSIGN_{name.upper()}": value for name, value in self._settings.items()}
        command = [
            str(Path(sys.executable).with_name("countersign")),
            "serve",
            f"--port={self._port}",
            f"--company={self.company}",
        ]
        started = time.perf_counter()
        self._process = self._stack.enter_context(
            subprocess.Popen(
                command, env=environment | {"COUNTERSIGN_HOME": str(self.home)}, stdout=subprocess.PIPE, text=True
            )
        )
        self._stack.callback(self._process.terminate)
        addresses = (re.search(r"API: +(\S+)/docs", line) for line in self._process.stdout or ())
        url = next(found[1] for found in addresses if found)
        self.headers = {"Authorization": f"Bearer {(self.home / 'token').read_text().strip()}"}
        self.url = f"{url}/api/v1/"
        self.http = self._stack.enter_context(
            httpx.Client(base_url=self.url, headers=self.headers, trust_env=False, timeout=60)
        )
        self.http.get(f"{url}/readyz").raise_for_status()
        self.start_seconds = time.perf_counter() - started
        with self.database() as conn:
            used = conn.execute("SELECT count(*) FROM (SELECT FROM tickets LIMIT 1000) AS some_of_them").fetchone()
        # Each ticket has a customer of its own, whose duplicate has not been refunded yet.
        self.customers = itertools.count(used[0] if used else 0)
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @contextlib.contextmanager
    def database(self) -> Iterator[psycopg.Connection[Any]]:
        with (
            private_cluster(self.home) as conninfo,
            psycopg.connect(conninfo, autocommit=True, options="-c search_path=countersign") as conn,
        ):
            yield conn

    def megabytes(self, field: str) -> float:
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return int(status.partition(f"{field}:")[2].split()[0]) / 1024

    def get(self, path: str) -> Any:
        return self.http.get(path).raise_for_status().json()

    def post(self, path: str, **body: object) -> Any:
        return self.http.post(path, json=body).raise_for_status().json()

    def at_rest(self, ticket: Any) -> Any:
        return self.get(f"tickets/{ticket['id']}?wait=30")
