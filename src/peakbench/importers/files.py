"""Recognising files by their content, and adding their workflows to a suite."""

import re
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from peakbench.core.documents import parse_json, read_document, read_json_lines, read_text
from peakbench.core.errors import InputError, command_line
from peakbench.core.storage import distinct, sole_writer
from peakbench.importers import nestful
from peakbench.importers.psplib_files import import_psplib, is_psplib
from peakbench.importers.result import Imported
from peakbench.importers.wfformat import import_wfformat, is_wfformat
from peakbench.traces import SUFFIX
from peakbench.workflow.model import Workflow
from peakbench.workflow.suite import load_workflow, save_workflows, workflow_files, workflow_path

_ARCHIVES = (".zip", ".tar", ".tgz", ".gz", ".xz", ".bz2")
_JSON_LINES = re.compile(r"\s*\{.*\}\s*\n\s*\{")


def import_files(paths: Sequence[Path]) -> Imported:
    """Convert each file. Raises InputError for one that cannot be read; a bad row is only refused."""
    imported = Imported()
    tools: dict[str, nestful.NestfulTool] = {}
    row_files = []
    for path in distinct(paths):
        text = _read(path)
        data = _json_in(path, text)
        if data is None and is_psplib(text):
            imported.add(import_psplib(path, text))
        elif isinstance(data, dict) and is_wfformat(data):
            imported.add(import_wfformat(path, data))
        elif isinstance(data, list) and nestful.is_rows(data):
            row_files.append((path, data))
        elif nestful.is_tool_list(data):
            tools = nestful.read_tools(path, data) | tools
        elif path.name.endswith(SUFFIX):
            raise InputError(f"{path}: a trace of calls needs no import; run {command_line('report', path)}")
        else:
            raise InputError(
                f"{path}: not a PSPLIB instance, a WfFormat trace, a NESTFUL file, "
                "a transcript of Claude Code or OTLP JSON"
            )
    for path, rows in row_files:
        imported.add(nestful.import_rows(path, rows, tools | _tools_beside(path)))
    if not imported.workflows:
        raise InputError("\n".join(imported.refused) or "a spec file only describes tools; add its data file")
    return imported


def _read(path: Path) -> str:
    if path.is_dir():
        raise InputError(
            f"{path}: a folder with no transcript and no OTLP JSON; for workflows, "
            f"name the files in it, as in {path / '*'}"
        )
    if path.suffix.lower() in _ARCHIVES:
        raise InputError(f"{path}: an archive; unpack it and import the files in it")
    if not (text := read_text(path)).strip():
        raise InputError(f"{path}: the file is empty")
    return text


def _json_in(path: Path, text: str) -> Any:
    """The file's JSON value, the list of its lines' values if it is JSON Lines, or else None."""
    if _JSON_LINES.match(text):
        return [value for _, value in read_json_lines(path)]
    data = parse_json(text, path) if text.lstrip().startswith(("{", "[")) else None
    return [data] if nestful.is_rows([data]) else data


def _tools_beside(path: Path) -> dict[str, nestful.NestfulTool]:
    """Reads the NAME-spec.json in which NESTFUL describes the tools of NAME-data.json, if it is there."""
    spec = path.with_name(path.name.removesuffix("-data.json") + "-spec.json")
    return nestful.read_tools(spec, read_document(spec)) if spec.is_file() else {}


def add_to_suite(workflows: Iterable[Workflow], folder: Path) -> list[tuple[str, bool]]:
    """Write the workflows, replacing none. Returns each one's id in the suite, and whether it is new."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: a file, but a suite is a folder")
    with sole_writer(folder):
        held = _held_in(folder)
        placed = []
        for workflow in workflows:
            workflow = _with_free_id(workflow, held, folder)
            if is_new := workflow.id.casefold() not in held:
                save_workflows([workflow], folder)
                held[workflow.id.casefold()] = workflow
            placed.append((workflow.id, is_new))
        return placed


def _held_in(folder: Path) -> dict[str, Workflow]:
    """The suite's workflows by id without case, since macOS and Windows store A and a in one file."""
    try:
        return {workflow.id.casefold(): workflow for workflow in map(load_workflow, workflow_files(folder))}
    except InputError as error:
        raise InputError(f"{folder}: choose a folder that holds only workflows, or none\n{error}") from None


def _with_free_id(workflow: Workflow, held: dict[str, Workflow], folder: Path) -> Workflow:
    """Rename it to the first of ID, ID-2, ID-3 that is unused or already holds this very workflow."""
    ids = (workflow.id if number == 1 else f"{workflow.id}-{number}" for number in count(1))
    return next(
        renamed
        for renamed in (workflow.model_copy(update={"id": new_id}) for new_id in ids)
        if held.get(renamed.id.casefold()) == renamed
        or not (renamed.id.casefold() in held or workflow_path(folder, renamed.id).exists())
    )
