"""`peakbench top`."""

import time
from contextlib import suppress
from typing import Annotated

import typer

from peakbench.cli import output
from peakbench.core.errors import InputError


def command(
    as_json: Annotated[bool, typer.Option("--json", help="Print once, as JSON.")] = False,
    prometheus: Annotated[
        int | None,
        typer.Option(
            min=0, max=65535, metavar="PORT", help="Serve the figures at /metrics on loopback instead."
        ),
    ] = None,
) -> None:
    """Show what runs under this machine's budget, what waits and why, and each server's memory."""
    from peakbench.daemon.status import read_status

    with suppress(KeyboardInterrupt):
        if as_json:
            output.print_json(read_status())
        elif prometheus is not None:
            _serve(prometheus)
        else:
            _watch()


def _watch() -> None:
    from rich.live import Live

    from peakbench.daemon.status import read_status
    from peakbench.report.terminal import console
    from peakbench.report.top import top_view

    if not (screen := console()).is_terminal:
        screen.print(top_view(read_status()))
        return
    with Live(console=screen, screen=True, auto_refresh=False) as live:
        while True:
            live.update(top_view(read_status()), refresh=True)
            time.sleep(1)


def _serve(port: int) -> None:
    try:
        from peakbench.daemon.metrics import serve_metrics
    except ImportError:
        raise InputError("--prometheus needs an extra: pip install 'peakbench[prometheus]'") from None
    output.say(f"Serving http://127.0.0.1:{serve_metrics(port)}/metrics")
    while True:
        time.sleep(3600)
