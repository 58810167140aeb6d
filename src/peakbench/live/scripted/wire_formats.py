"""A scripted turn, worded as either API, whole or as a stream of events."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from starlette.responses import JSONResponse, Response

from peakbench.live.relay.request_parsing import Body, OfferedTool, record
from peakbench.live.relay.traffic import Api

CHARACTERS_A_TOKEN = 4
NATIVE_SEARCH = "tool_search"
"""The Responses API's own way to load tools on demand, which is no function."""


@dataclass(frozen=True)
class ScriptedCall:
    id: str
    tool: OfferedTool
    arguments: Body


@dataclass(frozen=True)
class ScriptedTurn:
    text: str = ""
    calls: tuple[ScriptedCall, ...] = ()


def reply(api: Api, asked: Body, turn: ScriptedTurn, serial: int) -> Response:
    read = _tokens([asked.get(name) for name in ("instructions", "messages", "input", "tools")])
    written = _tokens([turn.text, *([call.tool.name, call.arguments] for call in turn.calls)])
    given, made = ("prompt", "completion") if api == "chat" else ("input", "output")
    usage = {
        f"{given}_tokens": read,
        f"{given}_tokens_details": {"cached_tokens": 0},
        f"{made}_tokens": written,
        f"{made}_tokens_details": {"reasoning_tokens": 0},
        "total_tokens": read + written,
    }
    head = {"id": f"scripted_{serial}", "model": str(asked.get("model")), "usage": usage}
    whole = _completion(head, turn) if api == "chat" else _response(head, turn)
    if not asked.get("stream"):
        return JSONResponse(whole)
    events = _chunks(whole, asked) if api == "chat" else _events(whole)
    return Response("".join(events), media_type="text/event-stream")


def _tokens(value: object) -> int:
    return -(-len(json.dumps(value)) // CHARACTERS_A_TOKEN)


def _function(call: ScriptedCall) -> Body:
    return {"name": call.tool.name, "arguments": json.dumps(call.arguments)}


def _completion(head: Body, turn: ScriptedTurn) -> Body:
    message: Body = {"role": "assistant", "content": turn.text or None}
    if calls := [{"id": call.id, "type": "function", "function": _function(call)} for call in turn.calls]:
        message["tool_calls"] = calls
    choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if calls else "stop"}
    return head | {"object": "chat.completion", "created": 1, "choices": [choice]}


def _chunks(whole: Body, asked: Body) -> Iterator[str]:
    def chunk(delta: Body | None, reason: str | None = None) -> str:
        choices = [] if delta is None else [{"index": 0, "delta": delta, "finish_reason": reason}]
        own = {"object": "chat.completion.chunk", "choices": choices, "usage": None}
        return f"data: {json.dumps(whole | own | ({} if choices else {'usage': whole['usage']}))}\n\n"

    [choice] = whole["choices"]
    yield chunk({"role": "assistant", "content": choice["message"]["content"]})
    for index, call in enumerate(choice["message"].get("tool_calls", [])):
        name, arguments = call["function"].values()
        yield chunk({"tool_calls": [call | {"index": index, "function": {"name": name, "arguments": ""}}]})
        yield chunk({"tool_calls": [{"index": index, "function": {"arguments": arguments}}]})
    yield chunk({}, choice["finish_reason"])
    if record(asked.get("stream_options")).get("include_usage"):
        yield chunk(None)
    yield "data: [DONE]\n\n"


def _response(head: Body, turn: ScriptedTurn) -> Body:
    text = {"type": "output_text", "text": turn.text, "annotations": []}
    message = {"type": "message", "id": f"msg_{head['id']}", "role": "assistant", "content": [text]}
    output = [item | {"status": "completed"} for item in [*map(_item, turn.calls)] or [message]]
    settings = {"parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
    return head | settings | {"object": "response", "created_at": 1, "status": "completed", "output": output}


def _item(call: ScriptedCall) -> Body:
    ids = {"id": f"fc_{call.id}", "call_id": call.id}
    if call.tool.name == NATIVE_SEARCH:
        return ids | {"type": "tool_search_call", "execution": "client", "arguments": call.arguments}
    namespace = {"namespace": call.tool.namespace} if call.tool.namespace else {}
    return ids | {"type": "function_call"} | _function(call) | namespace


def _events(whole: Body) -> Iterator[str]:
    begun: Body = whole | {"status": "in_progress", "output": [], "usage": None}
    events: list[tuple[str, Body]] = [("created", {"response": begun})]
    for index, item in enumerate(whole["output"]):
        events += [(kind, {"output_index": index, **data}) for kind, data in _item_events(item)]
    for number, (kind, data) in enumerate([*events, ("completed", {"response": whole})]):
        event = {"type": f"response.{kind}", "sequence_number": number, **data}
        yield f"event: response.{kind}\ndata: {json.dumps(event)}\n\n"


def _item_events(item: Body) -> Iterator[tuple[str, Body]]:
    own = {"item_id": item["id"]}
    begun = item | {"status": "in_progress"}
    if item["type"] == "message":
        [part], own = item["content"], own | {"content_index": 0}
        yield "output_item.added", {"item": begun | {"content": []}}
        yield "content_part.added", own | {"part": part | {"text": ""}}
        yield "output_text.delta", own | {"delta": part["text"], "logprobs": []}
        yield "output_text.done", own | {"text": part["text"], "logprobs": []}
        yield "content_part.done", own | {"part": part}
    elif item["type"] == "function_call":
        yield "output_item.added", {"item": begun | {"arguments": ""}}
        yield "function_call_arguments.delta", own | {"delta": item["arguments"]}
        yield "function_call_arguments.done", own | {"name": item["name"], "arguments": item["arguments"]}
    else:
        yield "output_item.added", {"item": begun}
    yield "output_item.done", {"item": item}
