"""Serving one client on standard input and output."""

import asyncio
import os
import threading
from contextlib import suppress
from typing import Any

from peakbench.gate.relay import McpRelay
from peakbench.gate.session import Session
from peakbench.mcp.rpc import Message, decode, encode


async def serve_stdio(relay: McpRelay, stop: asyncio.Event) -> None:
    """Serve until the client closes either stream, or `stop` is set."""
    loop = asyncio.get_running_loop()
    batches: set[asyncio.Task[None]] = set()

    def send(message: Any) -> None:
        unsent = memoryview(encode(message) + b"\n")
        try:
            while unsent:
                unsent = unsent[os.write(1, unsent) :]
        except OSError:
            stop.set()

    async def serve_batch(messages: list[Any]) -> None:
        """Answer a batch, which only revision 2025-03-26 has, with one list."""
        answers: list[Message] = []

        def collect(message: Message) -> None:
            send(message) if "method" in message else answers.append(message)

        requests = [relay.receive(session, message, collect) for message in messages]
        await asyncio.gather(*(one.task for one in requests if one), return_exceptions=True)
        if answers:
            send(answers)

    def receive(line: bytes) -> None:
        if isinstance(message := decode(line), list) and message:
            batches.add(task := asyncio.create_task(serve_batch(message)))
            task.add_done_callback(batches.discard)
        elif not stop.is_set():
            relay.receive(session, message, send)

    def read() -> None:
        """Read lines in a thread, which works on a file or terminal too, and while a write of ours waits."""
        with suppress(RuntimeError):  # The loop has closed.
            with suppress(OSError), open(0, "rb", closefd=False) as lines:
                for line in filter(bytes.strip, lines):
                    loop.call_soon_threadsafe(receive, line)
            loop.call_soon_threadsafe(stop.set)

    session = Session(send, on_stdio=True)
    os.set_blocking(0, True)
    os.set_blocking(1, True)
    threading.Thread(target=read, daemon=True).start()
    await stop.wait()
    relay.leave(session)
