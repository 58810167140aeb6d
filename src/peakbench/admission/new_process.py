"""Decides whether a workflow's call should start a new process, or wait for a busy one of its server."""

from collections.abc import Sequence

from peakbench.admission.accounts import CallAccount, ProcessAccount
from peakbench.admission.waiting_calls import WaitingCalls

_STARTUPS_OF_WORK = 1.5
"""More than one start-up, since a start-up also takes a core from the calls that run."""


def pays_off(call: CallAccount, busy: Sequence[ProcessAccount], waiting: WaitingCalls) -> bool:
    """Whether the server's `busy` processes have so much other work that a new one would be ready first."""
    server, model = busy[0].server, busy[0].model

    def expected_s(one: CallAccount) -> float:
        return model.expected_s(one.request.get("tool", ""), one.input_mb)

    enough_s = _STARTUPS_OF_WORK * model.startup_s * len(busy)
    # A call that is late is expected to need as long again, so that none waits for ever behind it.
    work_s = sum([abs(expected_s(one) - one.age_s) for process in busy for one in process.calls])
    for first in waiting.firsts():
        if work_s >= enough_s:
            break
        if first.request.get("server") == server:
            work_s += (waiting.count_like(first) - (first is call)) * expected_s(first)
    return work_s >= enough_s
