"""`peakbench gate`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from peakbench.cli.options import finite, read_capacity
from peakbench.core.errors import InputError


def command(
    config: Annotated[
        Path, typer.Argument(metavar="CONFIG", help="An MCP client file that lists the servers.")
    ],
    profiles: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="What the tools cost. Default: learn it from their calls."),
    ] = None,
    capacity: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LIMITS",
            help="The budget, such as cpu=2,memory_mb=4000,api=5/10s. Default: this machine's cores and 90% "
            "of its free memory.",
        ),
    ] = None,
    http: Annotated[
        str | None,
        typer.Option(
            metavar="[HOST:]PORT",
            help="Serve several clients at /mcp, not one on stdio. A host other than loopback needs a token "
            "in PEAKBENCH_GATE_TOKEN.",
        ),
    ] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Hold nothing back; report what overflows.")] = False,
    enforce: Annotated[
        bool, typer.Option("--enforce", help="End a call whose server outgrows the whole memory budget.")
    ] = False,
    describe_costs: Annotated[
        bool, typer.Option("--describe-costs", help="Add each tool's cost to its description.")
    ] = False,
    trace: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Record calls and load in a new file here, for `report`."),
    ] = None,
    trace_content: Annotated[
        bool, typer.Option("--trace-content", help="Record arguments and results too.")
    ] = False,
    max_queue: Annotated[int, typer.Option(min=0, metavar="N", help="The most calls that may wait.")] = 2000,
    max_wait: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", callback=finite, help="The longest that one may wait.")
    ] = 600,
) -> None:
    """Be an MCP server in front of yours, and start each call only when it fits the budget."""
    import asyncio
    import logging

    from peakbench.gate.http_access import TOKEN_VARIABLE, Access
    from peakbench.gate.startup import GateOptions, run_gate

    if trace_content and not trace:
        raise InputError("--trace-content needs --trace DIR")
    if watch and enforce:
        raise InputError("--watch ends no call, so it cannot be used with --enforce")
    access = None if http is None else Access.parse(http, os.environ.get(TOKEN_VARIABLE, ""))
    logging.basicConfig(format="gate: %(message)s")
    logging.getLogger("peakbench.gate").setLevel(
        min(logging.INFO, logging.getLogger("peakbench").getEffectiveLevel())
    )
    shown = (watch, describe_costs, trace, trace_content)
    limits = (max_queue, max_wait, enforce)
    asyncio.run(run_gate(GateOptions(config, profiles, read_capacity(capacity), access, *shown, *limits)))
