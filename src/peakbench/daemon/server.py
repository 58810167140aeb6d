"""The daemon: accepts the connections of wrappers, commands and `top`, and ends when it has long had none."""

import asyncio
import json
import os
import signal
import socket
import struct
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from peakbench.core.errors import InputError
from peakbench.daemon.command_session import serve_command
from peakbench.daemon.machine_queue import MachineQueue, Send
from peakbench.daemon.server_session import ServerSession

EXIT_WHEN_UNUSED_S = 600
_CHECK_EVERY_S = 15
MAX_MESSAGE_BYTES = 2**23


class Daemon:
    """Serves one user's clients on one socket. It signals no process: each wrapper ends its own server."""

    async def serve(self, listener: socket.socket) -> None:
        """Serve until a signal comes, the socket's file is replaced or removed, or nobody needs a daemon."""
        self._machine, self._clients, self._used_at = MachineQueue(), 0, time.monotonic()
        stop, path = asyncio.Event(), Path(listener.getsockname())
        inode = path.stat().st_ino
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        await asyncio.start_unix_server(self._accept, sock=listener, limit=MAX_MESSAGE_BYTES, backlog=1024)
        while not stop.is_set() and path.exists() and path.stat().st_ino == inode:
            if not self._clients and time.monotonic() > self._used_at + EXIT_WHEN_UNUSED_S:
                break
            with suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), _CHECK_EVERY_S)
        self._machine.queue.close()
        os._exit(0)  # Clients learn of it from their connections, and those that wait start another daemon.

    async def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        send = partial(send_message, writer)
        self._clients += 1
        try:
            if first := await next_message(reader):
                await self._answer(first, peer_pid(writer) or first.get("pid", 0), reader, send)
        except InputError as error:
            send("error", text=str(error))
        finally:
            self._clients, self._used_at = self._clients - 1, time.monotonic()
            writer.close()

    async def _answer(
        self, first: dict[str, Any], pid: int, reader: asyncio.StreamReader, send: Send
    ) -> None:
        if first["type"] == "command":
            await serve_command(self._machine, first, pid, send, asyncio.create_task(next_message(reader)))
        elif first["type"] == "server":
            session = ServerSession(self._machine, first, pid, send)
            try:
                while message := await next_message(reader):
                    session.receive(message)
            finally:
                await session.close()
        else:
            if first["type"] == "budget":
                self._machine.read_budget()
            send("status", pid=os.getpid(), **self._machine.status())


def send_message(writer: asyncio.StreamWriter, kind: str, **fields: object) -> None:
    if not writer.is_closing():
        writer.write(json.dumps({"type": kind, **fields}).encode() + b"\n")


async def next_message(reader: asyncio.StreamReader) -> dict[str, Any]:
    """Return the next message, or an empty one when the connection has ended."""
    try:
        return dict(json.loads(await reader.readline()))
    except (OSError, ValueError, TypeError):
        return {}


def peer_pid(writer: asyncio.StreamWriter) -> int:
    """Return the client's process id as Linux tells it, which also holds for a client in a sandbox."""
    if sys.platform != "linux":
        return 0
    credentials = writer.get_extra_info("socket").getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
    return int(struct.unpack("3i", credentials)[0])
