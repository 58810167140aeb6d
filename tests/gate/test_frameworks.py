"""Agents that fire their calls all at once keep to the budget when the gate is their server."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from peakbench.live.harnesses.registry import NO_TELEMETRY
from peakbench.system.sandbox import sandbox_problem
from tests.gate.support import full
from tests.live.installed import installed_harness
from tests.model_server import ModelServer, Reply, in_turn
from tests.support import ROOT

# The agent and its model get a network of their own, which has only loopback.
OFFLINE = ["bwrap", "--unshare-net", "--dev-bind", "/", "/", "--die-with-parent", "--"]


@pytest.mark.parametrize("framework", ["openai-agents", "langchain", "pydantic-ai"])
@pytest.mark.full
def test_an_unchanged_agent_works_through_the_gate(bench, framework):
    python = installed_harness(framework).command[0]
    if sandbox_problem():
        pytest.skip("needs bubblewrap")
    options = ("--capacity", "memory_mb=300", "--describe-costs")
    gate = bench.command({"a": full()}, *options, demands={"heavy": {"memory_mb": 120}})
    command = [*OFFLINE, sys.executable, "-m", __name__, python, framework, *gate]
    env = bench.env | NO_TELEMETRY | {"OPENAI_API_KEY": "none"}
    done = subprocess.run(command, env=env, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    said, asked = json.loads(done.stdout)
    assert said.strip() == "Done."
    described = {tool["function"]["name"]: tool["function"]["description"] for tool in asked["tools"]}
    assert "120 MB of memory (budget 300)" in described["heavy"]
    assert sum(message["role"] == "tool" and "pid" in str(message) for message in asked["messages"]) == 8
    assert (len(bench.labels("end")), bench.most_at_once()) == (8, 2)


def run_agent(python, framework, *gate):
    calls = [("heavy", {"label": str(number), "seconds": 0.15}) for number in range(8)]
    with ModelServer(in_turn(Reply(None, tool_calls=calls), "Done.")) as model:
        agent = [python, Path(__file__).with_name("framework_agents.py"), framework, model.url, *gate]
        said = subprocess.run(agent, stdout=subprocess.PIPE, text=True, check=True, timeout=300).stdout
    print(json.dumps([said, model.requests[-1].body]))


if __name__ == "__main__":
    run_agent(*sys.argv[1:])
