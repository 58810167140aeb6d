"""The `peakbench` command."""

import io
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from peakbench.cli.output import say
from peakbench.core.errors import InputError, PeakBenchError

# Each name is a module here, whose `command` is a function or a group of subcommands.
COMMANDS = (
    *("run", "report", "explain", "prompts", "score", "schedule", "suite", "import"),
    *("servers", "profile", "build", "synthesize"),
    *("execute", "gate", "adopt"),
    "live",
    "compare",
    "harnesses",
)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"peakbench {version('peakbench')}")
        raise typer.Exit


def _overview(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Does an agent know what depends on what, and does it stay within budget?

    Start with `peakbench run`. Exit status: 0 done; 1 something is unscored or a threshold failed;
    2 bad input.
    """


def make_app() -> typer.Typer:
    app = typer.Typer(
        callback=_overview,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    for name in COMMANDS:
        command = import_module(f"peakbench.cli.{name}_command").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Text from a model or a file may not be encodable.
    try:
        make_app()(prog_name="peakbench")
    except BrokenPipeError:
        # A reader such as `head` has had enough; silence the flush at exit too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (PeakBenchError, OSError) as error:
        named = isinstance(error, OSError) and error.filename and f"{error.filename}: {error.strerror}"
        say(f"error: {named or error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
