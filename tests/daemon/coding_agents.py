"""Runs a real coding agent against a scripted model: coding_agents.py API CALLS COMMAND...

The model makes the calls in turn, and then says that it is done. This prints the model's last request.
"""

import json
import os
import subprocess
import sys

from peakbench.live.relay.parsing import OfferedTool
from peakbench.live.scripted.wire_formats import ScriptedCall, reply
from tests.model_server import ModelServer, Reply


def stream(events):
    return "".join(
        f"event: {event.get('type', 'message')}\ndata: {json.dumps(event)}\n\n" for event in events
    )


def anthropic(body, number, call):
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {
        "id": f"msg_{number}",
        "role": "assistant",
        "content": [],
        "model": body["model"],
        "usage": usage,
    }
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    if call:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": call[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    ending = {"stop_reason": "tool_use" if call else "end_turn"}
    return stream(
        [
            {"type": "message_start", "message": message | {"type": "message"}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": ending, "usage": usage},
            {"type": "message_stop"},
        ]
    )


def openai(body, number, call):
    calls = {}
    if call:
        namespace, _, name = call[0].rpartition(".")
        calls[f"call_{number}"] = ScriptedCall("", OfferedTool(name, namespace=namespace), call[1])
    return reply(False, body, "" if call else "Done.", calls, f"reply_{number}").text


def gemini(body, number, call):
    part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": "Done."}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return f"data: {json.dumps({'candidates': [candidate]})}\n\n"


def main(api, calls, *command):
    remaining, turns = json.loads(calls), []

    def respond(body):
        is_turn = bool(body.get("tools"))  # Agents also ask for titles and the like.
        turns.extend([body] * is_turn)
        call = remaining.pop(0) if is_turn and remaining else None
        text = globals()[api](body, len(model.requests), call)
        return Reply(body=text.encode(), headers={"Content-Type": "text/event-stream"})

    with ModelServer(respond) as model:
        url = model.url.removesuffix("/v1")
        env = os.environ | {"ANTHROPIC_BASE_URL": url, "GOOGLE_GEMINI_BASE_URL": url}
        words = [word.replace("MODEL_URL", model.url) for word in command]
        options = {"stdin": subprocess.DEVNULL, "stdout": sys.stderr, "cwd": env.pop("PROJECT")}
        subprocess.run(words, env=env, check=True, timeout=200, **options)
    print(json.dumps(turns[-1]))


if __name__ == "__main__":
    main(*sys.argv[1:])
