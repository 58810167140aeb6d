import json

import pytest

from peakbench.core.errors import InputError
from peakbench.mcp.config import read_config


def read(folder, text, name="mcp.json", only=None):
    path = folder / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(text if isinstance(text, str) else json.dumps({"mcpServers": text}), encoding="utf-8")
    return read_config(path, only)


@pytest.fixture(autouse=True)
def variables(monkeypatch):
    monkeypatch.setenv("TEAM_KEY", "hush")
    monkeypatch.setenv("PEAKBENCH_INPUT_DB_NAME", "shop")
    monkeypatch.delenv("UNSET", raising=False)


def test_claude(tmp_path):
    local = {"command": "npx", "args": ["-y", "${workspace}/d", "${UNSET:-5}", 80], "env": {"ON": True}}
    remote = {"type": "http", "url": "https://example.com/mcp", "headers": {"A": "Bearer ${TEAM_KEY}"}}
    specs = read(tmp_path, {"a": local | {"autoApprove": []}, "b": remote, "c": local | {"disabled": True}})
    assert list(specs) == ["a", "b"]
    assert (specs["a"].args, specs["a"].env) == (("-y", "${workspace}/d", "5", "80"), {"ON": "true"})
    assert (specs["a"].stateful, specs["a"].sandbox, specs["a"].cwd) == (True, False, "${workspace}")
    assert specs["b"].headers == {"A": "Bearer hush"}
    assert "hush" not in repr(specs)


def test_vs_code(tmp_path):
    (tmp_path / ".env").write_text('# keys\nexport A="1 2"\nB=old\n')
    text = """\ufeff{ // Servers
      "inputs": [{"id": "level", "default": "info"}, {"id": "db-name"}],
      "servers": {"a": {"type": "stdio", "command": "node", /* "x": 1, */
        "args": ["${workspaceFolder}/a", "${input:level}", "${input:db-name}", "http://x/*,]",],
        "envFile": "${workspaceFolder}/.env", "env": {"B": "${env:TEAM_KEY}"}, // last
      }}}"""
    spec = read(tmp_path, text, ".vscode/mcp.json")["a"]
    assert spec.args == (f"{tmp_path}/a", "info", "shop", "http://x/*,]")
    assert spec.env == {"A": "1 2", "B": "hush"}


def test_codex(tmp_path):
    text = """model = "any"
[mcp_servers.a]
command = "sh"
args = ["-c", "exec ${UNSET}"]
env_vars = ["TEAM_KEY"]
startup_timeout_sec = 5
peakbench = {stateful = false}
[mcp_servers.b]
url = "https://example.com/mcp"
bearer_token_env_var = "TEAM_KEY"
http_headers = {A = "1"}
env_http_headers = {B = "TEAM_KEY"}
[mcp_servers.c]
enabled = false
"""
    a, b = read(tmp_path, text, "config.toml").values()
    assert (a.args[1], a.env, a.startup_timeout_s, a.stateful) == (
        "exec ${UNSET}",
        {"TEAM_KEY": "hush"},
        5,
        False,
    )
    assert b.headers == {"A": "1", "B": "hush", "Authorization": "Bearer hush"}


def test_nested_sections(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    entry = {"command": "x"}
    assert list(read(tmp_path, json.dumps({"mcp": {"servers": {"a": entry}}}))) == ["a"]
    projects = {str(tmp_path): {"mcpServers": {"b": entry}}, "/elsewhere": {"mcpServers": {"c": entry}}}
    assert list(read(tmp_path, json.dumps({"mcpServers": {"a": entry}, "projects": projects}))) == ["a", "b"]


def test_code_is_found_beside_the_config_but_data_stays_in_the_workspace(tmp_path):
    for name in ("run", "server.py", "shop.db"):
        (tmp_path / name).touch()
    spec = read(tmp_path, {"a": {"command": "./run", "args": ["server.py", "shop.db"]}})["a"]
    assert (spec.command, spec.args) == (f"{tmp_path}/run", (f"{tmp_path}/server.py", "shop.db"))


def test_the_identity_follows_the_code_and_settings_but_not_a_key(tmp_path):
    def identity(code, **env):
        (tmp_path / "server.py").write_text(code)
        return read(tmp_path, {"a": {"command": "python", "args": ["server.py"], "env": env}})["a"].identity

    assert identity("1", API_KEY="a") == identity("1", API_KEY="b")
    assert len({identity("1"), identity("2"), identity("1", THREADS="4")}) == 3


def test_only_the_wanted_servers_need_their_keys(tmp_path):
    entries = {"git": {"command": "x"}, "web": {"command": "${UNSET}"}}
    assert list(read(tmp_path, entries, only=["git"])) == ["git"]
    with pytest.raises(InputError, match="did you mean 'git'"):
        read(tmp_path, entries, only=["gitt"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("[]", "no MCP servers found"),
        ('// a\n{"servers": {"a": {"command" "x"}}}', r"mcp.json:2:\d+: not valid JSON"),
        ('{"servers": {"a": {"command": "x"}, "a": {"command": "y"}}}', "'a' is repeated"),
        ({"a": {"args": []}}, "mcpServers.a: a server needs a command or a url"),
        ({"a": {"command": "x", "args": "-y"}}, "mcpServers.a.args: expected a valid list"),
        ({"a": {"command": "${UNSET}"}}, "UNSET is not set"),
        ({"a": {"command": "${input:api-key}"}}, "PEAKBENCH_INPUT_API_KEY"),
        ({"a": {"command": "${command:pick}"}}, "write its value"),
        ({"a": {"command": "x", "envFile": "absent.env"}}, "absent.env: No such file"),
        ({"a": {"command": "x", "peakbench": {"statefull": False}}}, "did you mean 'stateful'"),
        ({"a": {"type": "sse", "url": "https://example.com"}}, "sse transport is not supported"),
        ({"a": {"url": "example.com"}}, "must start with http"),
    ],
)
def test_a_fault_is_named(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)
