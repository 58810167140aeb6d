"""However odd a reply, the command goes on, and what it stored can be reported."""

import asyncio
import json

from peakbench.mcp.results import ToolInfo
from peakbench.models.spec import Completion, Usage
from peakbench.profiling.calls import write_inputs
from tests.building.planting import step, write_config
from tests.evaluation.suites import BEST, REFUND
from tests.model_server import ModelServer, Reply, in_turn
from tests.support import peakbench

HUGE = "0x" + "f" * 5000
TEXTS = [
    "\ud83d",
    "\0\x1b[2J</script>",
    "{" * 100_000,
    "well, " * 200_000,
    '{"needs": {"\\ud83d\\u001b[2J": []}}',
    '{"needs": {"order": [[NaN]]}}',
    f'{{"needs": {{"order": [{HUGE}]}}}}',
    '{"needs": ' + "[" * 5000 + "]" * 5000 + "}",
]


def message(**fields):
    return Reply(body={"choices": [{"message": fields}]})


def counted(given, made, **more):
    return Reply(BEST, usage={"prompt_tokens": given, "completion_tokens": made, **more})


INVALID = [
    *map(Reply, TEXTS),
    Reply(None, reasoning="\udc00"),
    Reply(None, tool_calls=[("search", {})]),
    message(content=[{"type": "text", "text": "No."}]),
    Reply(status=400, body={"error": {"code": "output_parse_failed", "message": "Parsing failed."}}),
]
RIGHT = [
    Reply(BEST, finish_reason="weary"),
    counted(-5, -1),
    counted(10**400, 1),
    counted(5, float("nan")),
    counted(10, 1, prompt_tokens_details={"cached_tokens": 99}),
]
NO_ANSWER = [
    *(Reply(body=body) for body in (b"", b"null", b"[]", b"\xff", b"[" * 100_000, b'{"choices": []}')),
    message(content=5),
    message(content=None, refusal="No."),
    Reply("\ud83d", status=500),
    Reply("Output blocked by content filtering policy", status=400),
]


def refuse(constant):
    raise AssertionError(f"{constant} is not JSON")


def test_a_run_scores_or_counts_each_and_can_be_reported(tmp_path):
    replies = [*INVALID, *RIGHT, *NO_ANSWER]
    with ModelServer(in_turn(*replies)) as server:
        model = ["--model", "odd", "--base-url", server.url, "--price", "input=1,output=1", "--retries", 0]
        size = ["--setting", "plan", "--trials", len(replies), "--concurrency", 1]
        peakbench("run", REFUND, *model, *size, "--out", tmp_path, status=1)
    shown = peakbench("report", tmp_path, "--rows", "--html", tmp_path / "page.html", status=1).stdout
    rows = [json.loads(line, parse_constant=refuse) for line in shown.splitlines()]
    expected = [False] * len(INVALID) + [True] * len(RIGHT) + [None] * len(NO_ANSWER)
    assert [row.get("valid") for row in sorted(rows, key=lambda row: row["trial"])] == expected


def test_synthesis_asks_again(tmp_path):
    def draft(value):
        steps = {name: step("echo", value="VALUE") | {"purpose": "Say it."} for name in "ab"}
        return json.dumps({"draft": {"task": "Talk.", "steps": steps}}).replace('"VALUE"', value)

    replies = [*TEXTS[:3], draft(HUGE), draft("NaN"), draft('"\\ud83d"'), '{"draft": [1]}', draft("1")]
    with ModelServer(in_turn(*replies)) as server:
        model = ["--model", "odd", "--base-url", server.url, "--repairs", len(replies), "--count", 1]
        where = ["--servers", write_config(tmp_path), "--examples", REFUND, "--out", tmp_path / "drafts"]
        assert "\x1b" not in peakbench("synthesize", *model, *where).stderr
    (kept,) = (tmp_path / "drafts").glob("*.json")
    assert json.loads(kept.read_text())["steps"]["a"]["arguments"] == {"value": 1}


def test_a_profile_takes_only_inputs_that_can_be_sent(tmp_path):
    def inputs(reply):
        async def ask(messages):
            return Completion(reply, None, False, Usage())

        return asyncio.run(write_inputs(ask, ToolInfo("t", "", {}, True), tmp_path, 3, {}))

    odd = [f'{{"inputs": [{{"n": {value}}}]}}' for value in (HUGE, "NaN", '"\\ud83d"')]
    assert not any(map(inputs, [*TEXTS, *odd]))
    assert [each.arguments for each in inputs("{inputs: [{n: 1}]}")] == [{"n": 1}]
