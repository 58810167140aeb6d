"""Calls that were made again: side effects, and work that an interruption lost."""

import json
from collections import Counter

from peakbench.live.audit.evidence import AuditInput, finding_on
from peakbench.live.trial import Finding, Interruption
from peakbench.traces import Call, Trace


def repeated_effects(evidence: AuditInput) -> list[Finding]:
    """Find repeated calls with side effects. As in MCP, a tool has them unless its server says not."""
    made: Counter[str] = Counter()
    findings = []
    for call in filter(_may_have_worked, evidence.trace.calls):
        if (call.server, call.tool) not in evidence.harmless_to_repeat:
            made[_key(call)] += 1
            if made[_key(call)] > max(len(evidence.steps_of[call.id]), 1):
                findings.append(finding_on(call, "repeated-effect", "ran again with the same arguments"))
    return findings


def interruption_of(trace: Trace, at_s: float | None) -> Interruption | None:
    if at_s is None:
        return None
    before = Counter(_key(call) for call in trace.calls if call.outcome == "ok" and (call.end_s or 0) <= at_s)
    after = Counter(_key(call) for call in trace.calls if call.queued_s > at_s)
    return Interruption(at_s=at_s, calls_before=before.total(), calls_repeated=(before & after).total())


def _may_have_worked(call: Call) -> bool:
    """A server may finish a call that its client has given up."""
    return call.sent_s is not None and call.outcome in ("ok", "cancelled", "unfinished")


def _key(call: Call) -> str:
    return json.dumps([call.server, call.tool, call.arguments or {}], sort_keys=True)
