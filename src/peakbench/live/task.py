"""A task for a live trial: a workflow whose steps, the known solution, may be missing."""

import base64
import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

from pydantic import model_validator

from peakbench.core.errors import InputError
from peakbench.core.record import fault_at
from peakbench.core.storage import fingerprint
from peakbench.live.code.checks import AnswerCheck, CommandCheck, Script, TaskCheck
from peakbench.live.code.sources import Source, TaskInput
from peakbench.live.forbidden import Forbidden
from peakbench.workflow.checks import Check
from peakbench.workflow.model import Step, Workflow
from peakbench.workflow.suite import (
    SHIPPED_SUITE,
    choose,
    files_in,
    load_each,
    path_named,
    workflow_files,
)

CODING_TASKS = SHIPPED_SUITE.with_name("coding")
SHELL = "shell"
"""The tool of a step that is a shell command, which has no server."""
_MAX_PATCH_BYTES = 60_000  # The system limits the length of a command.


class Task(Workflow):
    inputs: dict[str, TaskInput] = {}  # type: ignore[assignment]
    setup: Script = ""
    """A shell command that installs the dependencies. It has the network, and runs once."""
    checks: tuple[TaskCheck, ...] = ()  # type: ignore[assignment]
    steps: dict[str, Step] = {}
    patch: str = ""
    """A file from `git diff`, which the scripted model applies. It stands in for `steps`."""
    answer: str = ""
    """The scripted model's last words."""
    forbidden: Forbidden = Forbidden()

    @property
    def server_names(self) -> list[str]:
        return list(dict.fromkeys([*self.servers, *filter(None, (s.server for s in self.steps.values()))]))

    @property
    def shell_name(self) -> str:
        """What a trace gives as the server of the harness's shell commands."""
        return f"own {SHELL}" if SHELL in self.server_names else SHELL

    @property
    def order_is_known(self) -> bool:
        """Whether the steps say what needs what. A draft has steps, but neither edges nor figures."""
        return any(step.needs or step.duration_s is not None for step in self.steps.values())

    @property
    def resources(self) -> list[str]:
        """The resources that it may limit. Without steps, a profile says which tools use them."""
        return super().resources if self.steps else [*self.capacity.limits, *self.quotas.limits]

    @property
    def file_checks(self) -> tuple[Check, ...]:
        return tuple(check for check in self.checks if isinstance(check, Check))

    @property
    def command_checks(self) -> list[CommandCheck]:
        return [check for check in self.checks if isinstance(check, CommandCheck)]

    @property
    def runs_commands(self) -> bool:
        return bool(self.setup or self.command_checks)

    @property
    def needs_a_shell(self) -> bool:
        """Whether a harness without one would have no way to do it."""
        is_only_a_question = not self.inputs and all(isinstance(one, AnswerCheck) for one in self.checks)
        return not (self.server_names or is_only_a_question)

    @property
    def sources(self) -> list[Source]:
        return [*_sources_in(self.inputs), *self.held_out_sources]

    @property
    def held_out_sources(self) -> list[Source]:
        return [source for check in self.command_checks for source in _sources_in(check.files)]

    @property
    def identity(self) -> str:
        """Changes with the task's file, and with the content of whatever it copies."""
        versions = [source.version for source in self.sources]
        return fingerprint([self.to_data(), versions] if versions else self.to_data())

    def disclosure(self, sandboxed: bool) -> dict[str, list[str]]:
        """List what it copies and runs, by title, for the user to agree to."""
        where = "in the sandbox" if sandboxed else "NOT sandboxed"
        return {
            **({"makes these calls": [f"patch: git apply {self.patch}"]} if self.patch else {}),
            "copies from": list(dict.fromkeys(f"{one.origin} ({one.version[:12]})" for one in self.sources)),
            f"runs this setup once, {where}, with the network": self.setup.splitlines(),
            f"runs these checks on what the model wrote, {where}": [
                json.dumps(check.to_data(), ensure_ascii=False) for check in self.command_checks
            ],
        }

    def private_paths(self, file: Path) -> list[Path]:
        """List the originals of what it copies, and its patch."""
        originals = [path for source in self.sources for path in source.originals()]
        return [*originals, *([(file.parent / self.patch).resolve()] if self.patch else [])]

    def found_from(self, file: Path) -> Self:
        """Return the task with all that it names looked up, from the folder of its file."""
        base, own = file.resolve().parent, [file.resolve(), (file.parent / self.patch).resolve()]
        try:
            for source in self.held_out_sources:
                source.find(base)
            held_out = [source.origin for source in self.held_out_sources]
            for source in _sources_in(self.inputs):
                source.find(base, [base, *own, *held_out])
            return self.model_copy(update={"steps": _steps_to_apply(own[1])}) if self.patch else self
        except InputError as error:
            raise InputError(f"{file}: {error}") from None

    @model_validator(mode="after")
    def _check_it_can_be_tried(self) -> Self:
        if not self.task.strip():
            raise fault_at(("task",), "a live trial needs the words that the harness is to be given")
        if "\0" in self.task:
            raise fault_at(("task",), "this holds a null character")
        if not self.checks:
            raise fault_at(("checks",), "a live trial needs at least one, since they alone decide success")
        if self.patch and self.steps:
            raise fault_at(("patch",), "give the solution either as steps or as a patch")
        for name, step in self.steps.items():
            if is_shell_step(step) and not isinstance(step.arguments.get("command"), str):
                raise fault_at(("steps", name), "a shell step needs arguments: {command: TEXT}")
        places = [Path(name) for name, made in self.inputs.items() if isinstance(made, Source)]
        for place in places:
            if place.is_absolute() or ".." in place.parts or "\0" in str(place) or places.count(place) > 1:
                raise fault_at(("inputs",), f"{place} must be a path of its own inside the workspace")
        return self


def is_shell_step(step: Step) -> bool:
    return step.server is None and step.tool == SHELL


def _sources_in(inputs: dict[str, TaskInput]) -> list[Source]:
    return [made for made in inputs.values() if isinstance(made, Source)]


def _steps_to_apply(patch: Path) -> dict[str, Step]:
    if not patch.is_file() or not 0 < patch.stat().st_size <= _MAX_PATCH_BYTES:
        raise InputError(f"patch: {patch} must be a file of 1 to {_MAX_PATCH_BYTES:,} bytes")
    # Encoded, so that neither a shell nor a harness finds anything to expand in it.
    command = f"echo {base64.b64encode(patch.read_bytes()).decode()} | base64 -d | git apply"
    return {"patch": Step(tool=SHELL, arguments={"command": command})}


def task_files(names: Sequence[str]) -> list[Path]:
    """Find the files for names of files, folders or shipped tasks. With none, the whole suite."""
    coding = {path.stem: path for path in (CODING_TASKS, *workflow_files(CODING_TASKS))}
    paths = (
        coding[name] if name in coding and not os.path.exists(name) else path_named(name)  # noqa: PTH110
        for name in names or [str(SHIPPED_SUITE)]
    )
    return files_in(paths, "task")


def load_tasks(files: Iterable[Path], limit: int | None, sample: int | None, seed: int) -> dict[Path, Task]:
    """Load the tasks, by file. The sample is the one that `run` draws with the same seed."""
    tasks = load_each(Task, files)
    chosen = {task.id for task in choose(list(tasks.values()), limit, sample, seed)}
    return {file: task.found_from(file) for file, task in tasks.items() if task.id in chosen}
