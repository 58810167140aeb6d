"""`peakbench servers`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from peakbench.cli import options, output
from peakbench.core.errors import InputError, PeakBenchError, command_line

if TYPE_CHECKING:
    from peakbench.catalogue.entry import CatalogueEntry

command = typer.Typer(rich_markup_mode=None)


@command.callback(invoke_without_command=True)
def show(
    context: typer.Context,
    as_json: options.AsJson = False,
) -> None:
    """List or install the pinned MCP servers that the shipped suites use."""
    if context.invoked_subcommand:
        return
    from peakbench.catalogue.pins.sizes import SIZES_MB
    from peakbench.catalogue.servers import CATALOGUE, is_installed, missing_programs
    from peakbench.system.sandbox import sandbox_problem

    entries = sorted(CATALOGUE.values(), key=lambda entry: entry.name)
    if as_json:
        fields = ("description", "category", "package", "licence", "third_party", "stateful", "needs")
        servers = {
            entry.name: {field: getattr(entry, field) for field in fields}
            | {"installed": is_installed(entry), "missing_programs": missing_programs(entry)}
            | {"size_mb": SIZES_MB.get(entry.name), "backend": entry.backend and entry.backend.name}
            for entry in entries
        }
        output.print_json({"servers": servers, "sandbox_problem": sandbox_problem()})
        return
    for entry in entries:
        state = "not installed" if not is_installed(entry) else "lacks a program"
        ready = is_installed(entry) and not missing_programs(entry)
        print(
            f"{entry.name:<14}{'ready' if ready else state:<17}{entry.description} ({_size_and_needs(entry)})"
        )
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
    notes = {entry.name: _size_and_needs(entry) for entry in entries}
    failed = install_each(cache_folder("servers"), {entry.name: entry.recipe for entry in entries}, notes)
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
    from peakbench.catalogue.servers import client_config, find_entries, ready_names

    ready = ready_names()
    if not (names or ready):
        raise InputError(f"no server is ready: run `{command_line('servers', 'install')}`")
    output.print_json(client_config(names or ready, workspace.resolve()))
    if exposed := [entry.name for entry in find_entries(names or ready) if entry.backend]:
        risk = "take connections on loopback with no password, so any user of this machine can act as you"
        print(f"warning: the back ends of {', '.join(exposed)} {risk}", file=sys.stderr)


def _size_and_needs(entry: "CatalogueEntry") -> str:
    from peakbench.catalogue.pins.sizes import SIZES_MB

    size = f"{SIZES_MB[entry.name]:,} MB" if entry.name in SIZES_MB else "size unknown"
    return f"{size}; needs {', '.join(entry.needs)}" if entry.needs else size


def _print_install_status(names: list[str]) -> None:
    from peakbench.catalogue.pins.sizes import SIZES_MB
    from peakbench.catalogue.servers import find_entries, find_program, is_installed, missing_programs
    from peakbench.core.storage import cache_folder
    from peakbench.system.sandbox import sandbox_problem

    entries = find_entries(names)
    absent = [entry for entry in entries if not is_installed(entry)]
    size = sum(SIZES_MB.get(entry.name, 0) for entry in absent)
    advice = f"; `{command_line('servers', 'install')}` adds the rest, about {size:,} MB" if absent else ""
    print(f"{len(entries) - len(absent)} of {len(entries)} installed in {cache_folder('servers')}{advice}")
    if (waiting := [entry.name for entry in absent if entry.recipe.conda]) and not find_program("micromamba"):
        print(f"Missing program: micromamba, to install {', '.join(waiting)}")
    for program in sorted({program for entry in entries for program in missing_programs(entry)}):
        users = ", ".join(entry.name for entry in entries if program in entry.needed_programs)
        print(f"Missing program: {program}, for {users}")
    if problem := sandbox_problem():
        print(f"Warning: {problem}")
