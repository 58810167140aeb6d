"""The daemon's side of one `wrap`: follows its server's life, and queues its tool calls."""

import asyncio
import time
from functools import partial
from typing import Any

from peakbench.admission.state import MEMORY
from peakbench.daemon.machine_queue import MachineQueue, OpenCall, Send, client_of
from peakbench.gate import notices
from peakbench.traces import Outcome

_LIGHT_MB, _LIGHT_S, _CALLS_TO_BE_LIGHT = 5, 0.05, 3


class ServerSession:
    """Takes a wrapper's messages through `receive`. `close` gives back all that it held."""

    def __init__(self, machine: MachineQueue, hello: dict[str, Any], pid: int, send: Send) -> None:
        self._machine, self._queue, self._pid, self._send = machine, machine.queue, pid, send
        self._client = client_of(pid)
        self._host = self._queue.add(machine.costs(hello["name"], hello["key"]), hello["stoppable"])
        self._host.stop, self._host.kill = partial(send, "stop"), self._ask_to_kill
        machine.servers[self._host] = pid
        self._calls: dict[int, tuple[asyncio.Task[None], asyncio.Future[Outcome]]] = {}
        self._light_up_to_mb: dict[str, float] = {}
        if hello["is_up"]:  # It outlived another daemon, so its size is no longer that of a fresh process.
            self._queue.arrived(self._host, machine.meter(pid, wrappers=1), is_fresh=False)

    def receive(self, message: dict[str, Any]) -> None:
        kind = message["type"]
        if kind == "call":
            self._queue_call(message)
        elif kind == "end" and message["id"] in self._calls:
            self._end(message["id"], message["outcome"])
        elif kind == "up":
            self._queue.arrived(self._host, self._machine.meter(self._pid, wrappers=1), message["startup_s"])
            self._queue.recorder.server(
                self._host.costs.server, "started", f"in {message['startup_s']:.3f} s"
            )
            for call in self._host.calls:
                self._queue.send(call)
        elif kind == "down":
            self._queue.recorder.server(self._host.costs.server, "stopped")
            self._queue.gone(self._host)
        elif kind == "stateful":
            self._host.restartable = self._host.is_stopping = False

    async def close(self) -> None:
        for number in self._calls:
            self._end(number, "failed")
        await asyncio.gather(*(task for task, _ in self._calls.values()), return_exceptions=True)
        self._machine.remove(self._host, self._pid)

    def _queue_call(self, message: dict[str, Any]) -> None:
        number, ended = message["id"], asyncio.Future[Outcome]()
        call = OpenCall(self._queue.ask(self._host, message["tool"], self._client), self._pid)
        call.queued.request |= {"input_mb": message["input_mb"], "urgent": message["running"]}
        self._calls[number] = asyncio.create_task(self._serve(number, call, ended)), ended

    def _end(self, number: int, outcome: Outcome) -> None:
        if not (ended := self._calls[number][1]).done():
            ended.set_result(outcome)

    async def _serve(self, number: int, call: OpenCall, ended: asyncio.Future[Outcome]) -> None:
        self._machine.calls.append(call)
        try:
            if not await self._machine.wait_for_turn(call, partial(self._send, id=number), ended):
                return
            if self._host.is_up:
                self._queue.send(call.queued)
            if not call.queued.request["urgent"]:
                self._send("start", id=number)
            cancelled_at = time.monotonic() if await ended == "cancelled" else None
            while cancelled_at and self._host.may_still_work(cancelled_at):
                await asyncio.sleep(0.1)
            self._queue.leave(call.queued, ended.result())
            self._update_light(call)
        finally:
            self._machine.calls.remove(call)
            del self._calls[number]

    def _update_light(self, call: OpenCall) -> None:
        """Tell the wrapper whether this tool's calls are so small that it need not wait for an answer."""
        tool, up_to_mb = call.queued.request["tool"], 0.0
        model = self._host.costs.model.tools.get(tool)
        size = model and model.sizes.get(MEMORY)
        if model and size and len(size.samples) >= _CALLS_TO_BE_LIGHT and (model.duration_s or 0) < _LIGHT_S:
            largest_mb = max(seen for seen, _ in size.samples)
            up_to_mb = 2 * largest_mb if size.predict(largest_mb)[0] < _LIGHT_MB else 0
        if up_to_mb != self._light_up_to_mb.get(tool, 0):
            self._light_up_to_mb[tool] = up_to_mb
            self._send("light", tool=tool, up_to_mb=up_to_mb)

    def _ask_to_kill(self) -> None:
        sizes = self._host.size[MEMORY], self._queue.enforced_mb or 0
        self._send("kill", text=notices.ended(*sizes, len(self._host.calls), notices.RAISE_MACHINE_BUDGET))
