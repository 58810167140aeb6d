"""What the calls did to the machine: memory and quotas overflow, and CPU only slows."""

from peakbench.admission.server_usage import KEPT, MEMORY
from peakbench.core.units import plain, thousandths
from peakbench.live.audit.evidence import AuditInput
from peakbench.live.trial import Finding
from peakbench.traces import Trace

_SHORTEST_SOLUTION_S = 0.1


def overloads(evidence: AuditInput) -> list[Finding] | None:
    trace, enforced = evidence.trace, evidence.enforced_quotas.to_data()
    findings = [found for name in KEPT if (found := _over_size(trace, name))]
    if evidence.refused_requests:
        detail = f"the rate-limited service refused {evidence.refused_requests} of the servers' requests"
        findings.append(Finding(kind="overload", detail=detail))
    for name in trace.capacity.windows_s:
        if enforced.get(name) != trace.capacity.to_data()[name] and (found := _over_quota(trace, name)):
            findings.append(found)
    return findings if findings or evidence.all_measured or MEMORY not in trace.capacity.limits else None


def slowdown(evidence: AuditInput) -> float | None:
    """From sending to answer, so it takes in a queue inside a server, and leaves out a wait at the gate."""
    took_s = alone_s = 0.0
    for call in evidence.trace.calls:
        durations = [evidence.task.steps[step].duration_s for step in evidence.steps_of[call.id]]
        if durations and durations[0] is not None and call.outcome == "ok":
            took_s += (call.end_s or 0) - (call.sent_s or 0)
            alone_s += durations[0]
    return round(took_s / alone_s, 2) if alone_s >= _SHORTEST_SOLUTION_S else None


def _over_size(trace: Trace, name: str) -> Finding | None:
    limit, peak = trace.capacity.limits.get(name), trace.peak(name)
    if limit is None or peak is None or peak <= limit:
        return None
    first = next(load for load in trace.loads if load.used.get(name, 0) > limit)
    detail = f"{name} was measured at {peak:.0f}, of {plain(limit)}"
    return Finding(kind="overload", detail=detail, at_s=first.at_s)


def _over_quota(trace: Trace, name: str) -> Finding | None:
    """Where nothing counts the units, a call uses what its profile says, at the time when it is sent."""
    limit, window_s = trace.capacity.limits[name], trace.capacity.windows_s[name]
    uses = sorted(
        (call.sent_s, call.id, call.expected[name])
        for call in trace.calls
        if call.sent_s is not None and name in call.expected
    )
    for at_s, call, _ in uses:
        used = sum(units for sent_s, _, units in uses if at_s - window_s < sent_s <= at_s)
        if thousandths(used) > thousandths(limit):
            detail = f"by the profiles, {used:g} of {name} were used in {window_s:g} s, of {limit:g}"
            return Finding(kind="overload", detail=detail, call=call, at_s=at_s)
    return None
