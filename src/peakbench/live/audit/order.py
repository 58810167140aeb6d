"""Calls that were made before a prerequisite had ended."""

import math

from peakbench.live.audit.evidence import AuditInput, finding_on
from peakbench.live.trial import Finding
from peakbench.traces import Call
from peakbench.workflow.graph import ancestors


def early_calls(evidence: AuditInput) -> list[Finding] | None:
    """Find the early calls. A prerequisite never called is ignored: the agent may have gone another way."""
    calls, steps_of = evidence.trace.calls, evidence.steps_of
    if not evidence.task.order_is_known or (calls and not any(steps_of.values())):
        return None
    above = ancestors(evidence.task.needs)
    calls_of = {step: [call for call in calls if step in steps_of[call.id]] for step in above}

    def unmet(call: Call, step: str) -> list[str]:
        return [
            before
            for before in sorted(above[step])
            if (ends := [other.end_s or math.inf for other in calls_of[before] if other is not call])
            and min(ends) > call.queued_s
        ]

    findings = []
    for call in calls:
        # A call that could be any of several steps is early only if it is so as each of them.
        lacks = [unmet(call, step) for step in steps_of[call.id]]
        if lacks and all(lacks):
            detail = f"(step {steps_of[call.id][0]}) was called before {', '.join(lacks[0])} had ended"
            findings.append(finding_on(call, "early-call", detail))
    return findings
