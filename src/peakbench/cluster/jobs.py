"""What a cluster is to those who use it, and the cluster of one machine."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")


@dataclass(frozen=True)
class FinishedJob(Generic[Job, Result]):
    job: Job
    result: Result
    node: str | None
    """The node that ran it. None without a cluster."""


class Cluster(Protocol):
    def map(
        self, work: Callable[[Job], Awaitable[Result]], jobs: Iterable[Job]
    ) -> AsyncIterator[FinishedJob[Job, Result]]:
        """Runs each job with a machine to itself, and yields them as they finish.

        `work` is a function at the top of a module. A job is drawn from `jobs` only when a machine is free
        and all that has finished has been yielded, so a generator can stop at a limit. If `work` raises,
        no further job starts, those that are running are yielded, and then the error is raised here.
        """


class ThisMachine:
    async def map(
        self, work: Callable[[Job], Awaitable[Result]], jobs: Iterable[Job]
    ) -> AsyncIterator[FinishedJob[Job, Result]]:
        for job in jobs:
            yield FinishedJob(job, await work(job), None)
