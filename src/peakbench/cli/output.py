"""What commands print, and where they may write."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from peakbench.core.errors import InputError, printable

INTERRUPTED = 130
"""The exit status after a signal."""


def say(text: str, file: TextIO | None = None) -> None:
    """Prints text with its control characters escaped, on standard error unless `file` is given."""
    print("\n".join(map(printable, text.split("\n"))), file=file or sys.stderr, flush=True)


def show_log(wanted: bool) -> bool:
    """The callback of --verbose: prints all that PeakBench's own modules log on standard error.

    Other libraries' logs stay off, since they may hold keys.
    """
    if wanted:
        import logging

        class Escaping(logging.Formatter):
            def format(self, record: logging.LogRecord) -> str:
                return printable(super().format(record))

        handler = logging.StreamHandler()
        handler.setFormatter(Escaping("%(asctime)s %(name)s: %(message)s", "%H:%M:%S"))
        log = logging.getLogger("peakbench")
        log.handlers, log.propagate = [handler], False
        log.setLevel(logging.DEBUG)
    return wanted


def print_json(value: object) -> None:
    json.dump(value, sys.stdout, indent=2)  # In pieces, since a report on many records is large.
    print()


@contextmanager
def progress_bar(title: str, wanted: bool = True) -> Iterator[Callable[[int, int, float | None], None]]:
    """Yields a function to call with what is done, its total and the money spent. Shown at a terminal."""
    from rich import progress as bars
    from rich.console import Console

    screen = Console(stderr=True)
    columns = (bars.BarColumn(), bars.MofNCompleteColumn(), bars.TimeRemainingColumn(), "{task.description}")
    quiet = not screen.is_terminal or not wanted
    with bars.Progress(title, *columns, console=screen, transient=True, disable=quiet) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total, spent: bar.update(
            task, completed=done, total=total, description="" if spent is None else f"${spent:.2f}"
        )


def check_targets(html: Path | None, export: Path | None, sources: Sequence[Path]) -> None:
    """Refuses a place for a page or an export that cannot take it, or where it would replace an input."""
    inputs = [path.resolve() for path in sources]
    if html and html.is_dir():
        raise InputError(f"--html {html}: this is a folder; name a file, such as {html / 'report.html'}")
    if html and html.suffix in (".json", ".jsonl") and set(html.resolve().parents) & set(inputs):
        raise InputError(f"--html {html}: this could replace a file of the run; end the name in .html")
    if html and html.resolve() in inputs:
        raise InputError(f"--html {html}: this would replace an input; end the name in .html")
    if export and export.exists() and not export.is_dir():
        raise InputError(f"--export {export}: this is a file, and the export needs a folder")
