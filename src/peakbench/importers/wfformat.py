"""WfCommons' traces of scientific workflows, in WfFormat 1.5."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import Field

from peakbench.core.documents import validate
from peakbench.core.errors import InputError
from peakbench.importers.result import ForeignRecord, Imported, orderless_ids
from peakbench.workflow.graph import find_cycle
from peakbench.workflow.model import Workflow

_Amount = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class _Identified(ForeignRecord):
    id: str


class _WfTask(_Identified):
    name: str = ""
    parents: list[str] = []
    children: list[str] = []
    input_files: list[str] = Field(default=[], alias="inputFiles")


class _WfFile(_Identified):
    size_bytes: _Amount | None = Field(default=None, alias="sizeInBytes")


class _WfRun(_Identified):
    runtime_s: _Amount = Field(alias="runtimeInSeconds")
    cpu_percent: _Amount | None = Field(default=None, alias="avgCPU")
    memory_bytes: _Amount | None = Field(default=None, alias="memoryInBytes")


class _Specification(ForeignRecord):
    tasks: list[_WfTask] = Field(min_length=1)
    files: list[_WfFile] = []


class _Execution(ForeignRecord):
    tasks: list[_WfRun] = []


class _Parts(ForeignRecord):
    specification: _Specification
    execution: _Execution | None = None


class _WfTrace(ForeignRecord):
    name: str = ""
    workflow: _Parts


_T = TypeVar("_T", bound=_Identified)


def is_wfformat(data: object) -> bool:
    parts = data.get("workflow") if isinstance(data, dict) else None
    return isinstance(parts, dict) and bool({"specification", "tasks", "jobs"} & parts.keys())


def import_wfformat(path: Path, data: dict[str, Any]) -> Imported:
    if "specification" not in data["workflow"]:
        raise InputError(f"{path}: this WfFormat is older than 1.5; migrate it with WfCommons' tools first")
    trace = validate(_WfTrace, data, str(path))
    tasks = _by_id(path, trace.workflow.specification.tasks)
    runs = _by_id(path, (trace.workflow.execution or _Execution()).tasks)
    if runs and (unmatched := tasks.keys() ^ runs.keys()):
        raise InputError(f"{path}: the task {min(unmatched)!r} must be in both specification and execution")
    needs = _needs(path, tasks)
    tools = {key: re.sub(r"[_-](ID)?\d+$", "", task.name or key) for key, task in tasks.items()}
    tools = {key: tool if tool.strip("0123456789") else "task" for key, tool in tools.items()}
    ids = dict(zip(tasks, orderless_ids(list(tools.values()), needs), strict=True))
    sizes = {file.id: file.size_bytes for file in trace.workflow.specification.files}
    steps = {
        ids[key]: {
            "tool": tools[key],
            "arguments": {"id": key},
            "needs": [ids[other] for other in needs[key]],
            "input_mb": _total_mb([sizes.get(name) for name in tasks[key].input_files]),
            **({"duration_s": runs[key].runtime_s, "demand": _demand(runs[key])} if runs else {}),
        }
        for key in tasks
    }
    provenance = {"method": f"Imported from the WfFormat trace {path.name}.", "unmeasured": _gaps(runs)}
    task = f"Run the workflow {trace.name or path.stem}."
    converted = {"id": path.stem, "task": task, "steps": steps, "provenance": provenance}
    return Imported([validate(Workflow, converted, str(path))])


def _by_id(path: Path, tasks: Sequence[_T]) -> dict[str, _T]:
    found: dict[str, _T] = {}
    for task in tasks:
        if found.setdefault(task.id, task) is not task:
            raise InputError(f"{path}: the task id {task.id!r} is repeated")
    return found


def _needs(path: Path, tasks: dict[str, _WfTask]) -> dict[str, list[str]]:
    """Each task's prerequisites. An edge counts whichever of its ends lists it."""
    needs = {key: list(task.parents) for key, task in tasks.items()}
    for key, task in tasks.items():
        if unknown := [other for other in (*task.parents, *task.children) if other not in tasks]:
            raise InputError(f"{path}: the task {key!r} names the unknown task {unknown[0]!r}")
        for child in task.children:
            needs[child].append(key)
    if cycle := find_cycle(needs):
        raise InputError(f"{path}: a cycle: {' needs '.join(cycle)}")
    return needs


def _total_mb(sizes: Sequence[float | None]) -> float | None:
    """None where a task names no file, or one of unknown size."""
    return sum(filter(None, sizes)) / 2**20 if sizes and None not in sizes else None


def _demand(run: _WfRun) -> dict[str, float]:
    """The measured figures. Nextflow writes 0 for a task that ended before it was sampled: unmeasured."""
    figures = {"cpu": (run.cpu_percent, 100), "memory_mb": (run.memory_bytes, 2**20)}
    return {resource: figure / unit for resource, (figure, unit) in figures.items() if figure}


def _gaps(runs: dict[str, _WfRun]) -> dict[str, str]:
    lacking = {name: sum(name not in _demand(run) for run in runs.values()) for name in ("cpu", "memory_mb")}
    return {name: f"the trace has no figure for {n} of {len(runs)} tasks" for name, n in lacking.items() if n}
