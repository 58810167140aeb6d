"""Each provider's own SDK, pointed at loopback and answered in that provider's format."""

import asyncio
import json
from importlib.util import find_spec

import pytest

from peakbench.models.client import ModelClient
from peakbench.models.spec import ModelRefusal, ModelSpec, ModelUnavailable, Prices, Usage
from tests.model_server import ModelServer, Reply, in_turn
from tests.models.asking import AT_ONCE, ask

# The providers' SDKs take seconds to import. Old models are used, since their prices stay put.
pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:Model .* is deprecated")]
OPENAI, ANTHROPIC, GOOGLE = "openai:gpt-5", "anthropic:claude-sonnet-4-5", "google:gemini-2.5-flash"


@pytest.fixture
def server(monkeypatch):
    with ModelServer(in_turn("fine")) as server:
        root = server.url.removesuffix("/v1")
        for name, url in {"OPENAI": server.url, "ANTHROPIC": root, "GOOGLE_GEMINI": root}.items():
            monkeypatch.setenv(f"{name}_BASE_URL", url)
        for name in ("OPENAI", "ANTHROPIC", "GOOGLE"):
            monkeypatch.setenv(f"{name}_API_KEY", "made-up-key")
        # Should an SDK stop reading its variable, the request still goes no further than this server.
        for name, value in {"https_proxy": root, "no_proxy": "127.0.0.1"}.items():
            monkeypatch.setenv(name, value)
        yield server


def only_connect(name):
    async def enter():
        async with ModelClient(ModelSpec(name)):
            pass

    asyncio.run(enter())


def openai_reply(text):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    message = {"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": content}
    body = {"id": "r", "object": "response", "created_at": 1, "model": "gpt-5", "tools": []}
    body["output"] = [{"type": "reasoning", "id": "t", "summary": []}, *([message] if text else [])]
    body["status"] = "completed" if text else "incomplete"
    body["incomplete_details"] = None if text else {"reason": "max_output_tokens"}
    body["usage"] = {
        "input_tokens": 1000,
        "input_tokens_details": {"cached_tokens": 800},
        "total_tokens": 1050,
        "output_tokens": 50,
        "output_tokens_details": {"reasoning_tokens": 30},
    }
    return Reply(body=body)


def anthropic_reply(text):
    """As a stream, which the SDK insists on where the reply may be long."""
    usage = {"input_tokens": 100, "cache_read_input_tokens": 800, "cache_creation_input_tokens": 100}
    message = {"id": "m", "type": "message", "role": "assistant", "model": "claude-sonnet-4-5", "content": []}
    block = (
        {"type": "text", "text": text} if text else {"type": "thinking", "thinking": "Hm", "signature": "s"}
    )
    ending = {"stop_reason": "end_turn" if text else "max_tokens"}
    events = [
        {"type": "message_start", "message": {**message, "usage": {**usage, "output_tokens": 1}}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": ending, "usage": {"output_tokens": 50}},
        {"type": "message_stop"},
    ]
    stream = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
    return Reply(body=stream.encode(), headers={"Content-Type": "text/event-stream"})


def google_reply(text):
    content = {"role": "model", "parts": [{"text": text}]} if text else {"role": "model"}
    usage = {"promptTokenCount": 1000, "cachedContentTokenCount": 800}
    usage |= {"thoughtsTokenCount": 30, "candidatesTokenCount": 20} if text else {"thoughtsTokenCount": 50}
    candidate = {"content": content, "finishReason": "STOP" if text else "MAX_TOKENS"}
    return Reply(body={"candidates": [candidate], "usageMetadata": usage, "modelVersion": "gemini-2.5-flash"})


REPLIES = {OPENAI: openai_reply, ANTHROPIC: anthropic_reply, GOOGLE: google_reply}


@pytest.mark.parametrize(
    ("name", "usage", "microdollars"),
    [
        (OPENAI, Usage(1000, 800, None, 50, 30), 200 * 1.25 + 800 * 0.125 + 50 * 10),
        (ANTHROPIC, Usage(1000, 800, 100, 50, None), 100 * 3 + 800 * 0.3 + 100 * 3.75 + 50 * 15),
        (GOOGLE, Usage(1000, 800, None, 50, 30), 200 * 0.3 + 800 * 0.03 + 50 * 2.5),
    ],
)
def test_cached_tokens_are_counted_and_priced(server, name, usage, microdollars):
    server.respond = in_turn(REPLIES[name]("<thinking>a</thinking><think>b"))
    completion = ask(None, name=name)
    assert (completion.text, completion.usage) == ("<thinking>a</thinking><think>b", usage)
    assert completion.cost_usd == pytest.approx(microdollars / 1e6)
    assert ask(None, name=name, prices=Prices(1, 2, 0)).cost_usd == pytest.approx(300 / 1e6)
    assert not any(word in json.dumps(server.requests[0].body) for word in ("temperature", "top_p", "effort"))


@pytest.mark.parametrize("name", REPLIES)
def test_a_reply_used_up_by_reasoning_is_empty_and_cut_off(server, name):
    server.respond = in_turn(REPLIES[name](""))
    completion = ask(None, name=name)
    assert (completion.text, completion.cut_off, completion.usage.output_tokens) == ("", True, 50)


@pytest.mark.parametrize("name", REPLIES)
def test_only_our_own_retries_are_made(server, name):
    server.respond = in_turn(Reply("slow down", status=429, headers=AT_ONCE))
    with pytest.raises(ModelUnavailable, match="slow down"):
        ask(None, name=name, retries=2)
    assert len(server.requests) == 3


@pytest.mark.parametrize("name", REPLIES)
def test_a_refusal_gives_its_cause_without_the_key(server, name):
    server.respond = in_turn(Reply("made-up-key is revoked", status=401))
    with pytest.raises(ModelRefusal, match=r"HTTP 401: \[key hidden\] is revoked"):
        ask(None, name=name)
    assert len(server.requests) == 1


def test_options_take_the_providers_own_names(server):
    server.respond = in_turn(openai_reply("fine"))
    ask(None, "thinking=high", "max_tokens=500", name=OPENAI)
    body = server.requests[0].body
    assert (body["reasoning"]["effort"], body["max_output_tokens"]) == ("high", 500)


def test_think_tags_stay_in_a_hosted_chat_completions_reply(server):
    server.respond = in_turn("<think>draft")
    completion = ask(None, name="openai-chat:gpt-4o")
    assert completion.text == "<think>draft"
    assert completion.cost_usd == pytest.approx((100 * 2.5 + 20 * 10) / 1e6)


@pytest.mark.parametrize(
    ("name", "option"),
    [
        (OPENAI, "temperature=0"),
        (OPENAI, "seed=1"),
        ("openai:gpt-4o", "thinking=high"),
        (ANTHROPIC, "seed=1"),
        (GOOGLE, "extra_body={}"),
    ],
)
def test_an_option_that_would_be_dropped_is_refused(server, name, option):
    with pytest.raises(ModelRefusal, match=option.partition("=")[0]):
        ask(None, option, name=name)
    assert not server.requests


@pytest.mark.parametrize(
    ("name", "variable"), [(OPENAI, "OPENAI"), (ANTHROPIC, "ANTHROPIC"), (GOOGLE, "GOOGLE")]
)
def test_a_missing_key_is_named(server, monkeypatch, name, variable):
    monkeypatch.delenv(f"{variable}_API_KEY")
    if name == OPENAI:
        monkeypatch.delenv("OPENAI_BASE_URL")  # With a URL of the user's own, a key is optional.
    with pytest.raises(ModelRefusal, match=f"{variable}_API_KEY"):
        only_connect(name)


@pytest.mark.parametrize("name", ["gpt-5", "test", "smollm2:360m"])
def test_a_name_without_a_provider_shows_both_forms(name):
    with pytest.raises(ModelRefusal, match=r"provider:model.*--base-url"):
        only_connect(name)


@pytest.mark.skipif(find_spec("groq") is not None, reason="the groq extra is installed")
def test_a_missing_extra_gives_the_command_that_installs_it():
    with pytest.raises(ModelRefusal, match=r"pip install 'peakbench\[groq\]'"):
        only_connect("groq:llama-3.3-70b-versatile")
