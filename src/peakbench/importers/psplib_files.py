"""PSPLIB's single-mode project scheduling instances."""

import re
from pathlib import Path
from typing import Any

import psplib  # type: ignore[import-untyped]

from peakbench.core.documents import validate
from peakbench.core.errors import InputError
from peakbench.importers.result import Imported, orderless_ids
from peakbench.workflow.model import Workflow


def is_psplib(text: str) -> bool:
    return re.search(r"^\s*PRECEDENCE RELATIONS:", text, re.MULTILINE) is not None


def import_psplib(path: Path, text: str) -> Imported:
    project = _parse(path, text)
    jobs = dict(enumerate(project.activities))
    for end, job in ((0, jobs[0]), (len(jobs) - 1, jobs[len(jobs) - 1])):
        is_outermost = not job.successors or all(end not in other.successors for other in jobs.values())
        if is_outermost and not job.modes[0].duration and len(jobs) > 1:
            del jobs[end]  # The dummy source or sink.
    salt = [(job.modes[0].duration, job.successors) for job in jobs.values()]
    ids = dict(zip(jobs, orderless_ids(["job"] * len(jobs), salt), strict=True))
    steps: dict[str, dict[str, Any]] = {
        ids[index]: {
            "arguments": {"job": index + 1},
            "needs": [ids[other] for other in jobs if index in jobs[other].successors],
            "duration_s": job.modes[0].duration,
            "demand": {f"r{n}": units for n, units in enumerate(job.modes[0].demands, start=1) if units},
        }
        for index, job in jobs.items()
    }
    used = {name for step in steps.values() for name in step["demand"]}
    limits = {f"r{n}": resource.capacity for n, resource in enumerate(project.resources, start=1)}
    data = {
        "id": path.stem,
        "capacity": {name: limit for name, limit in limits.items() if name in used},
        "steps": steps,
        "provenance": {"method": f"Imported from the PSPLIB instance {path.name}; a period is a second."},
    }
    return Imported([validate(Workflow, data, str(path))])


def _parse(path: Path, text: str) -> psplib.ProjectInstance:
    try:
        project = psplib.parse(path, instance_format="psplib")
    except (ValueError, IndexError) as error:
        raise InputError(f"{path}: this PSPLIB file is cut short or damaged ({error})") from None
    if any(job.num_modes != 1 for job in project.activities):
        raise InputError(f"{path}: its jobs have several modes, but a step has one duration and demand")
    if not all(resource.renewable for resource in project.resources):
        raise InputError(f"{path}: it has non-renewable resources, but a step gives back what it held")
    _check_tables(path, text, project)
    return project


def _check_tables(path: Path, text: str, project: psplib.ProjectInstance) -> None:
    """Refuse a lost line or column: psplib reads by position, and would shift the figures silently."""
    precedence, _, rest = text.partition("PRECEDENCE RELATIONS")[2].partition("REQUESTS/DURATIONS")
    links, requests = _rows(precedence), _rows(rest.partition("AVAILABILITIES")[0])
    jobs = range(1, project.num_activities + 1)
    if not jobs or any([row[0] for row in table] != list(jobs) for table in (links, requests)):
        raise InputError(f"{path}: both tables must list every job once, in order, from 1")
    for (job, _, count, *successors), request in zip(links, requests, strict=True):
        if count != len(successors) or not all(other in jobs for other in successors):
            raise InputError(f"{path}: job {job} must list {count} successors, each from 1 to {len(jobs)}")
        if len(request) != 3 + project.num_resources:
            raise InputError(f"{path}: job {job} must have a duration and {project.num_resources} requests")


def _rows(table: str) -> list[list[int]]:
    lines = (line.split() for line in table.splitlines())
    return [list(map(int, line)) for line in lines if line and line[0].isdecimal()]
