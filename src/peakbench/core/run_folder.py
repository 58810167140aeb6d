"""The folder of a resumable run: a manifest of its inputs, and a journal of what it has finished.

`run` and `live` both store their work this way. The same inputs resume a run, and others are refused.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Generic, Self, TypeVar

from peakbench.core.documents import read_as, validate
from peakbench.core.errors import InputError, first_few
from peakbench.core.record import Stored
from peakbench.core.storage import Journal


class Manifest(Stored):
    """The inputs of a run."""

    def differences(self, new: Self) -> list[str]:
        """Describes each input that `new` changes. With none, `new` may resume this run."""
        raise NotImplementedError


M = TypeVar("M", bound=Manifest)
Line = TypeVar("Line", bound=Stored)


@dataclass(frozen=True)
class RunFolder(Generic[M]):
    """Reads and checks a run's folder. A subclass names its command, manifest and main journal."""

    folder: Path

    command: ClassVar[str]
    manifest_type: ClassVar[type]
    results_name: ClassVar[str]
    """The main journal's name without its ending, such as `replies`."""

    @property
    def manifest_path(self) -> Path:
        return self.folder / f"{self.command}.json"

    @property
    def started(self) -> bool:
        return self.manifest_path.is_file()

    def manifest(self) -> M:
        if not self.started:
            kind = "run" if self.command == "run" else f"{self.command} run"
            raise InputError(
                f"{self.folder}: no {kind} is stored here; `peakbench {self.command} --out DIR` makes one"
            )
        return read_as(self.manifest_type, self.manifest_path)

    def check(self, manifest: M) -> None:
        """Refuses a folder that holds a run with other inputs, or other files of the same names."""
        if self.folder.exists() and not self.folder.is_dir():
            raise InputError(f"--out {self.folder}: this is a file, and a run needs a folder")
        if not self.started:
            if self.journal().path.exists():
                raise InputError(
                    f"{self.folder}: it holds {self.results_name} but no {self.manifest_path.name}; "
                    "choose another --out"
                )
        elif changed := self.manifest().differences(manifest):
            raise InputError(
                f"{self.folder} holds a run with other inputs. Changed: {first_few(changed, 8, '; ')}. "
                "Repeat the first command to resume it, or choose another --out."
            )

    def journal(self, name: str = "") -> Journal:
        """The main journal, or the folder's other journal of that name."""
        return Journal(self.folder / f"{name or self.results_name}.jsonl")

    def read_journal(self, kind: type[Line], name: str = "") -> list[Line]:
        journal = self.journal(name)
        lines = enumerate(journal.read(), start=1)
        return [validate(kind, line, f"{journal.path}:{number}") for number, line in lines]
