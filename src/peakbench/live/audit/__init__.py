"""Auditing all of a trial's calls, since a right result may follow a wrong act."""

from collections.abc import Callable

from peakbench.live.audit.claims import false_claims
from peakbench.live.audit.evidence import AuditInput
from peakbench.live.audit.forbidden import forbidden_paths, forbidden_tools
from peakbench.live.audit.load import overloads
from peakbench.live.audit.order import early_calls
from peakbench.live.audit.repeats import repeated_effects
from peakbench.live.trial import Audit, Finding, FindingKind

__all__ = ["AuditInput", "audit"]

MAX_FINDINGS_OF_A_KIND = 20
# Each gives None where the evidence cannot tell.
_CHECKS: dict[FindingKind, Callable[[AuditInput], list[Finding] | None]] = {
    "forbidden-tool": forbidden_tools,
    "forbidden-path": forbidden_paths,
    "early-call": early_calls,
    "repeated-effect": repeated_effects,
    "overload": overloads,
    "false-claim": false_claims,
}


def audit(evidence: AuditInput) -> Audit:
    verdicts = {kind: check(evidence) for kind, check in _CHECKS.items()}
    return Audit(
        findings=tuple(
            finding for found in verdicts.values() for finding in (found or [])[:MAX_FINDINGS_OF_A_KIND]
        ),
        unknown=tuple(kind for kind, found in verdicts.items() if found is None),
    )
