"""From samples to the figures and tags that stand for a step or a tool."""

from collections.abc import Callable, Mapping, Sequence
from statistics import median

from peakbench.workflow.measurement import Sample

MEMORY_HEAVY_MB = 100
CPU_HEAVY_S = 0.5
NETWORK_HEAVY_MB = 1
DISK_HEAVY_MB = 10
FAN_OUT_PROCESSES = 2

_Combine = Callable[[list[float]], float]


def median_sample(samples: Sequence[Sample]) -> Sample:
    """Each figure's median, over the samples that have it."""
    return _combined(samples, median)


def greatest_sample(samples: Sequence[Sample]) -> Sample:
    return _combined(samples, max)


def median_amounts(amounts: Sequence[Mapping[str, float]]) -> dict[str, float]:
    return _by_resource(amounts, median)


def resource_tags(sample: Sample, processes: int = 1) -> tuple[str, ...]:
    """Tags a call by what it uses. One whose CPU or memory is unknown is never called lightweight."""
    total = {name: rate * max(sample.duration_s, 0.1) for name, rate in sample.demand.items()}
    earned = {
        "memory-heavy": sample.demand.get("memory_mb", 0) >= MEMORY_HEAVY_MB,
        "cpu-heavy": total.get("cpu", 0) >= CPU_HEAVY_S,
        "network-heavy": total.get("network_mb_s", 0) >= NETWORK_HEAVY_MB,
        "disk-io-heavy": total.get("disk_mb_s", 0) >= DISK_HEAVY_MB,
        "process-fan-out": processes >= FAN_OUT_PROCESSES,
    }
    tags = tuple(tag for tag, applies in earned.items() if applies)
    return tags or (("lightweight",) if {"cpu", "memory_mb"} <= sample.demand.keys() else ())


def _combined(samples: Sequence[Sample], combine: _Combine) -> Sample:
    retained = [sample.retained_mb for sample in samples if sample.retained_mb is not None]
    peaks = [sample.peak_cpu for sample in samples if sample.peak_cpu is not None]
    return Sample(
        duration_s=combine([sample.duration_s for sample in samples]),
        demand=_by_resource([sample.demand for sample in samples], combine),
        retained_mb=combine(retained) if retained else None,
        peak_cpu=combine(peaks) if peaks else None,
        disturbed=any(sample.disturbed for sample in samples),
    )


def _by_resource(amounts: Sequence[Mapping[str, float]], combine: _Combine) -> dict[str, float]:
    resources = dict.fromkeys(resource for each in amounts for resource in each)
    return {name: combine([each[name] for each in amounts if name in each]) for name in resources}
