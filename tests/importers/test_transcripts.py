import csv
import json
import shutil

import genai_prices
import pytest

from peakbench.core.errors import InputError
from peakbench.traces import Request
from peakbench.traces.costs import cost_of
from tests.importers.record_samples import (
    BEGAN_S,
    RECORDINGS,
    SERVED,
    figures,
    imported,
    prompt,
    reply,
    result,
    save_lines,
    transcript,
    use,
)
from tests.importers.samples import PSPLIB, save
from tests.support import outside_data, peakbench

REAL = RECORDINGS / "claude-code"
ORIGINAL, FORK = sorted(REAL.glob("*.jsonl"), key=lambda path: not path.name.startswith("11111111"))
TURN = prompt(0), reply(2, "m1", use("t1", command="pytest -k secret")), result(7, "t1"), reply(8, "m2")


def test_published_transcripts_give_their_expected_figures(tmp_path):
    folder = outside_data("transcripts")
    found = {one["trace"]: one for one in imported(tmp_path, folder)[1]["traces"]}
    rows = list(csv.DictReader((folder / "expected.csv").read_text().splitlines()))
    assert len(rows) == len(found) == 3
    for row in rows:
        trace = found[str(tmp_path / row.pop("file").replace(".jsonl", ".trace.jsonl"))]
        assert figures(trace["usage"], *row) == tuple(map(int, row.values()))
        assert trace["sub_agents"] == ("sub-agents" in trace["trace"].rpartition("/")[2])


def test_real_claude_code_with_a_sub_agent_and_a_fork_gives_what_was_served(tmp_path):
    done, report = imported(tmp_path, REAL)
    served, records = SERVED["claude-code"], report["records"]
    assert figures(records["usage"], *served) == tuple(served.values())
    assert sorted(one["usage"]["requests"] for one in report["traces"]) == [2, 7]
    assert (records["sub_agents"], figures(records["by_agent"]["sub_agents"])[:2]) == (1, (2, 2))
    assert records["commands"][0]["name"] == "sleep"
    assert done.notes == ["Requests and calls that another conversation holds too, counted once: 9."]
    assert "hunter2" not in json.dumps(report)


def test_one_file_brings_its_sub_agents_and_costs_what_claude_code_itself_says(tmp_path):
    lines = map(json.loads, ORIGINAL.read_text().splitlines())
    own = [line["totalCostUSD"] for line in lines if line["type"] == "cost-state"][-1]
    usage = imported(tmp_path, ORIGINAL)[1]["traces"][0]["usage"]
    assert (usage["requests"], usage["cost_usd"], usage["lower_bounds"]) == (7, pytest.approx(own), [])


@pytest.mark.parametrize("order", [(ORIGINAL, FORK, REAL), (FORK, ORIGINAL, FORK)])
def test_separate_imports_count_nothing_twice(tmp_path, order):
    for path in order:
        usage = imported(tmp_path, path)[1]["records"]["usage"]
    assert figures(usage, *SERVED["claude-code"]) == tuple(SERVED["claude-code"].values())


def test_importing_again_adds_what_is_new_and_keeps_what_is_gone(tmp_path):
    folder = shutil.copytree(REAL, tmp_path / "project")
    before = imported(tmp_path / "out", folder)[1]["records"]
    shutil.rmtree(folder / ORIGINAL.stem)
    assert imported(tmp_path / "out", folder)[1]["records"] == before
    with (folder / ORIGINAL.name).open("a") as file:
        file.write(json.dumps(reply(0, "new")) + "\n")
    assert imported(tmp_path / "out", folder)[1]["records"]["usage"]["requests"] == 10


def test_sub_agents_beside_their_conversation_and_within_it(tmp_path):
    side = {"isSidechain": True}
    main = transcript(
        tmp_path / "a.jsonl",
        *(prompt(0), reply(1, "m1", use("t1", "Task"), use("t2", "Task"))),
        *(
            prompt(1, parentUuid=None, **side),
            reply(3, "m2", use("t3", "Read"), **side),
            result(4, "t3", **side),
        ),
        *(result(5, "t1"), result(5, "t2")),
    )
    for name, session in (("agent-1", "a"), ("agent-2", "other")):
        own = side | {"agentId": name}
        transcript(tmp_path / f"{name}.jsonl", prompt(1, **own), reply(4, name, **own), session=session)
    records = imported(tmp_path / "out", main)[1]["records"]
    assert (records["sub_agents"], records["usage"]["requests"], records["usage"]["calls"]) == (2, 3, 3)
    assert records["time"] == {"elapsed_s": 5, "active_s": 5, "model_s": 6, "tools_s": 1}
    assert records["overlap"]["calls"] == 0


def test_a_reply_counts_by_its_last_line_and_an_unended_one_is_a_lower_bound(tmp_path):
    entries = [prompt(0), reply(1, "m1", stop=None, usage={"output_tokens": 1}), reply(2, "m1")]
    entries.append(reply(3, "m2", model="<synthetic>"))
    usage = imported(tmp_path / "a", transcript(tmp_path / "a.jsonl", *entries))[1]["records"]["usage"]
    assert (figures(usage), usage["lower_bounds"]) == ((1, 0, 100, 10), [])
    cut = transcript(tmp_path / "b.jsonl", *entries[:2])
    assert imported(tmp_path / "b", cut)[1]["records"]["usage"]["lower_bounds"] == [
        "output_tokens",
        "cost_usd",
    ]


def test_damage_and_unknown_entries_lose_nothing_else(tmp_path):
    odd = [{"type": "novel", "message": 7, "timestamp": []}, reply(1, "m9") | {"type": "api-request-blob"}]
    path = transcript(tmp_path / "a.jsonl", *odd, *TURN[:2], result(7, "t1", "half an emoji \ud83d"), TURN[3])
    text = path.read_bytes().replace(b"\n", b"\r\n").replace(b"Hello", b"\xff")
    path.write_bytes(b"\xef\xbb\xbf" + text + b'\n{"type":"assistant","message":[]}\n\0\0\n{"type":"assis')
    done, report = imported(tmp_path / "out", path)
    assert figures(report["records"]["usage"]) == (2, 1, 200, 20)
    assert report["records"]["time"]["tools_s"] == 5
    assert done.notes == [
        "The last line of a.jsonl is cut off, and was skipped.",
        "Skipped 2 damaged lines of a.jsonl, from line 8.",
    ]
    assert set(done.notes) < set(report["traces"][0]["findings"])


def test_only_calls_that_read_run_at_once_and_overlap_is_counted_across_conversations(tmp_path):
    calls = [use("r1", "Read"), use("r2", "Grep"), use("b1"), use("b2", "mcp__db__load")]
    ends = result(2, "r1"), result(3, "r2"), result(6, "b1"), result(10, "b2", error=True)
    transcript(tmp_path / "in/a.jsonl", prompt(0), reply(1, "m1", *calls), *ends)
    transcript(tmp_path / "in/b.jsonl", prompt(7), reply(8, "m2", use("b3"), use("b4")), result(9, "b3"))
    report = imported(tmp_path / "out", tmp_path / "in")[1]
    assert [call["start_s"] for call in report["traces"][0]["calls"]] == [1, 1, 3, 6]
    assert report["records"]["overlap"] == {
        "calls": 4,
        "calls_across_conversations": 2,
        "time_s": 2,
        "most_calls": 2,
        "most_conversations": 2,
    }
    tools = [figures(one, "name", "calls", "errors", "total_s") for one in report["records"]["tools"]]
    assert tools[:2] == [("Bash", 3, 0, 4), ("db/load", 1, 1, 4)]
    assert report["traces"][1]["outcomes"] == {"ok": 1, "unfinished": 1}


def test_conversations_with_one_file_name_and_the_same_reply_ids_stay_apart(tmp_path):
    for number in (1, 2):
        entries = prompt(0), reply(1, "msg_1", use("call_0"), usage={"input_tokens": number}, model="local")
        transcript(tmp_path / f"in/{number}/trace.jsonl", *entries, session=f"s{number}")
    report = imported(tmp_path / "out", tmp_path / "in")[1]
    assert [figures(one["usage"], "calls", "cost_usd") for one in report["traces"]] == [(1, None)] * 2


def test_content_stays_out_unless_it_is_asked_for(tmp_path):
    entries = prompt(0, "secret 1"), reply(1, "m1", {"type": "text", "text": "secret 2"}), *TURN[1:2]
    path = transcript(tmp_path / "a.jsonl", *entries, result(7, "t1", "secret 3"))
    for content, count in ((False, 0), (True, 4)):
        imported(tmp_path / "out", path, content=content)
        stored = tmp_path / "out/a.trace.jsonl"
        assert (stored.read_text().count("secret"), stored.stat().st_mode & 0o77) == (count, 0)


@pytest.mark.parametrize("total", [5_000, 300_000])
@pytest.mark.parametrize(("provider", "model"), [("anthropic", "claude-sonnet-4-5"), ("openai", "gpt-4o")])
def test_costs_equal_those_of_the_price_library(provider, model, total):
    tokens = {
        "input_tokens": total,
        "cache_write_tokens": 700,
        "cache_write_1h_tokens": 200,
        "output_tokens": 90,
    }
    usage = genai_prices.Usage(cache_read_tokens=3000, **tokens)
    theirs = genai_prices.calc_price(usage, model, provider_id=provider).total_price
    request = Request("a", model, 0, provider=provider, cached_tokens=3000, **tokens)
    assert cost_of(request, BEGAN_S) == pytest.approx(float(theirs))


def test_records_with_nothing_in_them_or_beside_workflows_are_refused(tmp_path):
    with pytest.raises(InputError, match="no request and no tool call"):
        imported(tmp_path / "out", save_lines(tmp_path / "a.jsonl", {"type": "summary"}))
    with pytest.raises(InputError, match=r"a\.sm: not a transcript.*imported separately"):
        imported(tmp_path / "out", ORIGINAL, save(tmp_path / "a.sm", PSPLIB))


@pytest.mark.slow
def test_the_commands_lead_from_a_folder_to_a_report(tmp_path):
    transcript(tmp_path / "in/a.jsonl", *TURN[:3], reply(8, "m2", use("t2", "\x1b[2J[red]"), stop=None))
    save_lines(tmp_path / "in/history.jsonl", {"display": "Hello", "sessionId": "a"})
    done = peakbench("import", "in", "--out", "out", cwd=tmp_path)
    assert (
        "Wrote 1 trace to out, with 2 requests and 2 tool calls.\nNext: peakbench report out" in done.stdout
    )
    assert "Not transcripts or OTLP JSON: in/history.jsonl" in done.stderr
    shown = peakbench("report", "out", cwd=tmp_path).stdout
    for part in (
        "at a cost of at least $0.000900",
        "pytest (5 s)",
        "Timeline of 8 s",
        "?[2J[red]",
        "no memory",
    ):
        assert part in shown
