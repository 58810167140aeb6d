"""Reads and writes lines on a pair of descriptors, without ever blocking on a write."""

from __future__ import annotations

import json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from peakbench.daemon.link import Message


def parse(line: bytes) -> Message:
    """Return the JSON-RPC message on a line, or an empty one for any other kind of line."""
    try:
        message = json.loads(line.decode(errors="replace"))
        is_plain = isinstance(message.get("params") or {}, dict) and isinstance(
            message.get("method", ""), str
        )
        return message if is_plain and isinstance(message.get("id"), str | int | float | None) else {}
    except (ValueError, AttributeError, RecursionError):
        return {}


class LinePipe:
    """One peer's two streams. Call `flush` when `output` can be written and `unsent` is not empty."""

    def __init__(self, source: int, output: int) -> None:
        self.source, self.output = source, output
        self.unsent, self._unread = bytearray(), bytearray()
        self.has_ended = False
        os.set_blocking(output, False)

    def read(self) -> list[bytes]:
        """Return the lines that have arrived, each with its line end. At the end, return the rest too."""
        try:
            data = os.read(self.source, 2**16)
        except BlockingIOError:
            return []
        except OSError:
            data = b""
        self._unread += data
        self.has_ended = not data
        if data and b"\n" not in data:
            return []
        *lines, rest = bytes(self._unread).split(b"\n")
        self._unread = bytearray(rest if data else b"")
        return [line + b"\n" for line in lines] + ([rest] if rest and not data else [])

    def write(self, line: bytes) -> None:
        self.unsent += line
        self.flush()

    def send(self, message: Message) -> None:
        """Write a message of the wrapper's own."""
        self.write(json.dumps({"jsonrpc": "2.0"} | message).encode() + b"\n")

    def flush(self) -> None:
        try:
            del self.unsent[: os.write(self.output, self.unsent)]
        except BlockingIOError:
            pass
        except OSError:  # The peer has gone, which its other stream or its exit will show.
            self.unsent.clear()
