"""The listening socket, and uvicorn on it."""

import contextlib
import errno
import socket
from collections.abc import Iterator, Sequence
from ipaddress import IPv4Network, IPv6Network

import uvicorn
from starlette.types import ASGIApp

from countersign.errors import SetupError


def bind(host: str, port: int) -> socket.socket:
    """Called before anything slow, so that a busy port is reported at once."""
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
    except (socket.gaierror, UnicodeError):
        raise SetupError(f"{host!r} is not an address of this machine. Try --host 127.0.0.1.") from None
    server = socket.socket(family, kind, protocol)
    try:
        server.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        server.bind(address)
    except OSError as error:
        server.close()
        if error.errno == errno.EADDRINUSE:
            raise SetupError(f"Port {port} is in use. Stop what is using it, or choose another with --port.") from None
        raise SetupError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --host or --port."
        ) from None
    return server


def url_of(server: socket.socket) -> str:
    host, port = server.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _spellings(network: IPv4Network | IPv6Network) -> Iterator[str]:
    yield str(network)
    if network.version == 4:
        # As a socket bound to `::` reports it.
        yield f"::ffff:{network.network_address}/{96 + network.prefixlen}"


class HttpServer(uvicorn.Server):
    def __init__(self, app: ASGIApp, proxies: Sequence[IPv4Network | IPv6Network] = ()) -> None:
        """`X-Forwarded-For` and `X-Forwarded-Proto` are believed from `proxies`, and from nobody else."""
        options = uvicorn.Config(
            app,
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=bool(proxies),
            forwarded_allow_ips=[spelling for network in proxies for spelling in _spellings(network)],
            timeout_graceful_shutdown=5,
        )
        super().__init__(options)

    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Uvicorn would raise the signal again once it stops, and end the process before the workers have drained."""
        yield
