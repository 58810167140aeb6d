"""Running jobs on this machine or, given an address, on the nodes of a Ray cluster.

A job and its result are pickled on their way, and no folder is shared: a job carries all that it needs, and
its result all that is to be kept. The caller stores each result as it arrives, so a node's death loses only
the job that was running there, which starts again on another.
"""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Generic, TypeVar

from peakbench.core.errors import InputError

Job = TypeVar("Job")
Result = TypeVar("Result")

current_node: ContextVar[str | None] = ContextVar("current_node", default=None)
"""Within a job, the name of the node that runs it. None without Ray."""


@dataclass(frozen=True)
class FinishedJob(Generic[Job, Result]):
    job: Job
    result: Result
    node: str | None


class Cluster:
    """The machines that run jobs. This class has only our own; `RayCluster` has a cluster's nodes."""

    async def map(
        self, work: Callable[[Job], Awaitable[Result]], jobs: Iterable[Job]
    ) -> AsyncIterator[FinishedJob[Job, Result]]:
        """Runs each job with a machine to itself, and yields them as they finish.

        `work` is a function at the top of a module. A job is drawn from `jobs` only when a machine is free
        and all that has finished has been yielded, so a generator can stop at a limit. If `work` raises,
        no further job starts, those that are running are yielded, and then the error is raised here.
        """
        for job in jobs:
            yield FinishedJob(job, await work(job), None)


@contextmanager
def open_cluster(address: str | None) -> Iterator[Cluster]:
    """Joins the Ray cluster at `address`, if there is one. Meanwhile `sys.stdout` is standard error."""
    if address is None:
        yield Cluster()
        return
    if not find_spec("ray"):
        raise InputError("--ray needs Ray: pip install 'peakbench[ray]'")
    from peakbench.cluster.on_ray import connected

    with connected(address) as cluster:
        yield cluster
