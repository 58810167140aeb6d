"""Jobs on a Ray cluster. Ray's own retries are off: a job whose node dies is handed out again from here."""

import asyncio
import logging
import math
import socket
import sys
import time
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from importlib.metadata import version
from itertools import islice
from typing import Any, Generic, cast
from urllib.parse import urlsplit

import ray
from ray.exceptions import RayTaskError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from peakbench.cluster import Cluster, FinishedJob, Job, Result, current_node
from peakbench.core.errors import InputError, PeakBenchError

MAX_STARTS = 3
"""How often one job is started. It may itself be what kills its nodes."""
_LOOK_FOR_NODES_S = 2
_WAIT_S = 30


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
    """Refuses a wrong address at once. Ray would try it for minutes, or start a cluster of its own."""
    try:
        place = urlsplit(f"//{address}")
        if place.path or not (place.hostname and place.port):
            raise ValueError(address)
        socket.create_connection((place.hostname, place.port), _WAIT_S).close()
    except ValueError:
        raise InputError(f"--ray {address!r}: expected auto, or the head's HOST:PORT") from None
    except OSError as error:
        raise InputError(f"--ray {address}: no cluster answers there ({error.strerror or error})") from None


class RayCluster(Cluster):
    async def map(
        self, work: Callable[[Job], Awaitable[Result]], jobs: Iterable[Job]
    ) -> AsyncIterator[FinishedJob[Job, Result]]:
        dispatcher = _Dispatcher(work, jobs)
        try:
            while dispatcher.start_jobs():
                async for done in dispatcher.finished_jobs():
                    yield done
        finally:
            for node in list(dispatcher.nodes.values()):
                dispatcher.release(node)
        if dispatcher.error:
            raise dispatcher.error


class NodeWorker:
    """The actor on a node. It holds all of the node's processors, so Ray places no other work there."""

    def version(self) -> str:
        return version("peakbench")

    def run(self, node: str, work: Callable[[Any], Coroutine[Any, Any, Any]], job: Any) -> Any:
        """Runs a job in the main thread. An error for the user is returned, or Ray would add a traceback."""
        current_node.set(node)
        try:
            return asyncio.run(work(job))
        except (PeakBenchError, OSError) as error:
            kind = InputError if isinstance(error, InputError) else PeakBenchError
            return kind(f"on node {node}: {error}")


@dataclass
class _Node:
    id: str
    name: str
    worker: Any
    answer: "asyncio.Future[Any] | None"
    """Its version at first, and later its job's result. None while it is free."""
    running: tuple[Any, int] | None = None
    """Its job, and how often that was started before."""


class _Dispatcher(Generic[Job, Result]):
    """The state of one `RayCluster.map`."""

    def __init__(self, work: Callable[[Job], Awaitable[Result]], jobs: Iterable[Job]) -> None:
        self.error: Exception | None = None
        self.nodes: dict[str, _Node] = {}
        self._work, self._new_jobs = work, ((job, 0) for job in jobs)
        self._waiting: deque[tuple[Job, int]] = deque()
        self._unfit: set[str] = set()
        self._tell_of_wait_at = time.monotonic() + _WAIT_S

    def start_jobs(self) -> bool:
        """Gives each free node a job, and says whether there is anything to wait for."""
        for node in self.nodes.values():
            if node.answer is None and self._has_next_job():
                node.running = job, _ = self._waiting.popleft()
                node.answer = asyncio.ensure_future(node.worker.run.remote(node.name, self._work, job))
        if any(node.running for node in self.nodes.values()):
            self._tell_of_wait_at = time.monotonic() + _WAIT_S
        elif not self._has_next_job():
            return False
        elif time.monotonic() > self._tell_of_wait_at:
            self._tell_of_wait_at = math.inf
            _say("waiting for a node on which nothing else holds a CPU")
        self._reserve_new_nodes()
        if not self.nodes:
            raise PeakBenchError("the cluster has no node that can run a job; the same command resumes")
        return True

    async def finished_jobs(self) -> AsyncIterator[FinishedJob[Job, Result]]:
        """Waits briefly for the nodes' answers, and yields the jobs that have succeeded."""
        answers = {node.answer: node for node in self.nodes.values() if node.answer}
        done, _ = await asyncio.wait(answers, timeout=_LOOK_FOR_NODES_S, return_when=asyncio.FIRST_COMPLETED)
        for answer in done:
            node = answers[answer]
            running, node.answer, node.running = node.running, None, None
            if running is None:
                self._check_version(node, answer)
            elif isinstance(result := answer.exception() or answer.result(), RayTaskError | PeakBenchError):
                self.error = self.error or result
            elif isinstance(result, Exception):  # The node or the process died.
                self._start_again(node, *running)
            else:
                yield FinishedJob(running[0], cast(Result, result), node.name)

    def release(self, node: _Node) -> None:
        del self.nodes[node.id]
        if node.answer:
            node.answer.cancel()
        ray.kill(node.worker)

    def _has_next_job(self) -> bool:
        if not (self.error or self._waiting):
            self._waiting.extend(islice(self._new_jobs, 1))
        return bool(self._waiting) and not self.error

    def _reserve_new_nodes(self) -> None:
        """Starts a worker on each new node. One that others are using answers once they have left it."""
        for found in ray.nodes():  # type: ignore[no-untyped-call]
            key, resources = found["NodeID"], found["Resources"]
            if found["Alive"] and resources.get("CPU") and key not in self.nodes and key not in self._unfit:
                actor: Any = ray.remote(NodeWorker).options(
                    num_cpus=resources["CPU"],
                    num_gpus=resources.get("GPU", 0),
                    scheduling_strategy=NodeAffinitySchedulingStrategy(key, soft=False),
                )
                worker, name = actor.remote(), f"{found['NodeName']} ({key[:8]})"
                self.nodes[key] = _Node(key, name, worker, asyncio.ensure_future(worker.version.remote()))

    def _check_version(self, node: _Node, answer: "asyncio.Future[Any]") -> None:
        if error := answer.exception():
            cause = str(error).strip().rpartition("\n")[2]
        elif answer.result() == version("peakbench"):
            return
        else:
            cause = f"it has peakbench {answer.result()}, and this is {version('peakbench')}"
        _say(f"node {node.name} is left out: {cause}")
        self._unfit.add(node.id)
        self.release(node)

    def _start_again(self, node: _Node, job: Job, earlier_starts: int) -> None:
        self.release(node)  # If the node still lives, it is reserved anew.
        if earlier_starts + 1 < MAX_STARTS:
            _say(f"node {node.name} was lost in the middle of a job, which starts again")
            self._waiting.appendleft((job, earlier_starts + 1))
        else:
            cause = f"one job lost its node {MAX_STARTS} times, last {node.name}; it may be out of memory"
            self.error = self.error or PeakBenchError(cause)


def _say(text: str) -> None:
    print(f"note: {text}", file=sys.stderr, flush=True)
