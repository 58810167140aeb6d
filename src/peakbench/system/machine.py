"""Where and how figures were measured, in words that name no host, user or path."""

import os
import platform
import re
from contextlib import suppress
from functools import cache

from peakbench.system.process_tree import read_proc

METHOD = (
    "Each call ran alone. Duration: from the request's writing to the answer's arrival. CPU: the kernel's "
    "clocks for the server's process tree, exited children included, over max(duration, 0.1 s). Memory: the "
    "tree's summed resident size, read every 10 ms with the kernel's high-water marks, above a fresh idle "
    "server's. Disk: bytes read from or written to storage. Network: all traffic in the server's network, "
    "which outside a sandbox is the whole machine's."
)


@cache
def describe_machine() -> str:
    model = platform.machine()
    with suppress(OSError):
        if found := re.search(r"model name\s*: (.+)", read_proc("cpuinfo").decode()):
            model = f"{found[1].strip()}, {model}"
    memory_gb = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    kernel = ".".join(platform.release().split(".")[:2])
    return f"{os.cpu_count()} cores ({model}), {memory_gb:.0f} GB of memory, {platform.system()} {kernel}"
