"""Wrapping servers in a client's own file, and undoing that."""

import json
import subprocess
import sys

import pytest

from peakbench.adoption.in_place import rewrite
from peakbench.mcp.config_syntax import read_client_file
from tests.support import need_program, peakbench

FILES = {
    "claude.json": '{"mcpServers":{"a":{"command":"x","args":["-y"]}}}',
    "projects.json": '{"n": -1.5e+3, "projects": {"/p": {"mcpServers": {"a": {"command": "x"}}}, "/q": {}}}',
    "nulls.json": '{"mcpServers": {"a": {"args": null, "env": null, "command": "\\u0078"}}}',
    "empty.json": '{"mcpServers": {"a": {"args": [ ], "env": { }, "command": "x"}}}',
    "gemini.json": '{"mcp": {"allowed": ["a"]}, "mcpServers": {"a": {"command": "x", "trust": false}}}',
    "vscode.json": """// "servers": {
{"mcp": {"inputs": [], "servers": {
\t"far": {"url": "http://localhost/#a"},
\t"a": {
\t\t"command": "x", // Mine,
\t\t"args": [ /* é */
\t\t\t"${input:key}" , // ]
\t\t],
\t\t"env": {"K": "v", /* last */ },
\t},
}}}
""",
    "opencode.jsonc": """{"mcp": {
  "a": {"type": "local", "command": ["x", "-y"], "environment": {"K": "v"}},
  "far": {"type": "remote", "url": "http://localhost"}, "off": {"enabled": false}
}}""",
    "codex.toml": """when = 1979-05-27 07:32:00Z
[[hooks]]
text = '''
[mcp_servers.a]'''
[ mcp_servers."a" ]  # Mine.
  command = 'x'  # It's here.
[[hooks]]
text = \"\"\"\\\"\"\"\"\"
[mcp_servers.a.env]
K = "v"
[mcp_servers.a.tools.t]
enabled = false""",
    "bare.toml": '[mcp_servers.a]\ncommand="x"\n[mcp_servers.a.tools.t]\nenabled = false',
    "header.toml": '[mcp_servers.a]\ncommand="x"\nargs=[ "-y", # Why.\n]\n[mcp_servers.a.env]',
    "inline.toml": '[mcp_servers]\na={command="x"}\n',
    "dotted.toml": 'mcp_servers.a.command = "x"\nmcp_servers.a.env.K = "v"\n',
}


@pytest.fixture(autouse=True)
def cache(monkeypatch):
    monkeypatch.setenv("PEAKBENCH_CACHE", "/cache")


@pytest.fixture
def file(tmp_path):
    servers = {"a": {"command": "x", "args": ["hunter2"], "env": {"K": "hunter2"}}, "b": {"command": "y"}}
    (path := tmp_path / "mcp.json").write_text(json.dumps({"mcpServers": servers}))
    return path


def wrapper(*options):
    return [sys.executable, "-P", "-m", "peakbench", "wrap", "--name", "a", *options, "--"]


def entry_of(data):
    tables = (value for value in data.values() if isinstance(value, dict))
    return data.get("a") or next(filter(None, map(entry_of, tables)), None)


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(("mark", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_only_the_entry_changes_and_undo_gives_the_same_bytes(tmp_path, name, mark, line_end):
    (path := tmp_path / name).write_bytes(original := (mark + FILES[name]).replace("\n", line_end).encode())
    entry = entry_of(expected := read_client_file(path))
    if name.startswith("opencode"):
        entry["command"][:0] = wrapper()
        entry["environment"]["PEAKBENCH_CACHE"] = "/cache"
    else:
        entry["command"], *entry["args"] = *wrapper(), "x", *(entry.get("args") or ())
        entry["env"] = (entry.get("env") or {}) | {"PEAKBENCH_CACHE": "/cache"}
    backup, wrapped = rewrite(path).backup, path.read_bytes()
    assert read_client_file(path) == expected and b"\n" not in wrapped.replace(line_end.encode(), b"")
    assert not rewrite(path).changes and path.read_bytes() == wrapped
    assert rewrite(path, lazy=True).changes and backup.read_bytes() == original
    rewrite(path, undo=True)
    assert path.read_bytes() == original and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("has_backup", [True, False])
def test_undo_keeps_later_edits_in_a_file_that_the_client_wrote_again(file, has_backup):
    expected, backup = read_client_file(file), rewrite(file).backup
    for data in (edited := read_client_file(file), expected):
        data["mcpServers"]["a"]["args"].append("--more")
        data["mcpServers"]["a"]["env"]["NEW"] = "1"
        data["mcpServers"]["c"] = {"command": "z", "args": []}
    file.write_text(json.dumps(edited, indent=2, sort_keys=True))
    if not has_backup:
        backup.unlink()
    rewrite(file, undo=True)
    assert file.read_text() == json.dumps(expected, indent=2, sort_keys=True)


def test_a_second_run_mends_the_path_and_keeps_options_and_cache(file, monkeypatch):
    rewrite(file)
    file.write_text(file.read_text().replace(sys.executable, "/gone").replace('"--"', '"--stateless", "--"'))
    monkeypatch.delenv("PEAKBENCH_CACHE")
    peakbench("adopt", file, "--in-place", "--lazy")
    entry = entry_of(read_client_file(file))
    assert [entry["command"], *entry["args"]] == [*wrapper("--stateless", "--lazy"), "x", "hunter2"]
    assert entry["env"]["PEAKBENCH_CACHE"] == "/cache"


def test_a_cache_that_the_user_set_stays(file):
    file.write_text(text := file.read_text().replace('"K"', '"PEAKBENCH_CACHE"'))
    rewrite(file)
    assert entry_of(read_client_file(file))["env"] == {"PEAKBENCH_CACHE": "hunter2"}
    rewrite(file, undo=True)
    assert file.read_text() == text


@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to"])
def test_links_and_mode_stay(file, link):
    file.chmod(0o640)
    getattr(other := file.with_name("link.json"), link)(file)
    assert rewrite(other).backup.stat().st_mode & 0o777 == 0o600
    assert other.samefile(file) and "wrap" in file.read_text() and file.stat().st_mode & 0o777 == 0o640


def test_the_change_is_shown_without_keys_and_a_tracked_file_is_warned_of(file):
    done = peakbench("adopt", file, "--in-place")
    assert "- x [1 argument]\n+ PEAKBENCH_CACHE=/cache " in done.stdout and "git tracks" not in done.stderr
    assert "hunter2" not in done.stdout + done.stderr + peakbench("adopt", file, "--undo").stdout
    for arguments in (["init", "-q"], ["add", file.name]):
        subprocess.run([need_program("git"), *arguments], cwd=file.parent, check=True)
    assert "git tracks" in peakbench("adopt", file, "--in-place").stderr


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        ({"httpUrl": "http://localhost"}, "remote"),
        ({"command": []}, "no command"),
        ({"command": "x", "args": "-y"}, "args is not a list"),
        ({"command": "npx -y server"}, "hold arguments"),
        ({"command": "/bin/peakbench", "args": ["wrap", "--", "x"]}, "already"),
    ],
)
def test_what_cannot_be_wrapped_is_left_with_the_reason(file, entry, reason):
    file.write_text(text := json.dumps({"mcpServers": {"a": entry}}))
    done = rewrite(file)
    assert reason in str(done.left) and file.read_text() == text and not done.backup.exists()


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("[]", ["--in-place"], "no MCP servers"),
        ("{", ["--undo"], "mcp.json:1"),
        ("{}", ["--lazy"], "needs --in-place"),
        ("{}", ["--undo", "--out", "a.json"], "--out"),
    ],
)
def test_wrong_input_is_explained(file, text, options, cause):
    file.write_text(text)
    assert cause in peakbench("adopt", file, *options, status=2).stderr and file.read_text() == text
