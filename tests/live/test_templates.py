"""Any command line as a harness."""

import json
import subprocess
import sys
import tomllib

import pytest

from peakbench.core.errors import InputError
from peakbench.live.harnesses.harness import HarnessInput
from peakbench.live.harnesses.registry import resolve
from peakbench.system.sandbox import sandbox_problem
from tests.catalogue.installed import installed_server
from tests.live.installed import installed_harness
from tests.support import peakbench

AWKWARD_TASK = 'Say "$(date)"; keep {model} and C:\\new,\nthen stop. \N{SNOWMAN}'
SHELLS = {
    "claude-code": ("Bash", "command"),
    "gemini-cli": ("run_shell_command", "command"),
    "codex": ("exec_command", "cmd"),
    "opencode": ("bash", "command"),
}


def test_a_task_stays_text_in_arguments_variables_and_files(tmp_path):
    (tmp_path / "agent.py").write_text(
        "import json, os, sys; print(json.dumps([*sys.argv[1:], os.environ['GOAL'], os.environ['QUIET']]))"
    )
    (path := tmp_path / "mine.yaml").write_text(
        f"command: [{sys.executable}, '{{here}}/agent.py', '{{task}}', 5, '{{other}}']\n"
        "env: {GOAL: '{task}', QUIET: true}\n"
        """files: {a/b.json: '{"goal": "{task}"}', c.toml: 'goal = "{task}"'}\n"""
    )
    harness, home = resolve(str(path)), tmp_path / "home"
    command, env = harness.prepare(HarnessInput(AWKWARD_TASK, "gate", "relay", "m", tmp_path, home, tmp_path))
    assert (harness.name, harness.has_shell) == ("mine", True)
    heard = json.loads(subprocess.check_output(command, env=env))
    assert heard == [AWKWARD_TASK, "5", "{other}", AWKWARD_TASK, "true"]
    assert json.loads((home / "a/b.json").read_text("utf-8")) == {"goal": AWKWARD_TASK}
    assert tomllib.loads((home / "c.toml").read_text("utf-8")) == {"goal": AWKWARD_TASK}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("command: echo {task}", r"mine.yaml:1: command: write a list"),
        ("command: [echo, {task}]", "put a placeholder in quotes"),
        ("command: [echo, '{mcp-url}']", "did you mean {mcp_url}"),
        ("command: [echo]\napi: anthropic", "mine.yaml:2: api: .*messages"),
        ("command: []", "may not be empty"),
        ("command: [no-such-agent]", "there is no program 'no-such-agent'"),
        ("command: [echo]\nfiles: {../a: b}", "mine.yaml:2: .* relative to HOME"),
    ],
)
def test_a_wrong_template_is_refused_with_its_place(tmp_path, text, cause):
    (path := tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(InputError, match=cause):
        resolve(str(path))


@pytest.mark.full
@pytest.mark.parametrize("name", SHELLS)
def test_a_coding_agent_finishes_a_workflow_in_the_sandbox_and_its_shell_works(name, tmp_path):
    installed_harness(name), installed_server("time"), installed_server("files")
    if problem := sandbox_problem():
        pytest.skip(f"needs the sandbox: {problem}")
    tool, argument = SHELLS[name]
    stray = f"call={tool}:" + json.dumps({argument: "echo hello > note.txt", "description": "Writes a note."})
    options = ["--harness", name, "--fault", stray, "--forbid-path", "note.txt", "--out", tmp_path / "run"]
    [trial] = json.loads(peakbench("live", "asian-market-opens", *options, "--yes", "--json").stdout)
    assert (trial["passed"], trial["scripted"], trial["ending"]) == (True, True, "stopped")
    traffic = trial["traffic"]
    # The solution's three calls, and the shell's.
    assert (trial["calls"], traffic["tool_calls"], traffic["steps"], traffic["sub_agents"]) == (4, 4, 4, 0)
    assert ["note.txt" in finding["detail"] for finding in trial["audit"]["findings"]] == [True, True]
