"""Workflows for the tiny server, and ways to execute them."""

import json
import sys

from peakbench.execution.executor import execute
from peakbench.execution.job import ExecutionJob
from peakbench.report.trace_summary import TraceSummary
from peakbench.scoring.machines import given_case
from peakbench.system.server_spec import ServerSpec
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.model import Workflow
from tests.servers.support import TINY, tiny

# The second process finds the file locked, as it would a DuckDB database.
_LOCKING = (
    "import fcntl, runpy; file = open('db', 'w'); fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB); "
    f"runpy.run_path({TINY!r}, run_name='__main__')"
)
SPECS = {
    "tiny": tiny(stateful=False),
    "mind": ServerSpec("mind", sys.executable, ("-S", TINY)),
    "locking": ServerSpec("locking", sys.executable, ("-S", "-c", _LOCKING)),
    "broken": ServerSpec("broken", sys.executable, ("-S", TINY, "--exit")),
}


def step(tool="echo", arguments=None, **fields):
    return {"server": "tiny", "tool": tool, "arguments": arguments or {}, "duration_s": 1, **fields}


def job_of(steps, policy="asap", capacity=None, delays=None, **fields):
    workflow = Workflow.model_validate({"steps": steps, **fields})
    return ExecutionJob.of(
        given_case(workflow, capacity and Capacity.parse(capacity)), SPECS.__getitem__, policy, delays
    )


def executed(folder, job, /, **options):
    """The trace's account, and its calls by step."""
    path = folder / f"{job.policy}.trace.jsonl"
    execute(job, path, **options)
    account = TraceSummary.read(path)
    return account, {call.id: call for call in account.trace.calls}


def write_files(folder, steps, *flags, **fields):
    """The arguments of a command that executes these steps, with its trace in `folder`/out."""
    entry = {"command": sys.executable, "args": ["-S", TINY, *flags], "env": {"API_KEY": "sk-in-a-variable"}}
    (folder / "mcp.json").write_text(json.dumps({"mcpServers": {"tiny": entry}}))
    (folder / "flow.json").write_text(json.dumps({"steps": steps, **fields}))
    return ["execute", folder / "flow.json", "--servers", folder / "mcp.json", "--out", folder / "out"]
