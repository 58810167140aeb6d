"""Finding requests, calls and sub-agents among spans, by OpenTelemetry's conventions for agents and MCP.

One call often has several spans: the framework's, the MCP client's and the server's. It counts once.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal

from peakbench.core.grouping import grouped
from peakbench.importers.conversation import Conversation, Fields
from peakbench.importers.otlp_files import ARGUMENTS, PROMPT, REPLY, RESULT, Span

_Role = Literal["request", "call", "agent"]
_ROLES: dict[str, _Role] = {
    **dict.fromkeys(("chat", "generate_content", "text_completion", "embeddings"), "request"),
    "execute_tool": "call",
    "invoke_agent": "agent",
}
_INPUT, _OUTPUT = ("input_tokens", "prompt_tokens"), ("output_tokens", "completion_tokens")
_CACHED = ("cache_read.input_tokens", "cache_read_input_tokens", "details.cache_read_tokens")
_WRITTEN = (
    *("cache_write.input_tokens", "cache_creation.input_tokens"),
    *("cache_creation_input_tokens", "details.cache_write_tokens"),
)
_CLOCK_SKEW_S, _MAX_TRANSIT_S = 1, 10


@dataclass(eq=False)
class _Operation:
    """A request, call or agent's run, with all the spans that tell of it. The first is the outermost."""

    role: _Role
    spans: list[Span]
    parent: "_Operation | None"
    conversation: str
    inner: list["_Operation"] = field(default_factory=list)
    absent_client: str = ""
    """For a server's call, the id of its client's span, where that is in none of the files."""

    @property
    def call_id(self) -> str:
        """The innermost client's span. A server knows that too, so files that are imported apart agree."""
        clients = list(takewhile(lambda span: not span.is_server, self.spans))
        return clients[-1].id if clients else self.absent_client or self.spans[0].id

    def text(self, *names: str) -> str:
        return next(filter(None, (span.text(*names) for span in self.spans)), "")

    def outer(self) -> Iterator["_Operation"]:
        """Yield this and all that it is part of, from the inside out."""
        one: _Operation | None = self
        while one:
            yield one
            one = one.parent

    @property
    def sub_agent(self) -> str:
        agents = [one for one in self.outer() if one.role == "agent"]
        return agents[0].spans[0].id if len(agents) > 1 else ""


def conversations_in(spans: Iterable[Span]) -> Iterator[Conversation]:
    """Group the spans by their conversation's id, or by trace where they have none."""
    traces = grouped({span.id: span for span in spans}.values(), lambda span: span.trace)
    operations = _without_lone_servers([one for found in traces.values() for one in _operations(found)])
    operations.sort(key=lambda one: one.spans[0].start_s)
    for conversation_id, found in grouped(operations, lambda one: one.conversation).items():
        conversation = Conversation("otlp", conversation_id, conversation_id, found[0].spans[0].service)
        replies = set()
        for one in found:
            conversation.span_ids.update(span.id for span in one.spans)
            if one.role == "call":
                conversation.calls[one.call_id] = _call(one)
            for span in _request_spans(one):
                # Two instrumentations may record one request side by side.
                reply = span.trace, span.text("gen_ai.response.id") or span.id, span.tokens(*_INPUT)
                if reply not in replies:
                    conversation.requests[span.id] = _request(span, one)
                replies.add(reply)
        yield conversation


def _operations(spans: list[Span]) -> list[_Operation]:
    """Walk one trace from its roots. A span whose parent is missing is a root."""
    children, ids = grouped(spans, lambda span: span.parent), {span.id for span in spans}
    named = (span.text("gen_ai.conversation.id", "session.id") for span in sorted(spans, key=_start))
    conversation = next(filter(None, named), "")
    waiting: list[tuple[Span, _Operation | None]] = [(span, None) for span in spans if span.parent not in ids]
    found = []
    while waiting:
        span, outer = waiting.pop()
        role = _role_of(span)
        if role and outer and outer.role == role and _is_the_same(outer, span):
            outer.spans.append(span)
        elif role:
            own = outer.conversation if outer else span.text("gen_ai.conversation.id") or conversation
            if not own and role == "call" and span.is_server and not span.parent:
                # Where clients pass no context, each of a server's calls is a trace of its own.
                own = f"{span.service or 'server'}-{span.text('mcp.session.id') or 'calls'}"
            found.append(one := _Operation(role, [span], outer, own or span.trace))
            if span.parent not in ids and len(children[span.parent]) == 1:
                one.absent_client = span.parent
            if outer:
                outer.inner.append(one)
            outer = one
        waiting += [(child, outer) for child in children.get(span.id, ())]
    return found


def _role_of(span: Span) -> _Role | None:
    if method := span.text("mcp.method.name"):
        return "call" if method == "tools/call" else None
    if operation := span.text("gen_ai.operation.name"):
        return _ROLES.get(operation)
    return "request" if span.text("gen_ai.request.model") and span.tokens(*_INPUT) is not None else None


def _tool_of(span: Span) -> str:
    return span.text("gen_ai.tool.name") or span.name.rpartition(" ")[2] or "unknown"


def _is_the_same(outer: _Operation, span: Span) -> bool:
    """Say whether a span directly within an operation of its own role is only another view of that."""
    if outer.role != "call":
        return outer.role == "request" or outer.text("gen_ai.agent.name") == span.text("gen_ai.agent.name")
    last, tool = outer.spans[-1], _tool_of(span)
    is_answer = span.is_server and not last.is_server and bool(last.text("mcp.method.name"))
    # Frameworks put a server's name before its tools' names.
    return is_answer or tool == "tools/call" or _tool_of(outer.spans[0]).endswith(tool)


def _without_lone_servers(operations: list[_Operation]) -> list[_Operation]:
    """Join a server's span to its client's where no context was passed: by tool, request id and time."""
    calls = sorted((one for one in operations if one.role == "call"), key=lambda one: one.spans[0].start_s)
    clients, joined = [one for one in calls if not any(span.is_server for span in one.spans)], set()
    starts = [one.spans[0].start_s for one in clients]
    for server in (one for one in calls if one.spans[0].is_server and not one.inner):
        span, request_id = server.spans[0], server.text("jsonrpc.request.id")
        first, last = (bisect_left(starts, span.start_s + by) for by in (-_MAX_TRANSIT_S, _CLOCK_SKEW_S))
        fitting = [
            one
            for one in clients[first:last]
            if not one.spans[-1].is_server
            and _tool_of(one.spans[0]).endswith(_tool_of(span))
            and one.spans[0].end_s >= span.end_s - _CLOCK_SKEW_S
            and (not request_id or one.text("jsonrpc.request.id") in ("", request_id))
        ]
        if fitting:
            min(fitting, key=lambda one: abs(one.spans[0].start_s - span.start_s)).spans += server.spans
            joined.add(server)
    return [one for one in operations if one not in joined]


def _request_spans(operation: _Operation) -> list[Span]:
    """Return the innermost spans that count tokens. An agent's span has totals, so it counts only alone."""
    counting = [span for span in operation.spans if span.tokens(*_INPUT, *_OUTPUT) is not None]
    if operation.role == "request":
        innermost = [
            one
            for at, one in enumerate(counting, 1)
            if not any(_holds(one, other) for other in counting[at:])
        ]
        return innermost or operation.spans[:1]
    return counting[:1] if operation.role == "agent" and not _has_requests(operation) else []


def _holds(outer: Span, inner: Span) -> bool:
    return outer.start_s <= (inner.start_s + inner.end_s) / 2 <= outer.end_s


def _has_requests(operation: _Operation) -> bool:
    return any(_request_spans(one) or _has_requests(one) for one in operation.inner)


def _request(span: Span, operation: _Operation) -> Fields:
    is_embedding = span.text("gen_ai.operation.name") == "embeddings"
    return {
        "id": span.id,
        "model": operation.text("gen_ai.response.model", "gen_ai.request.model") or "unknown",
        "start_s": span.start_s,
        "end_s": span.end_s,
        "client": operation.sub_agent,
        "provider": operation.text("gen_ai.provider.name", "gen_ai.system"),
        "host": operation.text("server.address"),
        "input_tokens": span.tokens(*_INPUT),
        "cached_tokens": span.tokens(*_CACHED),
        "cache_write_tokens": span.tokens(*_WRITTEN),
        "output_tokens": 0 if is_embedding else span.tokens(*_OUTPUT),
        "failed": span.failed,
        "prompt": _content(operation, PROMPT),
        "reply": _content(operation, REPLY),
    }


def _call(operation: _Operation) -> Fields:
    span, servers = operation.spans[0], [one for one in operation.spans if one.is_server]
    server = servers[0].service if servers and not servers[0].service.startswith("unknown_service") else ""
    return {
        "id": operation.call_id,
        "server": server or operation.text("server.address"),
        "tool": _tool_of(servers[0] if servers else span),
        **dict.fromkeys(("queued_s", "start_s", "sent_s"), span.start_s),
        "end_s": span.end_s,
        "outcome": "error" if span.failed or max(operation.spans[::-1], key=_start).failed else "ok",
        "client": operation.sub_agent,
        "command": next(filter(None, (one.command for one in operation.spans)), ""),
        "delegates": any(one.role != "request" for one in operation.inner),
        "arguments": _content(operation, ARGUMENTS),
        "result": _content(operation, RESULT),
    }


def _start(span: Span) -> float:
    return span.start_s


def _content(operation: _Operation, name: str) -> object:
    return next((span.attributes[name] for span in operation.spans if name in span.attributes), None)
