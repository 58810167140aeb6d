"""Decides whether a trial passed, by all of its task's checks."""

import filecmp
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

from peakbench.core.errors import InputError
from peakbench.core.scratch import scratch_folder
from peakbench.live.code.checks import (
    TEXT_FILE,
    AnswerCheck,
    CommandCheck,
    TaskCheck,
    TextConditions,
    UnchangedCheck,
)
from peakbench.live.code.commands import Confinement, describe_failure, run_command
from peakbench.live.code.sources import Source
from peakbench.live.code.starting_files import files_under, make_room, make_starting_files, place_inputs
from peakbench.live.task import Task
from peakbench.workspace.checks import check_fault

TEST_MACHINERY = (
    *("conftest.py", "pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "tox.ini", "setup.cfg"),
    *("pyproject.toml", "pytest.py", "pytest", "unittest.py", "unittest", "sitecustomize*", "usercustomize*"),
    *("*.pth", "*.pyc", "*.dist-info", "*.egg-info", ".venv", "venv", "site-packages", "node_modules"),
    *("package.json", ".npmrc", "jest.config.*", "vitest.config.*", ".mocharc.*", "Makefile"),
)
"""Names of files and folders that could fake a pass. Changes to them count only if a check names them."""


class Grader:
    """Notes the workspace's starting files, and later checks what became of them."""

    def __init__(self, task: Task, workspace: Path, confinement: Confinement) -> None:
        self._task, self._workspace, self._confinement = task, workspace, confinement
        self._before = self._file_states()
        self.log = ""
        """The end of each command's output."""
        for check in task.checks:
            for pattern in check.unchanged if isinstance(check, UnchangedCheck) else ():
                if not any(_is_within(name, [pattern]) for name in self._before):
                    raise InputError(f"{task.id}: unchanged: no starting file matches {pattern!r}")

    async def failed_checks(self, answer: str) -> list[str]:
        """Say why each failing check fails."""
        after = self._file_states()
        changed = sorted(name for name in self._before | after if self._before.get(name) != after.get(name))
        return [fault for check in self._task.checks if (fault := await self._fault(check, changed, answer))]

    async def _fault(self, check: TaskCheck, changed: list[Path], answer: str) -> str | None:
        if isinstance(check, CommandCheck):
            return await self._command_fault(check, changed)
        if isinstance(check, UnchangedCheck):
            touched = [name for name in changed if name in self._before and _is_within(name, check.unchanged)]
            return await self._first_that_differs([name for name in touched if name.suffix != ".pyc"])
        if isinstance(check, AnswerCheck):
            return _text_fault(check.answer, answer, "the answer")
        return check_fault(check, self._workspace)

    async def _command_fault(self, check: CommandCheck, changed: list[Path]) -> str | None:
        with scratch_folder() as folder:
            scratch = folder.resolve()
            await make_starting_files(self._task, scratch, self._confinement)
            copy, present = scratch / "workspace", set(files_under(self._workspace))
            counted = [name for name in changed if _counts(name, check.changes)]
            for name in sorted(counted, key=present.__contains__):  # Removals first.
                make_room(copy, name)
                if name in present:
                    with suppress(PermissionError):
                        shutil.copy(self._workspace / name, copy / name, follow_symlinks=False)
            for written, held_out in check.files.items():
                if not isinstance(held_out, Source):
                    make_room(copy, Path(written))
            place_inputs(check.files, copy)
            status, output = await run_command(check.run, scratch, self._confinement, check.timeout_s)
        ending = describe_failure(status, check.timeout_s)
        self.log += f"--- the check `{check.run}` {ending}; its output ends:\n{output}\n"
        if ignored := sorted(str(name) for name in {*changed} - {*counted} if name.suffix != ".pyc"):
            self.log += f"--- it ran without the harness's changes to: {', '.join(ignored)[:2000]}\n"
        title = f"`{' '.join(check.run.split())[:80]}`"
        if status != 0:
            last_line = output.strip().rpartition("\n")[2].strip(" =")[:200]
            fault = f"{title} {ending}" + (f": {last_line}" if last_line else "")
            # Hidden files are mostly the caches of tools.
            if not counted and (names := [name for name in ignored if not name.startswith(".")]):
                fault += f"; none of the harness's changes counted, such as that to {names[0]}"
            return fault
        return _text_fault(check.output, output, f"the output of {title}") if check.output else None

    async def _first_that_differs(self, touched: list[Path]) -> str | None:
        """Compare with a fresh copy, since a file may have been written to and then put back."""
        if not touched:
            return None
        with scratch_folder() as folder:
            await make_starting_files(self._task, folder.resolve(), self._confinement)
            _, different, missing = filecmp.cmpfiles(folder / "workspace", self._workspace, touched, False)
        return next((f"{name}: it was changed or removed" for name in (*different, *missing)), None)

    def _file_states(self) -> dict[Path, tuple[int, int]]:
        """Read each file's size and ctime, if a check needs them. No program can set a ctime back."""
        if not any(isinstance(check, CommandCheck | UnchangedCheck) for check in self._task.checks):
            return {}
        states = {name: os.lstat(self._workspace / name) for name in files_under(self._workspace)}
        return {name: (state.st_size, state.st_ctime_ns) for name, state in states.items()}


async def failures_at_the_start(task: Task, confinement: Confinement) -> list[str]:
    """Say why a harness that does nothing would fail the checks. This runs the setup, if it is due."""
    with scratch_folder() as folder:
        await make_starting_files(task, folder.resolve(), confinement)
        return await Grader(task, folder.resolve() / "workspace", confinement).failed_checks("")


async def why_the_patch_fails(task: Task, confinement: Confinement) -> str | None:
    """Try the task's patch on its starting files, and return git's complaint if there is one."""
    with scratch_folder() as folder:
        await make_starting_files(task, folder.resolve(), confinement)
        command = str(task.steps["patch"].arguments["command"])
        status, output = await run_command(command, folder.resolve(), confinement, timeout_s=60)
    return None if status == 0 else output.strip().rpartition("\n")[2][:200]


def _is_within(name: Path, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(str(place), pattern) for pattern in patterns for place in (name, *name.parents))


def _counts(name: Path, changes: Iterable[str]) -> bool:
    """Say whether a pattern covers a file, with no test machinery below the part that it spells out."""
    for pattern in changes:
        below = name.relative_to(pattern) if name.is_relative_to(pattern) else name
        if _is_within(name, [pattern]) and not any(
            fnmatchcase(part, machinery) for part in below.parts for machinery in TEST_MACHINERY
        ):
            return True
    return False


def _text_fault(conditions: TextConditions, text: str, title: str) -> str | None:
    with scratch_folder() as folder:
        (folder / TEXT_FILE).write_text(text, "utf-8")
        fault = check_fault(conditions, folder)
    return fault and title + fault.removeprefix(TEXT_FILE)
