import json

import pytest

from peakbench.core.errors import InputError
from tests.importers.record_samples import (
    RECORDINGS,
    SERVED,
    agent,
    chat,
    document,
    figures,
    imported,
    mcp,
    save_lines,
    span,
    tool,
)


def records_of(tmp_path, *spans):
    return imported(tmp_path / "out", save_lines(tmp_path / "a.json", document(*spans)))[1]["records"]


@pytest.mark.parametrize("framework", ["pydantic-ai", "openai-agents"])
@pytest.mark.parametrize("files", ["*", "agent"])
def test_real_instrumentation_gives_what_was_served(tmp_path, framework, files):
    [trace] = imported(tmp_path, *(RECORDINGS / framework).glob(f"{files}.jsonl"))[1]["traces"]
    assert figures(trace["usage"]) == figures(SERVED[framework])
    server = "shop/" * (files == "*")
    assert sorted(one["name"] for one in trace["tools"]) == [
        server + one for one in ("price", "stock", "total")
    ]
    assert (trace["overlap"]["calls"], trace["sub_agents"], trace["peak"]) == (2, 0, {})
    assert "pen" not in json.dumps([trace["calls"], trace["requests"]]).replace("open", "")


@pytest.mark.parametrize("order", [("agent", "server"), ("server", "agent")])
def test_a_clients_and_a_servers_file_may_be_imported_apart(tmp_path, order):
    for name in order:
        report = imported(tmp_path, RECORDINGS / "pydantic-ai" / f"{name}.jsonl")[1]
    assert figures(report["records"]["usage"]) == figures(SERVED["pydantic-ai"])


def test_content_is_kept_on_request(tmp_path):
    [trace] = imported(tmp_path, RECORDINGS / "pydantic-ai", content=True)[1]["traces"]
    assert (trace["calls"][-1]["result"], "pens in stock" in trace["requests"][0]["prompt"]) == ("14", True)


def test_a_document_and_lines_with_repeats_and_a_cut_agree(tmp_path):
    spans = [span("1", "", 0, 1, chat()), span("2", "", 1, 2, tool("a"))]
    (whole := tmp_path / "a.json").write_text("\ufeff" + json.dumps(document(*spans), indent=2))
    parts = {"resourceLogs": []}, *map(document, spans), document(spans[0], {"spanId": 1})
    lines = save_lines(tmp_path / "b.jsonl", *parts)
    lines.write_text(lines.read_text() + '{"resourceSpans":[{"sco')
    done, report = imported(tmp_path / "lines", lines)
    assert report["records"] == imported(tmp_path / "whole", whole)[1]["records"]
    assert "1 cut-off or damaged line" in done.notes[0] and "1 damaged span" in done.notes[1]


def test_a_server_that_got_no_context_is_joined_by_tool_request_and_time(tmp_path):
    records = records_of(
        tmp_path,
        span("1", "", 0, 2, mcp("a", "1"), kind=3),
        span("2", "", 0.1, 1.9, mcp("a", "1"), kind="SPAN_KIND_SERVER", trace="bb"),
        span("3", "", 0.1, 1.9, mcp("a", "7"), kind=2, trace="cc"),
        span("4", "", 60, 61, mcp("a", "1"), kind=2, trace="dd", status={"code": 2}),
    )
    assert (records["conversations"], records["usage"]["calls"], records["tools"][0]["errors"]) == (2, 3, 1)
    assert figures(records["usage"], "input_tokens", "cost_usd") == (None, None)


def test_sub_agents_and_wrapped_requests_count_once(tmp_path):
    records = records_of(
        tmp_path,
        span("1", "", 0, 10, agent("boss", **{"gen_ai.usage.input_tokens": 999})),
        span("2", "1", 0, 2, chat()),
        span("3", "2", 0.1, 1.9, chat(**{"gen_ai.usage.cache_read.input_tokens": 60})),
        span("4", "1", 2, 9, tool("ask")),
        span("5", "4", 2, 9, agent("clerk")),
        span("6", "5", 2, 3, chat(200)),
        span("7", "5", 3, 4, chat(0, **{"error.type": "429"})),
        span(
            "8", "5", 4, 8, tool("run_shell", **{"gen_ai.tool.call.arguments": '{"command": "make all X=1"}'})
        ),
    )
    assert figures(records["usage"]) == (3, 2, 300, 20)
    assert figures(records["usage"], "cached_share", "lower_bounds") == (0.2, [])
    assert records["usage"]["cost_usd"] == pytest.approx((240 * 2.5 + 60 * 1.25 + 20 * 10) / 1e6)
    assert (records["sub_agents"], figures(records["by_agent"]["sub_agents"])) == (1, (2, 1, 200, 10))
    assert (records["time"]["tools_s"], records["overlap"]["calls"]) == (4, 0)
    assert [one["name"] for one in records["commands"]] == ["make all"]


@pytest.mark.parametrize(("host", "priced"), [("api.openai.com", True), ("localhost", False)])
def test_a_model_is_priced_by_its_host(tmp_path, host, priced):
    usage = records_of(tmp_path, span("1", "", 0, 1, chat(**{"server.address": host})))["usage"]
    assert (usage["cost_usd"] is not None, usage["cached_tokens"]) == (priced, None)


def test_traces_of_one_conversation_are_joined_under_a_safe_name(tmp_path):
    named = chat(**{"gen_ai.conversation.id": "../a b"})
    records = records_of(tmp_path, span("1", "", 0, 1, named), span("1", "", 5, 6, named, trace="bb"))
    assert records["usage"]["requests"] == 2
    assert [path.name for path in (tmp_path / "out").glob("*.jsonl")] == ["_a_b.trace.jsonl"]


def test_spans_of_other_conventions_and_a_cut_document_are_explained(tmp_path):
    with pytest.raises(InputError, match=r"spans need gen_ai\.operation\.name"):
        records_of(tmp_path, span("1", "", 0, 1, {"http.route": "/"}))
    (path := tmp_path / "cut.json").write_text(json.dumps(document(), indent=1)[:-9])
    with pytest.raises(InputError, match=r"cut\.json: not valid JSON"):
        imported(tmp_path / "out", path)
