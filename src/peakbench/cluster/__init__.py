"""Running jobs on this machine or, given an address, on the nodes of a Ray cluster.

A job and its result are pickled on their way, and no folder is shared: a job carries all that it needs, and
its result all that is to be kept. The caller stores each result as it arrives, so a node's death loses only
the job that was running there, which starts again on another.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from peakbench.cluster.jobs import Cluster, FinishedJob, ThisMachine
from peakbench.core.errors import InputError

__all__ = ["Cluster", "FinishedJob", "ThisMachine", "open_cluster"]


@contextmanager
def open_cluster(address: str | None) -> Iterator[Cluster]:
    """While a Ray cluster is open, `sys.stdout` is standard error."""
    if address is None:
        yield ThisMachine()
        return
    if not find_spec("ray"):
        raise InputError("--ray needs Ray: pip install 'peakbench[ray]'")
    from peakbench.cluster.on_ray import connected

    with connected(address) as cluster:
        yield cluster
