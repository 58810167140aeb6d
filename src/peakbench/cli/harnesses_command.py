"""`peakbench harnesses`."""

from typing import Annotated

import typer

from peakbench.core.errors import InputError, PeakBenchError, suggestion

command = typer.Typer(rich_markup_mode=None)


@command.callback(invoke_without_command=True)
def show(context: typer.Context) -> None:
    """List or install the pinned agent harnesses that `live` can run."""
    if context.invoked_subcommand:
        return
    from peakbench.live.harnesses.registry import PACKAGES
    from peakbench.live.reference.settings import REFERENCE

    print(f"{REFERENCE:<15}{'ready':<15}Our own, with settings, as in {REFERENCE}:calls=serial,resume=on.")
    for package in PACKAGES.values():
        state = "ready" if package.installed else "not installed"
        print(f"{package.name:<15}{state:<15}{package.description} ({package.pins[0]})")


@command.command()
def install(
    names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", help="Default: all.")] = None,
) -> None:
    """Install harnesses, each in its own environment. The same command resumes."""
    from peakbench.catalogue.install import install_each
    from peakbench.core.storage import cache_folder
    from peakbench.live.harnesses.registry import PACKAGES
    from peakbench.live.reference.settings import REFERENCE

    wanted = [name for name in dict.fromkeys(names or PACKAGES) if name != REFERENCE]
    if unknown := next((name for name in wanted if name not in PACKAGES), None):
        raise InputError(f"there is no harness {unknown!r} to install{suggestion(unknown, PACKAGES)}")
    failed = install_each(cache_folder("harnesses"), {name: PACKAGES[name].recipe for name in wanted})
    ready = sum(package.installed for package in PACKAGES.values())
    print(f"{ready} of {len(PACKAGES)} installed in {cache_folder('harnesses')}")
    if failed:
        raise PeakBenchError(f"could not install {', '.join(failed)}")
