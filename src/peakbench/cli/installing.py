"""Installing several pinned packages, for `servers install` and `harnesses install`."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from peakbench.cli import output

if TYPE_CHECKING:
    from peakbench.catalogue.entry import InstallRecipe


def install_each(folder: Path, wanted: Iterable[tuple[str, str, "InstallRecipe"]]) -> list[str]:
    """Each is a name, its pin and its recipe. One that fails stops no other; their names are returned."""
    from peakbench.catalogue.install import InstallError, install
    from peakbench.catalogue.servers import holds_installed
    from peakbench.core.storage import sole_writer

    failed = []
    with sole_writer(folder):
        for name, pin, recipe in wanted:
            own = folder.resolve() / name
            if holds_installed(own, recipe):
                continue
            print(f"Installing {name} ({pin})", flush=True)
            try:
                install(own, recipe)
            except InstallError as error:
                output.say(f"{name}: {error}")
                failed.append(name)
    return failed
