"""Real Claude Code, Codex and Gemini CLI, set up as the manual says, with a scripted model and no network."""

import json
import os
import subprocess
import sys

import pytest

from peakbench.live.relay.parsing import tools_in
from tests.daemon.support import shell_program
from tests.gate.support import full
from tests.gate.test_frameworks import OFFLINE
from tests.live.installed import installed_harness
from tests.servers.support import need_sandbox
from tests.support import ROOT

pytestmark = pytest.mark.full
QUIET = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_TELEMETRY": "1", "DO_NOT_TRACK": "1"}
KEYS = dict.fromkeys(["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY"], "fake")
BUILD = "make -f /dev/null --eval 'check: ; @echo built' check"


def program(name):
    return installed_harness(name).command[0]


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))
    return path


def server(machine):
    return {"command": full()["command"], "args": full()["args"], "env": {"JOURNAL": str(machine.journal)}}


def run_agent(machine, calls, shell_commands, command, **env):
    """Returns the text of the model's last request, which holds every result."""
    need_sandbox()
    (project := machine.folder / "project").mkdir(exist_ok=True)
    own = {"HOME": str(machine.folder / "home"), "PROJECT": str(project), "PATH": os.environ["PATH"]}
    env = own | QUIET | KEYS | {"PEAKBENCH_CACHE": machine.env["PEAKBENCH_CACHE"]} | env
    script = map(json.dumps, (calls, shell_commands))
    words = [*OFFLINE, sys.executable, "-m", "tests.daemon.coding_agents", *script, *command]
    done = subprocess.run(words, env=env, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def adopt(machine, path):
    done = machine.peakbench(
        "adopt", path, "--in-place", env=machine.env | {"HOME": str(machine.folder / "home")}
    )
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


def test_claude_code_works_through_wrap_and_admit_and_what_is_denied_stays_denied(machine):
    barred = server(machine) | {"args": full("barred")["args"]}
    settings = {
        "permissions": {"deny": ["mcp__db__heavy", "Bash(touch:*)"]},
        "deniedMcpServers": [{"serverCommand": [barred["command"], *barred["args"]]}],
        "enableAllProjectMcpServers": True,
        "env": {"CLAUDE_CODE_SHELL_PREFIX": shell_program()},
    }
    save(machine.folder / "project/.claude/settings.json", settings)
    servers = {"mcpServers": {"db": server(machine), "barred": barred}}
    assert "serverCommand" in adopt(machine, save(machine.folder / "project/.mcp.json", servers))
    tools = ["mcp__db__light", "mcp__db__heavy", "mcp__barred__light"]
    command = [program("claude-code"), "-p", "Work.", "--allowedTools", "Bash", "mcp__db", "mcp__barred"]
    assert '"content": "built"' in run_agent(machine, tools, [BUILD, "touch made"], command)
    assert machine.labels() == ["mcp__db__light"] and not (machine.folder / "project/made").exists()
    assert '"server":"db","tool":"light"' in machine.stored_text()
    assert '"server":"project","tool":"make' in machine.stored_text()


def test_codex_works_through_wrap_and_a_disabled_tool_stays_disabled(machine):
    entry = server(machine)
    config = f"""
        model_provider = "mock"
        approval_policy = "never"
        sandbox_mode = "danger-full-access"
        analytics.enabled = false
        features = {{ apps = false, plugins = false, daemon_auto_start = false }}

        [mcp_servers.db]  # Mine.
        command = {json.dumps(entry["command"])}
        args = {json.dumps(entry["args"])}
        env = {{ JOURNAL = "{machine.journal}" }}
        disabled_tools = ["heavy"]
        default_tools_approval_mode = "approve"
        required = true
    """
    adopt(machine, save(machine.folder / "home/.codex/config.toml", config))
    provider = 'model_providers.mock={name="mock",base_url="MODEL_URL",env_key="OPENAI_API_KEY"}'
    command = [program("codex"), "exec", "--skip-git-repo-check", "-c", provider]
    last = run_agent(machine, ["light", "heavy"], ["true"], [*command, "--model", "any", "Work."])
    assert {"light", "heavy"} & {tool.name for tool in tools_in(json.loads(last))} == {"light"}
    assert machine.labels() == ["light"]
    assert '"server":"db","tool":"light"' in machine.stored_text()


def test_gemini_cli_works_through_wrap_and_a_link_named_bash(machine):
    settings = {
        "mcpServers": {"db": server(machine)},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
    }
    adopt(machine, save(machine.folder / "home/.gemini/settings.json", settings))
    (links := machine.folder / "links").mkdir()
    (links / "bash").symlink_to(shell_program())
    command = [program("gemini-cli"), "-p", "Work.", "--yolo", "--skip-trust", "-m", "gemini-2.5-pro"]
    last = run_agent(machine, ["light"], [BUILD], command, PATH=f"{links}:{os.environ['PATH']}")
    assert "Output: built" in last
    assert '"server":"db","tool":"light"' in machine.stored_text()
    assert '"server":"project","tool":"make' in machine.stored_text()
