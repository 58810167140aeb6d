"""The GPU memory of a set of processes, through NVIDIA's management library."""

from collections.abc import Collection
from functools import cache
from importlib import import_module

from peakbench.system.process_tree import MB


@cache
def gpu_problem() -> str | None:
    """Why GPU memory cannot be measured here; None if it can."""
    try:
        nvml = import_module("pynvml")
    except ImportError:
        return "nvidia-ml-py is not installed (it comes with peakbench[gpu])"
    try:
        nvml.nvmlInit()
        return None if nvml.nvmlDeviceGetCount() else "no NVIDIA GPU was found"
    except nvml.NVMLError as error:
        return f"no NVIDIA GPU was found ({error})"


def gpu_mb(pids: Collection[int]) -> float | None:
    """None where there is no GPU, or its driver does not say what each process holds."""
    if gpu_problem():
        return None
    nvml = import_module("pynvml")
    held = {}
    try:
        for index in range(nvml.nvmlDeviceGetCount()):
            device = nvml.nvmlDeviceGetHandleByIndex(index)
            users = nvml.nvmlDeviceGetComputeRunningProcesses(device)
            for user in users + nvml.nvmlDeviceGetGraphicsRunningProcesses(device):
                if user.pid in pids:
                    held[index, user.pid] = user.usedGpuMemory
    except nvml.NVMLError:
        return None
    return None if None in held.values() else sum(held.values()) / MB
