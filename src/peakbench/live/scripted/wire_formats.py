"""Writing a scripted turn in the format of each API, whole or as a stream of events."""

import json
import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from httpx2 import Response

from peakbench.live.relay.parsing import PROMPT_FIELDS, OfferedTool, Route
from peakbench.models.transport import Json

CHARACTERS_PER_TOKEN = 4
NATIVE_SEARCH = "tool_search"
"""The Responses API's own way to load tools on demand, which is no function."""


class ScriptedCall(NamedTuple):
    purpose: str
    """What the call is for, such as step3. It becomes part of the call's id."""
    tool: OfferedTool
    arguments: Json


def reply(
    route: Route, request: Json, text: str, calls: Mapping[str, ScriptedCall], reply_id: str
) -> Response:
    """Answer with the text, or with the calls under their ids."""
    read = _prompt_tokens(request)
    written = _tokens([text, *([call.tool.name, call.arguments] for call in calls.values())])
    head: Json = {"id": reply_id, "model": str(request.get("model"))}
    if route.api == "gemini":
        whole = _candidates(reply_id, text, calls, read, written)
        events = iter([f"data: {json.dumps(whole)}\n\n"])
    elif route.api == "messages":
        events = message_events(whole := _message(head, text, calls, read, written))
    elif route.api == "chat":
        head["usage"] = _usage("prompt", "completion", read, written)
        events = _chunks(whole := _completion(head, text, calls))
    else:
        head["usage"] = _usage("input", "output", read, written)
        events = _events(whole := _response(head, text, calls))
    if not (request.get("stream") or route.ending.startswith(":stream")):
        return Response(200, json=whole)
    return Response(200, text="".join(events), headers={"content-type": "text/event-stream"})


def token_count(route: Route, request: Json) -> Response:
    """Answer a request that only asks how many tokens its prompt has."""
    name = "totalTokens" if route.api == "gemini" else "input_tokens"
    return Response(200, json={name: _prompt_tokens(request)})


def _prompt_tokens(request: Json) -> int:
    always = ("instructions", "messages", "input", "tools")  # So that stored counts stay as they were.
    return _tokens([request.get(name) for name in PROMPT_FIELDS if name in always or name in request])


def _usage(given: str, made: str, read: int, written: int) -> Json:
    return {
        f"{given}_tokens": read,
        f"{given}_tokens_details": {"cached_tokens": 0},
        f"{made}_tokens": written,
        f"{made}_tokens_details": {"reasoning_tokens": 0},
        "total_tokens": read + written,
    }


def _tokens(value: object) -> int:
    return math.ceil(len(json.dumps(value)) / CHARACTERS_PER_TOKEN)


def _function(call: ScriptedCall) -> Json:
    return {"name": call.tool.name, "arguments": json.dumps(call.arguments)}


def _completion(head: Json, text: str, calls: Mapping[str, ScriptedCall]) -> Json:
    message: Json = {"role": "assistant", "content": text or None}
    if calls:
        message["tool_calls"] = [
            {"id": id, "type": "function", "function": _function(calls[id])} for id in calls
        ]
    choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if calls else "stop"}
    return head | {"object": "chat.completion", "created": 1, "choices": [choice]}


def _chunks(whole: Json) -> Iterator[str]:
    def chunk(delta: Json | None, reason: str | None = None) -> str:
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
    yield chunk(None)  # The usage, which the relay always asks for.
    yield "data: [DONE]\n\n"


def _response(head: Json, text: str, calls: Mapping[str, ScriptedCall]) -> Json:
    part = {"type": "output_text", "text": text, "annotations": []}
    message = {"type": "message", "id": f"msg_{head['id']}", "role": "assistant", "content": [part]}
    output = [item | {"status": "completed"} for item in [*map(_item, calls, calls.values())] or [message]]
    settings = {"parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
    return head | settings | {"object": "response", "created_at": 1, "status": "completed", "output": output}


def _item(call_id: str, call: ScriptedCall) -> Json:
    ids = {"id": f"fc_{call_id}", "call_id": call_id}
    if call.tool.name == NATIVE_SEARCH:
        return ids | {"type": "tool_search_call", "execution": "client", "arguments": call.arguments}
    namespace = {"namespace": call.tool.namespace} if call.tool.namespace else {}
    return ids | {"type": "function_call"} | _function(call) | namespace


def _events(whole: Json) -> Iterator[str]:
    begun: Json = whole | {"status": "in_progress", "output": [], "usage": None}
    events: list[tuple[str, Json]] = [("created", {"response": begun})]
    for index, item in enumerate(whole["output"]):
        events += [(kind, {"output_index": index, **data}) for kind, data in _item_events(item)]
    for number, (kind, data) in enumerate([*events, ("completed", {"response": whole})]):
        event = {"type": f"response.{kind}", "sequence_number": number, **data}
        yield f"event: response.{kind}\ndata: {json.dumps(event)}\n\n"


def _item_events(item: Json) -> Iterator[tuple[str, Json]]:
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


def _message(head: Json, text: str, calls: Mapping[str, ScriptedCall], read: int, written: int) -> Json:
    uses = [
        {"type": "tool_use", "id": id, "name": calls[id].tool.name, "input": calls[id].arguments}
        for id in calls
    ]
    return head | {
        "type": "message",
        "role": "assistant",
        "content": uses or [{"type": "text", "text": text}],
        "stop_reason": "tool_use" if calls else "end_turn",
        "stop_sequence": None,
        "usage": {
            "input_tokens": read,
            "cache_read_input_tokens": 0,
            "cache_creation_input_tokens": 0,
            "output_tokens": written,
            "output_tokens_details": {"thinking_tokens": 0},
        },
    }


def message_events(whole: Json) -> Iterator[str]:
    """Stream a whole reply of the Messages API."""

    def event(kind: str, **data: object) -> str:
        return f"event: {kind}\ndata: {json.dumps({'type': kind, **data})}\n\n"

    usage = whole["usage"]
    begun: Json = whole | {"content": [], "stop_reason": None, "usage": usage | {"output_tokens": 1}}
    yield event("message_start", message=begun)
    for index, block in enumerate(whole["content"]):
        if block["type"] == "text":
            empty, delta = block | {"text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            empty = block | {"input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        yield event("content_block_start", index=index, content_block=empty)
        yield event("content_block_delta", index=index, delta=delta)
        yield event("content_block_stop", index=index)
    ending = {"stop_reason": whole["stop_reason"], "stop_sequence": None}
    yield event("message_delta", delta=ending, usage={"output_tokens": usage["output_tokens"]})
    yield event("message_stop")


def _candidates(reply_id: str, text: str, calls: Mapping[str, ScriptedCall], read: int, written: int) -> Json:
    parts: list[Json] = [
        {"functionCall": {"id": id, "name": calls[id].tool.name, "args": calls[id].arguments}} for id in calls
    ]
    content = {"role": "model", "parts": parts or [{"text": text}]}
    usage = {"promptTokenCount": read, "candidatesTokenCount": written, "totalTokenCount": read + written}
    candidate = {"index": 0, "content": content, "finishReason": "STOP"}
    return {"responseId": reply_id, "candidates": [candidate], "usageMetadata": usage}
