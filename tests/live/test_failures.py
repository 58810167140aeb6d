"""`run` and `live` read a provider's failure in the same way."""

import pytest

from peakbench.models.spec import ModelRefusal, ModelSpec, ModelUnavailable
from tests.live.relaying import TOOLS, events, relayed
from tests.live.trying import SOLUTION, outcome_of
from tests.model_server import ModelServer, Reply, in_turn
from tests.models.asking import ask

AGENT = {"tools": TOOLS}
NO_CREDIT = Reply("Your credit balance is too low to access the Anthropic API.", 400)
TOO_LONG = Reply("prompt is too long: 210000 tokens > 200000 maximum", 400)
ABORTED = Reply('{"delays": {"b"', finish_reason="abort")


def gemini(status, message):
    return Reply(status=status, body=b'[{"error": {"code": %d, "message": "%s"}}]' % (status, message))


CASES = {
    "aborted": (ABORTED, "unscored"),
    "out of resources": (Reply("Hm", finish_reason="insufficient_system_resource"), "unscored"),
    "failed while replying": (Reply("Hm", finish_reason="error"), "unscored"),
    "error with status 200": (Reply(body={"error": {"message": "busy", "code": 503}}), "unscored"),
    "overloaded": (Reply("Overloaded", 529), "unscored"),
    "timed out": (Reply(status=408), "unscored"),
    "dropped": (Reply(drop=True), "unscored"),
    "garbled": (Reply(body=b"<html>"), "unscored"),
    "rate limit that mentions billing": (
        gemini(429, b"Please check your plan and billing details."),
        "unscored",
    ),
    "filtered": (Reply(finish_reason="content_filter"), "unscored"),
    "filtered with a label": (Reply(finish_reason="content_filter: PROHIBITED_CONTENT"), "unscored"),
    "first prompt too long": (TOO_LONG, "unscored"),
    "Anthropic's spent credit": (NO_CREDIT, "stop"),
    "OpenAI's spent credit": (Reply(status=429, body={"error": {"code": "insufficient_quota"}}), "stop"),
    "Gemini's spent credit": (gemini(429, b"Your prepayment credits are depleted."), "stop"),
    "Gemini's wrong key": (gemini(400, b"API key not valid."), "stop"),
    "no permission": (Reply(status=403), "stop"),
    "refused option": (Reply("Unsupported parameter: 'temperature'", 400), "stop"),
    "cut off by its token limit": (Reply("Hm", finish_reason="length"), "scored"),
    "malformed call": (Reply(status=400, body={"error": {"code": "tool_use_failed"}}), "scored"),
}


def in_run(reply):
    with ModelServer(in_turn(reply)) as server:
        try:
            ask(server.url, retries=0)
        except (ModelRefusal, ModelUnavailable) as error:
            return "stop" if isinstance(error, ModelRefusal) else "unscored"
    return "scored"


def in_live(replies, *requests):
    log = relayed(in_turn(*replies), *requests)[0].log
    return "stop" if log.provider_failure(fatal=True) else "unscored" if log.provider_failure() else "scored"


@pytest.mark.parametrize(("reply", "verdict"), CASES.values(), ids=CASES)
def test_both_commands_give_one_verdict(reply, verdict):
    assert (in_run(reply), in_live([reply], AGENT)) == (verdict, verdict)


@pytest.mark.parametrize(
    ("api", "event", "verdict"),
    [
        ("chat", {"choices": [{"delta": {}, "finish_reason": "abort"}]}, "unscored"),
        ("chat", {"error": {"message": "add credit", "code": 402}}, "stop"),
        ("responses", {"type": "response.failed", "response": {"status": "failed"}}, "unscored"),
        ("responses", {"type": "error", "code": "insufficient_quota", "message": "no credit"}, "stop"),
    ],
)
def test_a_failure_within_a_stream_counts_too(api, event, verdict):
    assert in_live([events(event)], {"api": api, "stream": True, **AGENT}) == verdict


def test_a_failure_that_the_harness_got_past_excuses_nothing():
    assert in_live([ABORTED, Reply()], AGENT, AGENT) == "scored"
    assert in_live([Reply(), ABORTED], AGENT, {"text": "Name this."}) == "scored"


def test_a_request_that_the_harness_spoilt_is_its_own_fault_but_spent_credit_is_not():
    later = AGENT | {"text": "More."}
    assert in_live([Reply(), TOO_LONG], AGENT, later) == "scored"
    assert in_live([Reply(), Reply("a tool call has no result", 400)], AGENT, later) == "scored"
    assert in_live([Reply(), NO_CREDIT], AGENT, later) == "stop"


@pytest.mark.parametrize(("reply", "stops"), [(ABORTED, False), (NO_CREDIT, True)], ids=["abort", "credit"])
def test_a_trial_that_an_outage_ends_is_unscored(reply, stops):
    with ModelServer(in_turn(SOLUTION[0], reply)) as server:
        outcome = outcome_of(model=ModelSpec("any", server.url))
    assert (outcome.trial.passed, bool(outcome.refusal)) == (None, stops)
