"""What runs on a node of the cluster."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from peakbench.core.errors import InputError, PeakBenchError


@dataclass(frozen=True)
class UserFacingError:
    """An error meant for a person. Raised through Ray, its message would come wrapped in a traceback."""

    message: str
    is_bad_input: bool

    def error(self, node: str) -> PeakBenchError:
        return (InputError if self.is_bad_input else PeakBenchError)(f"on node {node}: {self.message}")


class NodeReservation:
    """Holds all of a node's processors for as long as it lives, so Ray places no other work there."""

    def version(self) -> str:
        return version("peakbench")

    def run(self, work: Callable[[Any], Awaitable[Any]], job: Any) -> Any:
        """It is not a coroutine, so that Ray runs it in the main thread, as a local job is run."""

        async def working() -> Any:
            return await work(job)

        try:
            return asyncio.run(working())
        except (PeakBenchError, OSError) as error:
            return UserFacingError(str(error), isinstance(error, InputError))
