"""Third-party harnesses, each pinned and installed in a folder of its own."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from peakbench.catalogue.entry import InstallRecipe
from peakbench.catalogue.servers import holds_installed, stamp_in
from peakbench.core.storage import cache_folder, fingerprint
from peakbench.live.harnesses.harness import Harness


@dataclass(frozen=True)
class Package:
    name: str
    description: str
    recipe: InstallRecipe
    harness: Callable[["Package"], Harness]
    """Says how to start it, once it is installed."""

    @property
    def pin(self) -> str:
        return (self.recipe.pip or self.recipe.npm)[0]

    @property
    def folder(self) -> Path:
        """Holds env/bin/python, or env/node_modules."""
        return cache_folder("harnesses").resolve() / self.name

    @property
    def stamp(self) -> Path:
        return stamp_in(self.folder, self.recipe)

    @property
    def installed(self) -> bool:
        return holds_installed(self.folder, self.recipe)

    def identity(self, *setup: object) -> str:
        """The pin, with a digest of the recipe and of `setup`: whatever else decides how it behaves."""
        return f"{self.pin} ({fingerprint([self.stamp.name, setup])[:8]})"
