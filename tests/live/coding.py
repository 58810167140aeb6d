"""Trials of tasks on code, in this process."""

import asyncio
import json
import sys
from pathlib import Path

import pytest

from peakbench.live.running.attempt import run_trial
from peakbench.live.running.job import Conditions
from peakbench.live.running.runner import Matrix
from peakbench.live.store import LiveRun
from peakbench.live.task import Task, load_tasks
from peakbench.system.sandbox import sandbox_problem
from peakbench.traces import read_trace
from tests.live.trying import SCRIPTED

needs_sandbox = pytest.mark.skipif(bool(sandbox_problem()), reason="needs the sandbox")


def shell_agent(folder):
    """Writes the template of a small harness with a shell, and returns its path."""
    (folder / "agent").mkdir(exist_ok=True)
    (folder / "agent/run.py").write_text(Path(__file__).with_name("shell_agent.py").read_text())
    template = {"command": [sys.executable, "-I", "-S", "{here}/run.py"]}
    (path := folder / "agent/agent.json").write_text(json.dumps(template))
    return str(path)


def commands(*texts, in_order=True):
    needs = [[str(number - 1)] if number and in_order else [] for number in range(len(texts))]
    return {
        str(number): {"tool": "shell", "arguments": {"command": text}, "needs": needs[number]}
        for number, text in enumerate(texts)
    }


def load(file):
    return load_tasks([file], None, None, 0)[file]


def try_task(file, folder, steps=None, harness=None, admission=False, **conditions):
    """Runs one trial, with other steps if they are given. Returns the trial and its calls."""
    task = load(file)
    if steps:
        played = Task.model_validate({"task": "any", "checks": [{"file": "any"}], "steps": steps}).steps
        task = task.model_copy(update={"steps": played})
    harnesses = [harness or shell_agent(folder)]
    matrix = Matrix({file: task}, [SCRIPTED], harnesses, None, Conditions(**conditions), [admission])
    matrix.check()
    [job] = matrix.jobs(LiveRun(folder / "run"))
    outcome = asyncio.run(run_trial(job))
    assert outcome.trial.passed is not None, outcome.trial.error
    (folder / "trace").write_text(outcome.trace)
    return outcome.trial, read_trace(folder / "trace").calls
