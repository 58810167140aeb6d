"""`peakbench budget`."""

from typing import Annotated

import typer


def command(
    capacity: Annotated[
        str | None,
        typer.Argument(
            metavar="[CAPACITY]",
            help="The new budget, such as cpu=6,memory_mb=12000, or `default`: the cores and 90% of the "
            "memory that other programs leave.",
        ),
    ] = None,
    enforce: Annotated[
        bool, typer.Option("--enforce", help="End a call or command that outgrows the whole memory budget.")
    ] = False,
) -> None:
    """Show or set the budget that all of this machine's wrapped servers and admitted commands share."""
    from peakbench.daemon.budget import Budget, read_budget
    from peakbench.daemon.link import state_folder
    from peakbench.daemon.status import read_status
    from peakbench.workflow.capacity import Capacity
    from peakbench.workflow.wording import limits

    if capacity:
        given = Capacity() if capacity == "default" else Capacity.parse(capacity)
        Budget(capacity=given, enforce=enforce).save()
    elif enforce:
        Budget(capacity=read_budget().capacity, enforce=True).save()
    budget, now = read_budget(), Capacity.parse(read_status(bool(capacity) or enforce)["capacity"])
    whole = budget.capacity.over(now)
    print(f"The budget is {limits(whole.limits, whole.windows_s)} ({whole}).")
    if "memory_mb" not in budget.capacity.limits:
        print("Its memory follows what other programs leave.")
    elif whole != now:
        print(f"Other programs leave room for only {now.limits['memory_mb']:,.0f} MB of that now.")
    print(f"A call that outgrows it is {'ended' if budget.enforce else 'not ended'}.")
    print(f"Traces are in {state_folder()}/traces.")
