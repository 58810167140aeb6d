"""Makes the recordings in this folder again, with no network and a fresh HOME:

    python -m tests.importers.recordings.record spans PYTHON
    python -m tests.importers.recordings.record transcripts CLAUDE

PYTHON has PACKAGES installed, and CLAUDE is Claude Code 2.1.358. `served.json` is what the models served.
"""

import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path
from shutil import rmtree
from tempfile import TemporaryDirectory

from httpx2 import Request

from peakbench.live.scripted.model import ScriptedModel
from peakbench.live.scripted.wire_formats import message_events
from peakbench.workflow.model import Workflow
from tests.model_server import ModelServer, Reply

HERE = Path(__file__).parent
PACKAGES = """pydantic-ai-slim[openai,mcp]==2.84.0 openai-agents==0.30.0 mcp==2.4.1 opentelemetry-sdk==1.46.2
    opentelemetry-exporter-otlp-proto-common opentelemetry-instrumentation-genai-openai==1.3b0
    opentelemetry-instrumentation-genai-openai-agents==1.3b0"""
PORT = 8765
QUIET = {"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_TELEMETRY": "1", "DO_NOT_TRACK": "1"}
RUN = {"check": True, "timeout": 200, "stdin": subprocess.DEVNULL}
SESSION = "11111111-1111-4111-8111-111111111111"
_KEPT = """type subtype id uuid parentUuid leafUuid sessionId agentId timestamp version role model name
    stop_reason tool_use_id toolUseId requestId status command subagent_type agentType operation"""
KEPT = _KEPT.split()
"""The fields whose text stays. All other text, which holds Claude Code's own prompts, is removed."""


def spans(python, folder, env):
    step = {"server": "shop", "arguments": {"item": "pen"}}
    steps = {tool: step | {"tool": tool} for tool in ("price", "stock", "total")}
    steps["total"]["needs"] = ["price", "stock"]
    workflow = Workflow.model_validate({"id": "pens", "task": "Add it up.", "steps": steps})
    for framework in ("pydantic-ai", "openai-agents"):
        scripted, served = ScriptedModel(workflow, folder), []

        def respond(body, scripted=scripted, served=served):
            answer = scripted(Request("POST", "http://127.0.0.1/v1/chat/completions", json=body)).json()
            calls = answer["choices"][0]["message"].get("tool_calls", [])
            served.append(
                (len(calls), answer["usage"]["prompt_tokens"], 0, answer["usage"]["completion_tokens"])
            )
            return Reply(body=answer, delay=0.2)

        rmtree(out := HERE / framework, ignore_errors=True)
        out.mkdir()
        program = [python, HERE / "instrumented.py"]
        shop = subprocess.Popen([*program, "shop", out / "server.jsonl", str(PORT)], env=env)
        try:
            while shop.poll() is None and not is_listening():
                time.sleep(0.2)
            with ModelServer(respond) as model:
                subprocess.run(
                    [*program, framework, out / "agent.jsonl", str(PORT), model.url], env=env, **RUN
                )
        finally:
            shop.terminate()
            shop.wait()
        yield framework, served


def is_listening():
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", PORT)) == 0


def transcripts(claude, folder, env):
    """A conversation with a sub-agent, which is resumed in place, and then resumed as a fork."""
    delegate = {"description": "Look", "prompt": "SUB-TASK", "subagent_type": "general-purpose"}
    notes = {"file_path": str(folder / "notes.txt")}
    (folder / "notes.txt").write_text("Pens.")
    main = [
        [("Bash", {"command": "TOKEN=hunter2 sleep 1"}), ("Bash", {"command": "make -f /dev/null absent"})],
        [("Agent", delegate | {"run_in_background": False})],
        [],
        [("Read", notes)],
        [],
        [("Bash", {"command": "git --no-pager status"})],
    ]
    sub_agent, served = [[("Bash", {"command": "sleep 0.5"}), ("Read", notes)]], []

    def respond(body):
        turns = sub_agent if "SUB-TASK" in json.dumps(body["messages"][0]) else main
        calls = turns.pop(0) if body.get("tools") and turns else []
        number = len(model.requests)
        if body.get("tools"):  # Titles and the like are not in a transcript.
            served.append((len(calls), 1110 * number, 1000 * number, 20 + number))
        text = "".join(message_events(message(body, number, calls)))
        return Reply(body=text.encode(), headers={"Content-Type": "text/event-stream"}, delay=0.3)

    with ModelServer(respond) as model:
        env |= {"ANTHROPIC_BASE_URL": model.url.removesuffix("/v1"), "ANTHROPIC_API_KEY": "fake"}
        for words in (
            ["--session-id", SESSION],
            ["--resume", SESSION],
            ["--resume", SESSION, "--fork-session"],
        ):
            options = ["--model", "claude-sonnet-4-5", "--allowedTools", "Bash", "Agent", "Read"]
            subprocess.run([claude, "-p", "Work.", *words, *options], env=env, cwd=folder, **RUN)
    rmtree(HERE / "claude-code", ignore_errors=True)
    [project] = Path(env["HOME"], ".claude/projects").iterdir()
    for file in project.rglob("*.json*"):
        (copy := HERE / "claude-code" / file.relative_to(project)).parent.mkdir(parents=True, exist_ok=True)
        entries = [without_text(json.loads(line)) for line in file.read_text().splitlines()]
        copy.write_text("".join(json.dumps(entry, separators=(",", ":")) + "\n" for entry in entries))
    yield "claude-code", served


def message(body, number, calls):
    """Unlike the scripted model's, it has a text beside its calls, and cached tokens."""
    usage = {
        "input_tokens": 10 * number,
        "cache_creation_input_tokens": 100 * number,
        "cache_read_input_tokens": 1000 * number,
        "output_tokens": 20 + number,
    }
    uses = [
        {"type": "tool_use", "id": f"toolu_{number}_{index}", "name": name, "input": given}
        for index, (name, given) in enumerate(calls)
    ]
    head = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": body["model"]}
    content = [{"type": "text", "text": "Fine."}, *uses]
    return head | {"content": content, "stop_reason": "tool_use" if calls else "end_turn", "usage": usage}


def without_text(value, field=""):
    if field in ("attachment", "rendered", "params", "tools", "system"):
        return {}
    if isinstance(value, dict):
        return {name: without_text(inner, name) for name, inner in value.items() if "/" not in name}
    if isinstance(value, list):
        return [without_text(inner) for inner in value]
    if isinstance(value, str) and field not in KEPT:
        return {"cwd": "/shop", "prompt": "Look."}.get(field, "-")
    return value


def main(what, program, offline=False):
    if not offline:
        from tests.gate.test_frameworks import OFFLINE

        subprocess.run([*OFFLINE, sys.executable, "-m", __spec__.name, what, program, "offline"], check=True)
        return
    totals = json.loads(file.read_text()) if (file := HERE / "served.json").exists() else {}
    with TemporaryDirectory() as home, TemporaryDirectory() as folder:
        env = {"HOME": home, "PATH": os.environ["PATH"]} | QUIET
        for name, served in globals()[what](program, Path(folder), env):
            names = ("calls", "input_tokens", "cached_tokens", "output_tokens")
            sums = map(sum, zip(*served, strict=True))
            totals[name] = {"requests": len(served), **dict(zip(names, sums, strict=True))}
    file.write_text(json.dumps(totals, indent=1) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
