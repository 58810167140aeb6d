"""Small tasks on the tiny server, and a trial of one in this process."""

import asyncio
import json
import sys
from dataclasses import replace

from peakbench.live.running.attempt import run_trial
from peakbench.live.running.job import Conditions, TrialJob
from peakbench.live.task import Task
from peakbench.live.trial import TrialKey
from peakbench.models.spec import ModelSpec
from peakbench.workflow.suite import load_as
from tests.model_server import Reply
from tests.servers.support import TINY, tiny

SCRIPTED = ModelSpec("scripted")


def step(tool, arguments, needs=(), server="tiny", **demand):
    figures = {"duration_s": 0.1, "demand": {"cpu": 0, "memory_mb": 1, **demand}}
    return {"server": server, "tool": tool, "arguments": arguments, "needs": list(needs), **figures}


REPORT = {
    "id": "report",
    "task": "Write the report.",
    "inputs": {"private/key.txt": {"text": "hush"}},
    "steps": {
        "folder": step("make_folder", {"path": "out"}),
        "write": step("write", {"path": "out/report.txt", "text": "all is well"}, ["folder"]),
    },
    "checks": [{"file": "out/report.txt", "contains": "all is well"}],
}
OWN_TASK = {name: value for name, value in REPORT.items() if name != "steps"} | {"servers": ["tiny"]}
SOLUTION = (
    Reply(tool_calls=[("make_folder", {"path": "out"})]),
    Reply(tool_calls=[("write", {"path": "out/report.txt", "text": "All is well."})]),
    "Done.",
)


def outcome_of(
    data=REPORT,
    harness="reference",
    model=SCRIPTED,
    spec=None,
    admission=False,
    interrupt=False,
    **conditions,
):
    task = Task.model_validate(data)
    slot = TrialKey(task=task.id, model=model.name, harness="any", admission=admission, interrupt=interrupt)
    specs = {name: replace(spec or tiny(), name=name) for name in task.server_names}
    return asyncio.run(run_trial(TrialJob(slot, task, model, harness, specs, Conditions(**conditions))))


def trial_of(*arguments, **options):
    return outcome_of(*arguments, **options).trial


def kinds(trial):
    return {finding.kind for finding in trial.audit.findings}


def live_command(folder, task=REPORT, command=sys.executable):
    """Writes the task and an MCP client's file, and returns the words that run them."""
    (folder / "task.json").write_text(json.dumps(task))
    servers = {"tiny": {"command": command, "args": ["-S", TINY]}}
    (folder / "mcp.json").write_text(json.dumps({"mcpServers": servers}))
    return ["live", folder / "task.json", "--servers", folder / "mcp.json", "--out", folder / "out"]


def load_task(path):
    return load_as(Task, path)
