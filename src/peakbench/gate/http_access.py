"""Where the gate listens over HTTP, and whom it answers."""

import hmac
import socket
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import urlsplit

from peakbench.core.addresses import is_loopback
from peakbench.core.errors import InputError, PeakBenchError

TOKEN_VARIABLE = "PEAKBENCH_GATE_TOKEN"


@dataclass(frozen=True)
class Access:
    """An address to listen on, and the token that clients must send, if any."""

    host: str
    port: int
    token: str = field(default="", repr=False)

    @classmethod
    def parse(cls, address: str, token: str = "") -> Self:
        """Read PORT or HOST:PORT."""
        host, _, port = address.strip().rpartition(":")
        if not (port.isascii() and port.isdigit() and int(port) < 2**16) or "/" in host:
            raise InputError(f"--http {address}: expected PORT or HOST:PORT, such as 8765")
        access = cls(host.strip("[]") or "127.0.0.1", int(port), token.strip())
        if not access.token and not is_loopback(access.host.lower()):
            cause = "whoever reaches this address could run your tools"
            raise InputError(f"--http {address}: {cause}; put a secret in {TOKEN_VARIABLE}")
        return access

    def listen(self) -> socket.socket:
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            listener = socket.create_server((self.host, self.port), family=family, backlog=2048)
        except OSError as error:
            raise PeakBenchError(f"cannot listen on {self.host}:{self.port}: {error.strerror}") from None
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener

    def objection(self, headers: Mapping[str, str]) -> tuple[int, str] | None:
        """Return the status and reason for refusing a request, or None if it may pass."""
        # A web page can reach loopback through the user's browser, even under a name of its own.
        if "origin" in headers and not is_loopback(_host_of(headers["origin"])):
            return 403, "This Origin is not allowed"
        if not self.token:
            local = is_loopback(_host_of(f"//{headers.get('host', '')}"))
            return None if local else (403, "This Host is not allowed")
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and hmac.compare_digest(given.strip().encode(), self.token.encode()):
            return None
        return 401, "Send the gate's token as Authorization: Bearer TOKEN"


def _host_of(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""
