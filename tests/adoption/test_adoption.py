"""Moving a client's servers to the gate's own file."""

import json
import tomllib

import pytest

from peakbench.adoption.adopt import adopt
from peakbench.core.errors import InputError
from peakbench.mcp.config import read_config
from tests.gate.support import full
from tests.support import peakbench

VS_CODE = """\ufeff{
  // Mine.
  "inputs": [{"id": "api-key", "default": "d"}],
  "servers": {
    "own": {"command": "python", "args": ["server.py", "${workspaceFolder}/data"], "envFile": ".env",
            "env": {"A": "${input:api-key}", "B": "${env:HOME}", "C": "${UNSET_HERE:-c}"}},
    "old": {"type": "sse", "url": "http://localhost/sse"},
    "narrow": {"command": "x", "disabledTools": ["delete"]},
  },
}"""


def test_the_printed_entry_serves_the_same_tools(bench):
    (mine := bench.folder / "mine.json").write_text(text := json.dumps({"mcpServers": {"a": full()}}))
    entry = json.loads(peakbench("adopt", mine).stdout)["mcpServers"]["peakbench"]
    assert "mirror" in bench.run([entry["command"], *entry["args"]]).greet().tools()
    assert mine.read_text() == text
    assert (bench.folder / "peakbench-gate.json").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("out", [None, "elsewhere/gate.json"])
def test_paths_and_variables_keep_their_meaning(tmp_path, out):
    (mine := tmp_path / ".vscode/mcp.json").parent.mkdir()
    mine.write_text(VS_CODE, encoding="utf-8")
    (tmp_path / "server.py").touch()
    (tmp_path / ".env").write_text("D=1")
    done = adopt(mine, out and tmp_path / out)
    before, (after,) = read_config(mine, ["own"])["own"], read_config(done.path).values()
    assert (after.args, after.env) == (before.args, before.env)
    assert done.left.keys() == {"old", "narrow"}
    assert json.loads(done.entry)["servers"]["peakbench"]["env"] == {
        "PEAKBENCH_INPUT_API_KEY": "${input:api-key}",
        "HOME": "${env:HOME}",
        "UNSET_HERE": "${UNSET_HERE:-}",
    }


@pytest.mark.parametrize("entry", [{"args": ["x"]}, {"command": "x", "args": 1}, "x"])
def test_a_server_that_could_not_start_is_not_copied(tmp_path, entry):
    (mine := tmp_path / "mine.json").write_text(json.dumps({"mcpServers": {"a": entry}}))
    with pytest.raises(InputError, match=r"mcpServers\.a"):
        adopt(mine)
    assert list(tmp_path.iterdir()) == [mine]


def test_codex_gets_toml(tmp_path):
    (mine := tmp_path / "config.toml").write_text('[mcp_servers.a]\ncommand = "${x}"\nenv_vars = ["KEY"]')
    done = adopt(mine)
    assert tomllib.loads(done.entry)["mcp_servers"]["peakbench"]["env_vars"] == ["KEY"]
    assert read_config(done.path) == read_config(mine)


def test_adopting_again_adds_new_servers_and_loses_nothing(tmp_path):
    (mine := tmp_path / "mine.json").write_text(json.dumps({"mcpServers": {"a": full(stateful=False)}}))
    first = adopt(mine)
    mine.write_text(first.entry)
    with pytest.raises(InputError, match="no server"):
        adopt(mine)
    mine.write_text(
        json.dumps({"mcpServers": json.loads(first.entry)["mcpServers"] | {"a": full(), "b": full()}})
    )
    specs = read_config(adopt(mine).path)
    assert {name: spec.stateful for name, spec in specs.items()} == {"a": False, "b": True}
    mine.write_text(json.dumps({"mcpServers": {"a": full("other")}}))
    for out in (None, mine):
        with pytest.raises(InputError, match=r"different server named 'a'|a file of its own"):
            adopt(mine, out)
    assert read_config(first.path) == specs
