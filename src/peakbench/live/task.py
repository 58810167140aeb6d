"""A task for a live trial: a workflow whose steps, the known solution, may be missing."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

from pydantic import model_validator

from peakbench.core.errors import InputError
from peakbench.core.record import fault_at
from peakbench.core.scratch import scratch_folder
from peakbench.live.forbidden import Forbidden
from peakbench.workflow.model import Step, Workflow
from peakbench.workflow.suite import (
    SHIPPED_SUITE,
    choose,
    files_in,
    load_each,
    path_named,
)
from peakbench.workspace.checks import failed_checks
from peakbench.workspace.inputs import make_inputs


class Task(Workflow):
    steps: dict[str, Step] = {}
    forbidden: Forbidden = Forbidden()

    @property
    def server_names(self) -> list[str]:
        return list(dict.fromkeys([*self.servers, *filter(None, (s.server for s in self.steps.values()))]))

    @property
    def order_is_known(self) -> bool:
        """Whether the steps say what needs what. A draft has steps, but neither edges nor figures."""
        return any(step.needs or step.duration_s is not None for step in self.steps.values())

    @property
    def resources(self) -> list[str]:
        """The resources that it may limit. Without steps, a profile says which tools use them."""
        return super().resources if self.steps else [*self.capacity.limits, *self.quotas.limits]

    def make_inputs(self, folder: Path) -> None:
        try:
            make_inputs(self.inputs, folder)
        except InputError as error:
            raise InputError(f"{self.id}: {error}") from None

    def passes_untouched(self) -> bool:
        """Say whether a harness that does nothing would pass the checks."""
        with scratch_folder() as scratch:
            self.make_inputs(scratch)
            return not failed_checks(self.checks, scratch)

    @model_validator(mode="after")
    def _check_it_can_be_tried(self) -> Self:
        if not self.task.strip():
            raise fault_at(("task",), "a live trial needs the words that the harness is to be given")
        if "\0" in self.task:
            raise fault_at(("task",), "this holds a null character")
        if not self.checks:
            raise fault_at(("checks",), "a live trial needs at least one, since they alone decide success")
        if not self.server_names:
            raise fault_at(("servers",), "a live trial needs at least one, as in servers: [files]")
        return self


def task_files(names: Sequence[str]) -> list[Path]:
    """Find the files for names of files, folders or shipped workflows. With none, the whole suite."""
    return files_in(map(path_named, names or [str(SHIPPED_SUITE)]), "task")


def load_tasks(files: Iterable[Path], limit: int | None, sample: int | None, seed: int) -> dict[Path, Task]:
    """Load the tasks, by file. The sample is the one that `run` draws with the same seed."""
    tasks = load_each(Task, files)
    chosen = {task.id for task in choose(list(tasks.values()), limit, sample, seed)}
    return {file: task for file, task in tasks.items() if task.id in chosen}
