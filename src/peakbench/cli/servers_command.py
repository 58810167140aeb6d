"""`peakbench servers`."""

from pathlib import Path
from typing import Annotated

import typer

from peakbench.cli import options, output
from peakbench.core.errors import InputError, PeakBenchError, command_line

command = typer.Typer(rich_markup_mode=None)


@command.callback(invoke_without_command=True)
def show(
    context: typer.Context,
    as_json: options.AsJson = False,
) -> None:
    """List or install the pinned MCP servers that the shipped suite uses."""
    if context.invoked_subcommand:
        return
    from peakbench.catalogue.servers import CATALOGUE, is_installed, missing_programs
    from peakbench.system.sandbox import sandbox_problem

    entries = sorted(CATALOGUE.values(), key=lambda entry: entry.name)
    if as_json:
        fields = ("description", "category", "package", "licence", "third_party", "stateful")
        servers = {
            entry.name: {field: getattr(entry, field) for field in fields}
            | {"installed": is_installed(entry), "missing_programs": missing_programs(entry)}
            for entry in entries
        }
        output.print_json({"servers": servers, "sandbox_problem": sandbox_problem()})
        return
    for entry in entries:
        state = "not installed" if not is_installed(entry) else "lacks a program"
        ready = is_installed(entry) and not missing_programs(entry)
        print(f"{entry.name:<12}{'ready' if ready else state:<17}{entry.description}")
    print()
    _print_install_status(list(CATALOGUE))


@command.command()
def install(
    names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", help="Default: all.")] = None,
) -> None:
    """Install servers, each in its own environment. The same command resumes."""
    from peakbench.catalogue.install import install_each
    from peakbench.catalogue.servers import CATALOGUE, find_entries
    from peakbench.core.storage import cache_folder

    entries = find_entries(names or CATALOGUE)
    failed = install_each(cache_folder("servers"), {entry.name: entry.recipe for entry in entries})
    _print_install_status([entry.name for entry in entries])
    if failed:
        raise PeakBenchError(f"could not install {', '.join(failed)}")


@command.command()
def config(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="Default: all that are ready.")
    ] = None,
    workspace: Annotated[
        Path,
        typer.Option(
            metavar="DIR", exists=True, file_okay=False, help="The folder that the servers work in."
        ),
    ] = Path(),
) -> None:
    """Print installed servers as an MCP client's config. A client runs them without a sandbox."""
    from peakbench.catalogue.servers import client_config, ready_names

    ready = ready_names()
    if not (names or ready):
        raise InputError(f"no server is ready: run `{command_line('servers', 'install')}`")
    output.print_json(client_config(names or ready, workspace.resolve()))


def _print_install_status(names: list[str]) -> None:
    from peakbench.catalogue.servers import find_entries, is_installed, missing_programs
    from peakbench.core.storage import cache_folder
    from peakbench.system.sandbox import sandbox_problem

    entries = find_entries(names)
    installed = sum(map(is_installed, entries))
    advice = "" if installed == len(entries) else f"; `{command_line('servers', 'install')}` adds the rest"
    print(f"{installed} of {len(entries)} installed in {cache_folder('servers')}{advice}")
    for program in sorted({program for entry in entries for program in missing_programs(entry)}):
        users = ", ".join(entry.name for entry in entries if program in entry.needed_programs)
        print(f"Missing program: {program}, for {users}")
    if problem := sandbox_problem():
        print(f"Warning: {problem}")
