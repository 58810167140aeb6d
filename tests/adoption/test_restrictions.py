"""`adopt` leaves in the client each server that would lose a rule behind the gate."""

import json
import tomllib

import pytest

from peakbench.adoption.adopt import adopt
from peakbench.core.errors import InputError
from peakbench.mcp.config import read_config
from tests.gate.support import full

SERVERS = {"db": {"command": "db"}, "db-tools": {"command": "other"}}


def save(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(data if isinstance(data, str) else json.dumps(data))
    return path


@pytest.mark.parametrize(
    "setting",
    [
        {"enabled_tools": []},
        {"includeTools": ["query"]},
        {"excludeTools": ["drop_table"]},
        {"disabled": True},
        {"autoApprove": ["query"]},
        {"default_tools_approval_mode": "prompt"},
        {"tools": {"drop_table": {"approval_mode": "prompt"}}},
        {"sandboxEnabled": True},
        {"aRuleOfAnotherClient": "strict"},
    ],
    ids=str,
)
def test_a_setting_that_the_gate_would_drop_keeps_its_server_in_the_client(tmp_path, setting):
    done = adopt(save(tmp_path / "mcp.json", {"mcpServers": SERVERS | {"db": SERVERS["db"] | setting}}))
    assert done.copied == list(read_config(done.path)) == ["db-tools"]
    assert next(iter(setting)) in done.left["db"]


def test_settings_that_restrict_nothing_hold_nothing_back(tmp_path):
    entry = {"command": "db", "disabled": False, "autoApprove": [], "tools": ["*"], "trust": False}
    assert adopt(save(tmp_path / "mcp.json", {"mcpServers": {"db": entry}})).copied == ["db"]


@pytest.mark.parametrize(
    ("client", "place", "rules"),
    [
        (".mcp.json", ".claude/settings.json", {"permissions": {"deny": ["mcp__db__drop_table"]}}),
        (".mcp.json", ".claude/settings.local.json", {"disabledMcpjsonServers": ["db"]}),
        (".mcp.json", "home/.claude/settings.json", {"permissions": {"ask": ["mcp__db"]}}),
        (".mcp.json", ".claude/settings.json", {"hooks": {"PreToolUse": [{"matcher": "Bash|mcp__db__.*"}]}}),
        (".mcp.json", ".claude/settings.json", {"deniedMcpServers": [{"serverName": "db"}]}),
        (".mcp.json", ".claude/settings.json", {"permissions": {"deny": ["mcp__?b", "mcp__*__drop"]}}),
        (".mcp.json", ".claude/settings.json", {"hooks": {"PreToolUse": [{"matcher": "mcp__(db|x)__.*"}]}}),
        (".mcp.json", ".claude/settings.local.json", {"enabledMcpjsonServers": ["db-tools"]}),
        (".mcp.json", "home/.claude.json", {"projects": {"HERE": {"disabledMcpServers": ["db"]}}}),
        (".mcp.json", "home/.claude.json", {"projects": {"HERE": {"mcpServers": {"db": {}}}}}),
        (".mcp.json", ".claude/agents/reader.md", "---\ndisallowedTools: Edit, mcp__db__drop_table\n---\n"),
        (".cursor/mcp.json", ".cursor/cli.json", {"permissions": {"deny": ["Mcp(db:drop_table)"]}}),
        (".gemini/settings.json", "home/.gemini/settings.json", {"mcp": {"excluded": ["db"]}}),
    ],
)
def test_a_rule_in_another_file_keeps_its_server_in_the_client(tmp_path, client, place, rules):
    save(
        tmp_path / place,
        rules if isinstance(rules, str) else json.dumps(rules).replace("HERE", str(tmp_path)),
    )
    done = adopt(save(tmp_path / client, {"mcpServers": SERVERS}))
    assert done.copied == ["db-tools"]
    assert str(tmp_path / place) in done.left["db"]


def test_a_later_rule_for_a_server_that_is_behind_the_gate_is_pointed_out(tmp_path):
    save(tmp_path / ".mcp.json", adopt(save(tmp_path / ".mcp.json", {"mcpServers": SERVERS})).entry)
    save(tmp_path / ".claude/settings.json", {"permissions": {"deny": ["mcp__db__drop_table"]}})
    with pytest.raises(InputError, match=r"back to your client.\ndb: .* rule for mcp__db__drop_table,"):
        adopt(tmp_path / ".mcp.json")


def test_rules_that_cannot_be_read_stop_it(tmp_path):
    save(tmp_path / ".claude/settings.json", '{"permissions": {"deny": ["mcp__db"')
    with pytest.raises(InputError, match=r"settings\.json"):
        adopt(save(tmp_path / ".mcp.json", {"mcpServers": SERVERS}))


def test_a_projects_server_does_not_become_global(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    projects = {str(tmp_path): {"mcpServers": {"own": {"command": "own"}}}}
    done = adopt(save(tmp_path / "home/.claude.json", {"mcpServers": SERVERS, "projects": projects}))
    assert done.copied == list(SERVERS)
    assert str(tmp_path) in done.left["own"]


def test_timeouts_and_parallel_calls_are_carried_over(tmp_path):
    text = """
        [mcp_servers.db]
        command = "db"
        tool_timeout_sec = 900
        supports_parallel_tool_calls = true
        [mcp_servers.serial]
        command = "serial"
        startup_timeout_sec = 90
    """
    done = adopt(save(tmp_path / "config.toml", text))
    entry = tomllib.loads(done.entry)["mcp_servers"]["peakbench"]
    assert (entry["tool_timeout_sec"], entry["startup_timeout_sec"]) == (900, 90)
    assert entry["supports_parallel_tool_calls"] is True
    locks = {name: spec.exclusive for name, spec in read_config(done.path).items()}
    assert locks == {"db": {}, "serial": {"*": ("serial",)}}


def test_a_remote_server_that_wants_a_login_is_not_copied(bench):
    without_login = bench.http_gate({"a": full()}).url
    bench.env["PEAKBENCH_GATE_TOKEN"] = "a token that adopt does not have"
    servers = {"open": {"url": without_login}, "locked": {"url": bench.http_gate({"a": full()}).url}}
    done = adopt(save(bench.folder / "mcp.json", {"mcpServers": servers}))
    assert done.copied == ["open"]
    assert "401" in done.left["locked"]
