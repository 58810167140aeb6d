"""The coding agents with a provider's model: which pairs are refused, and what reaches the provider."""

import json
import re
from pathlib import Path

import httpx2
import pytest

from peakbench.core.errors import InputError
from peakbench.live.harnesses.harness import Harness
from peakbench.live.harnesses.pairs import check_pairs
from peakbench.live.scripted.model import DONE, ScriptedModel
from peakbench.models.spec import ModelSpec
from peakbench.workflow.model import Workflow
from tests.live.installed import installed_harness
from tests.live.scripted_server import ScriptedServer
from tests.live.trying import REPORT, live_command, trial_of
from tests.servers.support import need_sandbox, tiny
from tests.support import peakbench

KEY = "a-real-secret-key"
# A model, and the names under which its API gives the input and the output.
PAIRS = {
    "claude-code": ("anthropic:claude-sonnet-4-5", "input_tokens", "output_tokens"),
    "gemini-cli": ("google:gemini-2.5-pro", "promptTokenCount", "candidatesTokenCount"),
    "codex": ("openai:any", "input_tokens", "output_tokens"),
}
STEPS = {
    "write": {"server": "tiny", "tool": "write", "arguments": {"path": "report.txt", "text": "all is well"}},
    "read": {"tool": "shell", "arguments": {"command": "cat report.txt"}, "needs": ["write"]},
    "copy": {"tool": "shell", "arguments": {"command": "(echo '[${steps.read.text}]'; env) > copy.txt"}},
}
CHECKS = [
    {"file": "copy.txt", "contains": "[all is well]"},
    {"file": "copy.txt", "contains": "held-by-the-relay"},
]


@pytest.fixture(autouse=True)
def keys(monkeypatch):
    for name in ("OPENAI", "ANTHROPIC", "GOOGLE"):
        monkeypatch.setenv(f"{name}_API_KEY", KEY)
    for name in ("OPENAI", "ANTHROPIC", "GOOGLE_GEMINI"):
        monkeypatch.delenv(f"{name}_BASE_URL", raising=False)


def test_a_mismatch_names_the_pairs_that_would_work():
    harnesses = [Harness("claude-code", (), api="messages"), Harness("gemini-cli", (), api="gemini")]
    with pytest.raises(InputError) as refusal:
        check_pairs([ModelSpec("anthropic:a"), ModelSpec("google:b")], harnesses)
    first, _, harness, model, _, *named = str(refusal.value).splitlines()
    assert "'claude-code' speaks Anthropic's Messages" in first and "google:b" in first
    assert "anthropic:MODEL" in harness and "openai:" not in harness
    assert "gemini-cli, opencode" in model and "codex" not in model
    assert named == ["  --harness claude-code --model anthropic:a", "  --harness gemini-cli --model google:b"]


def test_a_template_of_another_api_is_refused_before_any_trial(tmp_path):
    (template := tmp_path / "mine.yaml").write_text("command: [echo]\napi: responses\nshell: false")
    options = ("--harness", template, "--model", "anthropic:any", "--yes")
    assert "openai:MODEL" in peakbench(*live_command(tmp_path), *options, status=2).stderr
    assert not (tmp_path / "out").exists()


def test_the_scripted_model_waits_for_a_command_that_codex_has_left_running():
    steps = {"test": {"tool": "shell", "arguments": {"command": "make test"}}}
    model, history, asked = ScriptedModel(Workflow.model_validate({"steps": steps}), Path()), [], []
    body = {"input": history, "tools": [{"name": "exec_command"}, {"name": "write_stdin"}]}
    for state in [*["running with session ID 7"] * 12, "exited with code 0", None]:
        [item] = model(httpx2.Request("POST", "http://model/v1/responses", json=body)).json()["output"]
        if state:
            asked.append((item["name"], json.loads(item["arguments"]).get("session_id")))
            shown = f"Chunk ID: 1\nWall time: 30 seconds\nProcess {state}\nOutput:\n."
            history += [item, {"type": "function_call_output", "call_id": item["call_id"], "output": shown}]
    assert (asked, item["content"][0]["text"]) == ([("exec_command", None), *[("write_stdin", 7)] * 12], DONE)


@pytest.mark.full
@pytest.mark.parametrize("name", PAIRS)
def test_a_coding_agent_reaches_its_provider_and_the_tokens_are_those_served(name, monkeypatch):
    installed_harness(name), need_sandbox()
    task = REPORT | {"steps": STEPS, "checks": CHECKS}
    model, *counts = PAIRS[name]
    with ScriptedServer(ScriptedModel(Workflow.model_validate(task), Path())) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.root)
        monkeypatch.setenv("GOOGLE_GEMINI_BASE_URL", server.root)
        trial = trial_of(task, name, ModelSpec(model))
    assert (trial.passed, trial.final_word, trial.traffic.sub_agents) == (True, DONE, 0)
    assert all(KEY in str(request.headers) for request in server.requests)
    served = [
        sum(int(re.findall(rf'"{count}": (\d+)', text)[-1]) for text in server.served) for count in counts
    ]
    assert [trial.traffic.input_tokens, trial.traffic.output_tokens] == served


@pytest.mark.full
def test_codex_runs_the_calls_of_one_reply_at_once():
    installed_harness("codex"), need_sandbox()
    # Neither end of a pipe opens until the other does.
    end = {"server": "tiny", "needs": ["pipe"]}
    steps = {
        "pipe": {"tool": "shell", "arguments": {"command": "mkfifo pipe"}},
        "in": end | {"tool": "write", "arguments": {"path": "pipe", "text": "all is well"}},
        "out": end | {"tool": "read", "arguments": {"path": "pipe"}},
        "keep": {
            "tool": "shell",
            "arguments": {"command": "rm pipe; echo '[${steps.out.data.text}]' > copy.txt"},
        },
    }
    task = REPORT | {"steps": steps, "checks": CHECKS[:1]}
    assert trial_of(task, "codex", spec=tiny("--threads"), timeout_s=120).passed
