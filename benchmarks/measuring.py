"""What every row shares: measuring a command, and stating a figure beside its peer and its target."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from statistics import median
from typing import NamedTuple

PEAKBENCH = Path(sys.executable).with_name("peakbench")
INSPECT = Path(sys.executable).with_name("inspect")


class Finding(NamedTuple):
    work: str
    ours: str
    beside: str = ""
    target: str = ""
    met: bool = True


class Usage(NamedTuple):
    seconds: float
    cpu_s: float
    peak_mb: float


def usage_of(*command: object, folder: Path, **variables: str) -> Usage:
    """Of the whole command, start-up included, with an empty cache of optima."""
    with tempfile.TemporaryDirectory(dir=folder) as cache:
        own = {"PEAKBENCH_CACHE": cache, "XDG_DATA_HOME": cache, **variables}
        launcher = [sys.executable, "-S", Path(__file__).with_name("usage.py"), *map(str, command)]
        printed = subprocess.check_output(launcher, cwd=folder, env=os.environ | own)
    status, *figures = map(float, printed.split())
    if status:
        sys.exit(f"exit status {status:.0f} from {' '.join(map(str, command))}")
    return Usage(*figures)


def typical(usages: Iterable[Usage]) -> Usage:
    return Usage(*map(median, zip(*usages, strict=True)))


def at_most(work: str, ours: float, theirs: float, share: float, form: str, peer: str) -> Finding:
    """Ours must be no more than `share` times theirs."""
    figure = f"{form.format(ours)} ({ours / theirs:.2f} times)"
    target = f"at most {share:.3g} times"
    return Finding(work, figure, f"{peer}: {form.format(theirs)}", target, ours <= share * theirs)


def timed(work: str, seconds: float, max_ratio: float) -> Finding:
    """States a time that has no peer as a multiple of a fixed piece of work, so it holds on any machine."""
    return at_most(work, seconds, reference_seconds(), max_ratio, "{:.2f} s", "the reference work")


def reference_seconds() -> float:
    """Times the reference work: writing and parsing 10,000 small records as indented JSON, ten times."""
    records = [{"id": f"step-{n}", "needs": [str(n - 1)], "demand": {"cpu": n / 7}} for n in range(10_000)]
    times = []
    for _ in range(3):
        began = time.perf_counter()
        for _ in range(10):
            json.loads(json.dumps(records, indent=1))
        times.append(time.perf_counter() - began)
    return median(times)


def under(work: str, ours: float, limit: float, form: str) -> Finding:
    """States a size, which must be below `limit`."""
    return Finding(work, form.format(ours), "", f"under {form.format(limit)}", ours < limit)
