"""The daemon's side of one `admit`: queues the command, and follows its process to the end."""

import asyncio
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from peakbench.admission.prediction import ToolModel
from peakbench.admission.state import MEMORY, SIZES
from peakbench.core.errors import InputError
from peakbench.daemon.link import checksum
from peakbench.daemon.machine_queue import MachineQueue, OpenCall, Send, client_of
from peakbench.gate import notices
from peakbench.gate.admission_queue import AdmissionQueue
from peakbench.gate.host import Host, QueuedCall
from peakbench.system.cgroups import memory_kills
from peakbench.system.command_kinds import OWN_KINDS, CommandKind, kind_of
from peakbench.traces import Outcome
from peakbench.workflow.capacity import Capacity

_LIGHT_MB, _LIGHT_CPU_S = 64, 1.0
_LIGHT_PRIORS = {MEMORY: 10.0, "cpu": 0.0, "duration_s": 0.1}
_POLL_S = 0.025


async def serve_command(
    machine: MachineQueue, message: dict[str, Any], pid: int, send: Send, closed: asyncio.Future[Any]
) -> None:
    """Admit a command. `closed` ends with its connection: too early if it gave up, or as it starts."""
    kind, queue = kind_of(message["words"], Path(message["folder"])), machine.queue
    demand = _demand(message.get("demand", ""), queue.capacity)
    if kind.name in OWN_KINDS or pid in machine.commands or not psutil.pid_exists(pid):
        send("start")
        return
    costs = machine.costs(kind.project.name or "/", checksum(str(kind.project)))
    costs.model.resident = {}
    process, host = psutil.Process(pid), queue.add(costs)
    queued = ask_for_command(queue, host, kind, client_of(pid), demand)
    call = OpenCall(queued, pid, message.get("reads"), message.get("writes"))
    machine.calls.append(call)
    try:
        if await machine.wait_for_turn(call, send, closed):
            await _follow(machine, call, process, send)
    finally:
        machine.calls.remove(call)
        machine.remove(host, pid)


def ask_for_command(
    queue: AdmissionQueue,
    host: Host,
    kind: CommandKind,
    client: str,
    demand: dict[str, float],
    arguments: Any = None,
) -> QueuedCall:
    """Make a command's call, as `AdmissionQueue.ask` does a tool's. A light one will never wait."""
    model = host.costs.model
    if kind.is_light:
        model.priors[kind.name] = _LIGHT_PRIORS
    call = queue.ask(host, kind.name, client, arguments)
    del call.request["process"]  # Each command has a process to itself.
    is_light = not demand and _is_light(model.tools.get(kind.name, ToolModel()), kind.is_light)
    call.request |= {"demand": demand, "urgent": is_light}
    return call


async def _follow(machine: MachineQueue, call: OpenCall, process: psutil.Process, send: Send) -> None:
    """Start the command and measure it until its process ends. Its exit status is not ours to see."""
    queue, queued, kills = machine.queue, call.queued, memory_kills()
    machine.commands[call.pid] = queued.request["id"]
    outcome: Outcome = "unfinished"
    try:
        queue.arrived(queued.host, machine.meter(call.pid, wrappers=0), is_fresh=False)
        queued.host.kill = partial(_ask_to_kill, machine, call, send)
        queue.send(queued)
        send("start", enforce=machine.budget.enforce)
        while _is_alive(process):
            await asyncio.sleep(_POLL_S)
        is_large = queued.span and queued.span.peak[MEMORY] > _LIGHT_MB
        outcome = "killed" if queued.was_ended or (is_large and memory_kills() > kills) else "ok"
    finally:
        del machine.commands[call.pid]
        queue.leave(queued, outcome)


def _ask_to_kill(machine: MachineQueue, call: OpenCall, send: Send) -> None:
    size_mb, budget_mb = call.queued.host.size[MEMORY], machine.queue.enforced_mb or 0
    send("kill", text=notices.command_ended(size_mb, budget_mb))


def _demand(written: str, capacity: Capacity) -> dict[str, float]:
    """Read --demand. An amount above the budget counts as all of it, so that the command runs alone."""
    if not written:
        return {}
    stated = Capacity.parse(written)
    for name in stated.limits.keys() - capacity.limits.keys() - SIZES.keys():
        raise InputError(
            f"--demand: the budget has no resource {name!r}; it has {', '.join(capacity.limits)}"
        )
    return {name: min(amount, capacity.limits.get(name, amount)) for name, amount in stated.limits.items()}


def _is_light(model: ToolModel, by_name: bool) -> bool:
    predicted = model.predict(MEMORY, 0, None)
    if not predicted or model.duration_s is None:
        return by_name and (not predicted or predicted[0] < _LIGHT_MB)
    return predicted[0] < _LIGHT_MB and (by_name or model.duration_s * (model.cpu or 0) < _LIGHT_CPU_S)


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
