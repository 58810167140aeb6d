"""Putting the gate together from a config, and running it until its client or a signal ends it."""

import asyncio
import logging
import os
import re
import resource
import signal
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from peakbench.core.documents import read_text
from peakbench.core.errors import InputError, suggestion
from peakbench.gate.admission_queue import MAX_QUEUE, MAX_WAIT_S, AdmissionQueue
from peakbench.gate.cache import place_for
from peakbench.gate.callbacks import Callbacks
from peakbench.gate.costs import Costs
from peakbench.gate.http_access import Access
from peakbench.gate.recorder import Recorder
from peakbench.gate.relay import McpRelay
from peakbench.gate.routing import Directory
from peakbench.gate.stdio_server import serve_stdio
from peakbench.gate.upstream import UpstreamServer
from peakbench.mcp.config import read_config
from peakbench.system.machine import own_machine
from peakbench.system.server_spec import ServerSpec
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.profiles import ServerProfile, check_limits_apply, read_profiles
from peakbench.workspace.workspace import Workspace

log = logging.getLogger(__name__)
_BEHIND = "PEAKBENCH_BEHIND_GATE"
_OPEN_FILES = 8192


@dataclass(frozen=True)
class GateOptions:
    config: Path
    profiles: Path | None = None
    capacity: Capacity | None = None
    http: Access | None = None
    watch: bool = False
    describe_costs: bool = False
    trace: Path | None = None
    trace_content: bool = False
    max_queue: int = MAX_QUEUE
    max_wait_s: float = MAX_WAIT_S
    enforce: bool = False


async def run_gate(options: GateOptions) -> None:
    """Serve the config's servers as one, until the client leaves or a signal comes."""
    specs = _read_servers(options.config)
    profiles = _read_profiles(options.profiles, specs) if options.profiles else {}
    capacity = options.capacity or own_machine().capacity()
    check_limits_apply(capacity, profiles.values(), "--capacity")
    recorder = Recorder(capacity, options.trace, options.trace_content, options.watch)
    limits = options.max_queue, options.max_wait_s, options.enforce
    queue = AdmissionQueue(capacity, recorder, options.watch, *limits)
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    _allow_more_files()
    log.info("%s %s within %s", "watching" if options.watch else "keeping", ", ".join(specs), capacity)
    async with Workspace(Path.cwd()) as workspace:
        callbacks, upstreams = Callbacks(), []
        for name, spec in specs.items():
            learned = place_for("costs", spec.identity)
            costs = Costs(name, capacity, profiles.get(name), spec.exclusive, learned, spec.remote)
            upstreams.append(UpstreamServer(spec, costs, workspace, queue, callbacks.hear, spec.identity))
        relay = McpRelay(Directory(upstreams, options.describe_costs), callbacks)
        try:
            if options.http:
                from peakbench.gate.http_server import serve_http

                await serve_http(relay, options.http, stop)
            else:
                await serve_stdio(relay, stop)
        finally:
            await relay.close()
            queue.close()


def _read_servers(config: Path) -> dict[str, ServerSpec]:
    """Read the config. Each server inherits our variables, except those that the config gives to one."""
    own_path = str(config.resolve())
    if own_path in (outer := os.environ.get(_BEHIND, "")).split(os.pathsep):
        raise InputError(f"{config}: this file lists the gate itself; give the gate a file of its own")
    specs = read_config(config)
    named = set(re.findall(r"\w+", read_text(config)))
    shared = {
        name: value
        for name, value in os.environ.items()
        if name not in named and not name.startswith(("PEAKBENCH_GATE_", "PEAKBENCH_INPUT_"))
    }
    mark = {_BEHIND: os.pathsep.join(filter(None, [outer, own_path]))}
    return {
        name: replace(spec, env={**({} if spec.sandbox else shared), **spec.env, **mark})
        for name, spec in specs.items()
    }


def _read_profiles(path: Path, specs: Mapping[str, ServerSpec]) -> dict[str, ServerProfile]:
    profiles = read_profiles(path).servers
    for name in profiles.keys() - specs.keys():
        log.warning("%s: the config has no server %r%s", path, name, suggestion(name, specs))
    return profiles


def _allow_more_files() -> None:
    """Raise the limit on open files, since each call that waits over HTTP holds a connection."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        if 0 <= soft < _OPEN_FILES:
            allowed = _OPEN_FILES if hard < 0 else min(_OPEN_FILES, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
