"""Jobs on a Ray cluster. Ray's own retries are off: a job whose node dies is handed out again from here."""

import asyncio
import logging
import socket
import sys
import time
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, Generic
from urllib.parse import urlsplit

import ray
from ray.exceptions import RayError, RayTaskError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from peakbench.cluster.jobs import FinishedJob, Job, Result
from peakbench.cluster.node import NodeReservation, UserFacingError
from peakbench.core.errors import InputError, PeakBenchError

MOST_STARTS = 3
"""Of one job, which may itself be what kills its nodes."""
_LOOK_FOR_NODES_S = 2
_PATIENCE_S = 30


@contextmanager
def connected(address: str) -> Iterator["RayCluster"]:
    if address != "auto":
        _require_listener(address)
    with redirect_stdout(sys.stderr):  # Ray tells of a death on standard output, which may be for JSON.
        try:
            ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
        except (OSError, RuntimeError, ValueError) as error:
            raise InputError(f"--ray {address}: could not join the cluster: {error}") from None
        try:
            yield RayCluster()
        finally:
            ray.shutdown()


def _require_listener(address: str) -> None:
    """Ray would try a wrong address for minutes, and take some for the wish to start a cluster."""
    try:
        place = urlsplit(f"//{address}")
        if place.path or not (place.hostname and place.port):
            raise ValueError(address)
        socket.create_connection((place.hostname, place.port), _PATIENCE_S).close()
    except ValueError:
        raise InputError(f"--ray {address!r}: expected auto, or the head's HOST:PORT") from None
    except OSError as error:
        raise InputError(f"--ray {address}: no cluster answers there ({error.strerror or error})") from None


class RayCluster:
    async def map(
        self, work: Callable[[Job], Awaitable[Result]], jobs: Iterable[Job]
    ) -> AsyncIterator[FinishedJob[Job, Result]]:
        dispatch = _Dispatch(work, jobs)
        try:
            while dispatch.hand_out():
                for done in await dispatch.collect():
                    yield done
        finally:
            dispatch.release()
        if dispatch.error:
            raise dispatch.error


@dataclass
class _Turn(Generic[Job]):
    job: Job
    starts: int = 0


@dataclass
class _Node:
    name: str
    tenant: Any
    awaited: "asyncio.Future[Any] | None"
    """Its greeting, or its job's result. None while it is free."""
    turn: _Turn[Any] | None = None


class _Dispatch(Generic[Job, Result]):
    def __init__(self, work: Callable[[Job], Awaitable[Result]], jobs: Iterable[Job]) -> None:
        self.error: Exception | None = None
        self._work, self._jobs = work, iter(jobs)
        self._waiting: deque[_Turn[Job]] = deque()
        self._nodes: dict[str, _Node] = {}
        self._unfit: set[str] = set()
        self._idle_since: float | None = time.monotonic()

    def hand_out(self) -> bool:
        """Gives each free node a job, and says whether there is anything to wait for."""
        for node in self._nodes.values():
            if node.awaited is None and self._draw():
                node.turn = self._waiting.popleft()
                node.turn.starts += 1
                node.awaited = asyncio.ensure_future(node.tenant.run.remote(self._work, node.turn.job))
        busy = any(node.turn for node in self._nodes.values())
        if not busy and not self._draw():
            return False
        self._take_new_nodes()
        if not self._nodes:
            raise PeakBenchError("the cluster has no node that can run a job; the same command resumes")
        if busy:
            self._idle_since = time.monotonic()
        elif self._idle_since and time.monotonic() - self._idle_since > _PATIENCE_S:
            self._idle_since = None
            _say("waiting for a node on which nothing else holds a CPU")
        return True

    async def collect(self) -> list[FinishedJob[Job, Result]]:
        awaited = [node.awaited for node in self._nodes.values() if node.awaited]
        await asyncio.wait(awaited, timeout=_LOOK_FOR_NODES_S, return_when=asyncio.FIRST_COMPLETED)
        finished = []
        for key, node in list(self._nodes.items()):
            if node.awaited and node.awaited.done():
                answer, turn, node.awaited, node.turn = node.awaited, node.turn, None, None
                if turn is None:
                    self._greeted(key, answer)
                elif done := self._finished(key, turn, answer):
                    finished.append(done)
        return finished

    def release(self) -> None:
        for key in list(self._nodes):
            self._drop(key)

    def _draw(self) -> bool:
        if self.error:
            return False
        if not self._waiting:
            self._waiting.extend(_Turn(job) for _, job in zip(range(1), self._jobs, strict=False))
        return bool(self._waiting)

    def _take_new_nodes(self) -> None:
        """A node that others are using takes no job until they have left it."""
        for found in ray.nodes():  # type: ignore[no-untyped-call]
            key, resources = found["NodeID"], found["Resources"]
            if found["Alive"] and resources.get("CPU") and key not in self._nodes and key not in self._unfit:
                tenant: Any = ray.remote(NodeReservation).options(
                    num_cpus=resources["CPU"],
                    num_gpus=resources.get("GPU", 0),
                    scheduling_strategy=NodeAffinitySchedulingStrategy(key, soft=False),
                )
                tenant = tenant.remote()
                name = f"{found['NodeName']} ({key[:8]})"
                self._nodes[key] = _Node(name, tenant, asyncio.ensure_future(tenant.version.remote()))

    def _greeted(self, key: str, answer: "asyncio.Future[Any]") -> None:
        try:
            if (theirs := answer.result()) == version("peakbench"):
                return
            cause = f"it has peakbench {theirs}, and this is {version('peakbench')}"
        except RayError as error:
            cause = str(error).strip().splitlines()[-1]
        _say(f"node {self._nodes[key].name} is left out: {cause}")
        self._unfit.add(key)
        self._drop(key)

    def _finished(
        self, key: str, turn: _Turn[Job], answer: "asyncio.Future[Any]"
    ) -> FinishedJob[Job, Result] | None:
        name = self._nodes[key].name
        try:
            result = answer.result()
        except RayTaskError as error:
            self.error = self.error or error
        except RayError:  # The node or the process died. If the node lives, it is taken anew.
            self._drop(key)
            if turn.starts < MOST_STARTS:
                _say(f"node {name} was lost in the middle of a job, which starts again")
                self._waiting.appendleft(turn)
            else:
                cause = f"one job lost its node {MOST_STARTS} times, last {name}; it may be out of memory"
                self.error = self.error or PeakBenchError(cause)
        else:
            if not isinstance(result, UserFacingError):
                return FinishedJob(turn.job, result, name)
            self.error = self.error or result.error(name)
        return None

    def _drop(self, key: str) -> None:
        node = self._nodes.pop(key)
        if node.awaited:
            node.awaited.cancel()
        ray.kill(node.tenant)


def _say(text: str) -> None:
    print(f"note: {text}", file=sys.stderr, flush=True)
