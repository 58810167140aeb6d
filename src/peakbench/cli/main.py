"""The `peakbench` command."""

import io
import os
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from peakbench.cli.output import say, show_log
from peakbench.core.errors import InputError, PeakBenchError

# Each name is a module here, whose `command` is a function or a group of subcommands.
COMMANDS = (
    *("run", "report", "explain", "prompts", "score", "schedule", "suite", "import"),
    *("episodes", "play"),
    *("servers", "profile", "build", "synthesize"),
    *("execute", "gate", "adopt"),
    *("wrap", "admit", "budget", "top"),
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
    verbose: Annotated[
        bool,
        typer.Option(
            "--verbose", callback=show_log, expose_value=False, help="Log each step on standard error."
        ),
    ] = False,
) -> None:
    """Does an agent know what depends on what, and does it stay within budget?

    Start with `peakbench run`. Exit status: 0 done; 1 something is unscored or a threshold failed;
    2 bad input.
    """


def _with_verbose(context: Any, params: list[Any]) -> list[Any]:
    """Adds the top-level --verbose to a command's options, so that it may also follow the command's name."""
    if any(param.name == "verbose" for param in params):
        return params
    return [*params, *(param for param in context.find_root().command.params if param.name == "verbose")]


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _with_verbose(ctx, super().get_params(ctx))


class _Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _with_verbose(ctx, super().get_params(ctx))


def make_app() -> typer.Typer:
    """Builds the command line from the modules that COMMANDS names."""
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
            for subcommand in command.registered_commands:
                subcommand.cls = _Command
            app.add_typer(command, name=name, cls=_Group)
        else:
            app.command(name, cls=_Command)(command)
    return app


def main() -> None:
    """Runs the command line, and turns our own errors into a message and an exit status."""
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
