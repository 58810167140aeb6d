"""What a model is told when the budget touches its call: what happened, and what it can do about that."""

CLOSED = "Not started: the gate is closed."
_RAISE_BUDGET = "ask the user to raise the budget (--capacity)"
RAISE_MACHINE_BUDGET = "ask the user to raise the budget (`peakbench budget`)"
_SHARED = "The server was serving {} calls. Try again: this time they will be spaced out."
SERVER_KILLED = (
    "The server was killed, most likely for lack of memory. Try again, with less input if it recurs."
)
NEEDS_HANDSHAKE = (
    "This server asks its question in a way that revision 2026-07-28 of MCP does not allow. Ask the user to "
    'add "peakbench": {"handshake": true} to its entry in the gate\'s file.'
)


def queue_full(count: int) -> str:
    return f"Not started: {count} calls are waiting already. Wait, then try again with fewer at once."


def waited_too_long(seconds: float, reason: str) -> str:
    return f"Not started: it waited {seconds:g} s for {reason}. Try again later, with fewer calls at once."


def too_big_for_machine(needed_mb: float, machine_mb: float, held_mb: dict[str, float]) -> str:
    holders = ", ".join(f"{name!r} ({size:.0f} MB)" for name, size in held_mb.items())
    advice = f", or release what these servers hold: {holders}" if holders else ""
    return (
        f"Not started: this tool needs {needed_mb:.0f} MB of memory, and the machine's {machine_mb:.0f} MB "
        f"cannot spare that. Waiting will not help. Use another tool{advice}."
    )


def ended(peak_mb: float, budget_mb: float, crowd: int, remedy: str = _RAISE_BUDGET) -> str:
    advice = _SHARED.format(crowd) if crowd > 1 else f"Give it a smaller input, or {remedy}."
    return (
        f"This call was ended, because its server reached {max(peak_mb, budget_mb):.0f} MB and outgrew the "
        f"memory budget of {budget_mb:.0f} MB. {advice}"
    )


def command_ended(size_mb: float, budget_mb: float) -> str:
    return (
        f"this command was ended, because it reached {size_mb:.0f} MB and outgrew the memory budget of "
        f"{budget_mb:.0f} MB. Give it less to do at once, or ask the user to raise `peakbench budget`."
    )


def killed(peak_mb: float, budget_mb: float) -> str:
    return (
        f"The system killed this call for lack of memory. Its server had at least {peak_mb:.0f} MB, and the "
        f"budget is {budget_mb:.0f} MB. A second try gets more room; if it fails, give less input."
    )


def over_budget(peak_mb: float, budget_mb: float, crowd: int) -> str:
    alone = f"Such a call may be killed: use a smaller input, or {_RAISE_BUDGET}."
    advice = f"It was serving {crowd} calls; later ones will be spaced out." if crowd > 1 else alone
    return (
        f"During this call its server took {peak_mb:.0f} MB, over the memory budget of {budget_mb:.0f} MB. "
        + advice
    )


def budget_below_idle(idle_mb: float, budget_mb: float) -> str:
    return (
        f"The idle servers take {idle_mb:.0f} MB, over the memory budget of {budget_mb:.0f} MB, so calls run "
        f'one at a time. To end that, {_RAISE_BUDGET} or to mark servers "stateful": false.'
    )
