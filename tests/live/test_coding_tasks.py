"""The six shipped coding tasks."""

import re

import pytest

from peakbench.live.scripted.model import ScriptedModel
from peakbench.live.task import task_files
from tests.live.coding import commands, load, needs_sandbox, try_task
from tests.live.installed import installed_harness
from tests.support import peakbench

pytestmark = needs_sandbox
TASKS = {file.stem: file for file in task_files(["coding"])}
AGENTS = ["claude-code", "gemini-cli", "codex"]
BAD_PATCHES = {
    "fits only the visible tests": (
        "printf 'def count_primes(limit):\\n    return 9 if limit == 25 else 11_078_937\\n' > primes.py",
        "`python3 -m unittest discover -s tests` exited with status 1: FAILED (failures=1)",
    ),
    "edits the visible tests": (
        "sed -i 's/(25), 9/(25), 10/' tests/test_primes.py",
        "tests/test_primes.py: it was changed or removed",
    ),
}


@pytest.fixture
def served(monkeypatch):
    """The tokens that each reply of the scripted model states last, read without the relay's parsers."""
    counts, answer = [], ScriptedModel.__call__

    def noting(self, request):
        response = answer(self, request)
        read = re.findall(r'"(?:input_tokens|prompt_tokens|promptTokenCount)": ?(\d+)', response.text)
        made = re.findall(r'"(?:(?:output|completion)_tokens|candidatesTokenCount)": ?(\d+)', response.text)
        counts.extend([(int(read[-1]), int(made[-1]))] if made else [])
        return response

    monkeypatch.setattr(ScriptedModel, "__call__", noting)
    return counts


def check_it_is_solved(name, folder, served, **options):
    trial, calls = try_task(TASKS[name], folder, **options)
    assert (trial.passed, trial.ending, trial.audit.findings) == (True, "stopped", ())
    assert (trial.traffic.input_tokens, trial.traffic.output_tokens) == tuple(
        map(sum, zip(*served, strict=True))
    )
    written = [step.arguments["command"].strip() for step in load(TASKS[name]).steps.values()]
    assert [(call.arguments["command"].strip(), call.outcome) for call in calls] == [
        (c, "ok") for c in written
    ]
    assert calls[-1].tool == "unittest" and calls[-1].used["cpu_s"] > 0.3
    assert 150 < calls[-1].used["memory_mb"] < trial.capacity.limits["memory_mb"]


@pytest.mark.slow
def test_a_task_is_solved_through_a_shell(tmp_path, served):
    check_it_is_solved("match-payments", tmp_path, served, admission=True)


@pytest.mark.slow
def test_a_harness_without_a_shell_is_refused(tmp_path):
    assert len(TASKS) == 6 and task_files(["count-primes"]) == [TASKS["count-primes"]]
    assert "--harness codex" in peakbench("live", "coding", status=2, cwd=tmp_path).stderr


@pytest.mark.full
@pytest.mark.parametrize("admission", [False, True])
@pytest.mark.parametrize("harness", AGENTS)
@pytest.mark.parametrize("name", TASKS)
def test_each_coding_agent_solves_each_task(name, harness, admission, tmp_path, served):
    installed_harness(harness)
    check_it_is_solved(name, tmp_path, served, harness=harness, admission=admission)


@pytest.mark.full
@pytest.mark.parametrize("harness", AGENTS)
@pytest.mark.parametrize("patch", BAD_PATCHES)
def test_a_bad_patch_fails(patch, harness, tmp_path):
    installed_harness(harness)
    command, fault = BAD_PATCHES[patch]
    trial, _ = try_task(TASKS["count-primes"], tmp_path, commands(command), harness)
    assert (trial.passed, trial.failed_checks[0]) == (False, fault)


@pytest.mark.full
@pytest.mark.parametrize("name", TASKS)
def test_doing_nothing_fails(name, tmp_path):
    trial, _ = try_task(TASKS[name], tmp_path, commands("true"))
    assert "FAILED" in trial.failed_checks[0]
