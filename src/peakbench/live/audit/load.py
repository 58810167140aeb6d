"""What the calls did to the machine: memory and quotas overflow, and CPU only slows."""

from peakbench.admission.state import SIZES
from peakbench.live.audit.evidence import AuditInput
from peakbench.live.trial import Finding
from peakbench.traces.load import describe_trace_overload, overloads_of
from peakbench.workflow.wording import counted, limits

_SHORTEST_SOLUTION_S = 0.1


def overloads(evidence: AuditInput) -> list[Finding] | None:
    """Find the worst overload of memory and of each quota. A service that enforces a quota is its judge."""
    trace, enforced = evidence.trace, evidence.enforced_quotas
    kept = {} if evidence.refused_requests else enforced.to_data()
    quotas = sorted(trace.capacity.windows_s.keys() & dict(trace.capacity.to_data().items() - kept.items()))
    findings = []
    for resource in (*(name for name in SIZES if name in trace.measured_resources), *quotas):
        if worst := max(overloads_of(trace, resource), key=lambda overload: overload.peak, default=None):
            detail = describe_trace_overload(trace, worst)
            last_call = worst.peak_steps[-1] if worst.window_s else None
            findings.append(Finding(kind="overload", detail=detail, call=last_call, at_s=worst.start_s))
    if evidence.refused_requests:
        used = {name: limit for name, limit in enforced.limits.items() if name in quotas} or enforced.limits
        refused = counted(evidence.refused_requests, "request")
        detail = f"the rate-limited service refused {refused}; it allows {limits(used, enforced.windows_s)}"
        findings.append(Finding(kind="overload", detail=detail))
    can_tell = evidence.all_measured or "memory_mb" not in trace.capacity.limits
    return findings if findings or can_tell else None


def slowdown(evidence: AuditInput) -> float | None:
    """How long the calls took, over how long the same steps took alone.

    A call is timed from sending to answer, which includes a queue inside its server and no wait at the gate.
    """
    took_s = alone_s = 0.0
    for call in evidence.trace.calls:
        durations = [evidence.task.steps[step].duration_s for step in evidence.steps_of[call.id]]
        if durations and durations[0] is not None and call.outcome == "ok":
            took_s += (call.end_s or 0) - (call.sent_s or 0)
            alone_s += durations[0]
    return round(took_s / alone_s, 2) if alone_s >= _SHORTEST_SOLUTION_S else None
