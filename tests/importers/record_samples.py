"""Builders of small transcripts and spans, and a short way from them to the report's JSON."""

import json
from datetime import UTC, datetime
from pathlib import Path

from peakbench.importers.records import RecordFiles, import_records
from peakbench.report.full_report import FullReport
from peakbench.report.trace_summary import TraceSummary, split_paths

RECORDINGS = Path(__file__).parent / "recordings"
SERVED = json.loads((RECORDINGS / "served.json").read_text())
BEGAN_S = 1_770_000_000


def imported(out, *paths, content=False):
    """Returns what the import said, and the report's JSON on all of `out`."""
    done = import_records(RecordFiles.find(paths), out, content)
    traces = list(map(TraceSummary.read, split_paths([out])[1]))
    return done, json.loads(json.dumps(FullReport(traces=traces).to_data([])))


def figures(usage, *names):
    return tuple(usage[name] for name in names or ("requests", "calls", "input_tokens", "output_tokens"))


def _entry(kind, second, message, **more):
    time = datetime.fromtimestamp(BEGAN_S + second, UTC).isoformat().replace("+00:00", "Z")
    return {"type": kind, "timestamp": time, "message": message, **more}


def prompt(second, text="Hello", **more):
    return _entry("user", second, {"content": text}, **more)


def result(second, call, text="Fine", error=False, **more):
    block = {"type": "tool_result", "tool_use_id": call, "content": text, "is_error": error}
    return _entry("user", second, {"content": [block]}, **more)


def use(call, name="Bash", **given):
    return {"type": "tool_use", "id": call, "name": name, "input": given}


def reply(second, reply_id, *blocks, model="claude-sonnet-4-5", stop="end_turn", usage=None, **more):
    usage = {"input_tokens": 100, "output_tokens": 10} | (usage or {})
    message = {"id": reply_id, "model": model, "content": blocks, "stop_reason": stop, "usage": usage}
    return _entry("assistant", second, message, **more)


def transcript(path, *entries, session=None):
    """Each entry follows the one before it, unless it names its own parent."""
    session = session or path.stem
    lines = [
        {"uuid": f"{path.stem}{n}", "parentUuid": f"{path.stem}{n - 1}", "sessionId": session} | entry
        for n, entry in enumerate(entries)
    ]
    return save_lines(path, *lines)


def save_lines(path, *lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def span(span_id, parent, start, end, attributes, kind=1, trace="aa", name="", **more):
    typed = [
        {"key": key, "value": {"intValue" if isinstance(value, int) else "stringValue": str(value)}}
        for key, value in attributes.items()
    ]
    times = {"startTimeUnixNano": start, "endTimeUnixNano": end}
    times = {key: str(round((BEGAN_S + second) * 1e9)) for key, second in times.items()}
    ids = {"traceId": trace, "spanId": span_id, "parentSpanId": parent}
    return ids | times | {"name": name, "kind": kind, "attributes": typed} | more


def chat(tokens=100, **more):
    usage = {"gen_ai.usage.input_tokens": tokens, "gen_ai.usage.output_tokens": 10} if tokens else {}
    named = {
        "gen_ai.operation.name": "chat",
        "gen_ai.request.model": "gpt-4o",
        "gen_ai.provider.name": "openai",
    }
    return named | usage | more


def tool(name, **more):
    return {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name} | more


def mcp(name, request_id):
    return {"mcp.method.name": "tools/call", "gen_ai.tool.name": name, "jsonrpc.request.id": request_id}


def agent(name, **more):
    return {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": name} | more


def document(*spans, service="app"):
    resource = {"attributes": [{"key": "service.name", "value": {"stringValue": service}}]}
    return {"resourceSpans": [{"resource": resource, "scopeSpans": [{"spans": spans}]}]}
