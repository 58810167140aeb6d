"""Asks the daemon what runs and what waits, without ever starting one."""

from contextlib import closing
from typing import Any

from peakbench.core.errors import PeakBenchError
from peakbench.daemon.budget import read_budget
from peakbench.daemon.link import DaemonLink


def read_status(budget_changed: bool = False) -> dict[str, Any]:
    """Return what `top --json` prints. With `budget_changed`, the daemon first reads its budget again."""
    try:
        with closing(DaemonLink(may_start=False)) as link:
            link.send("budget" if budget_changed else "status")
            while not (messages := link.receive()):
                pass
            return {key: value for key, value in messages[0].items() if key != "type"}
    except (FileNotFoundError, ConnectionError):
        budget = read_budget()
        limits = {"capacity": budget.in_force().to_data(), "enforce": budget.enforce}
        return {"pid": None, **limits, "used": {}, "servers": [], "running": [], "waiting": []}
    except OSError as error:
        raise PeakBenchError(f"the daemon cannot be reached ({error})") from None
