"""The relay between OpenAI's own client and a server on loopback."""

import asyncio
import json
import socket
import threading
from contextlib import asynccontextmanager

import httpx2
import openai
import pytest

from peakbench.core.errors import InputError
from peakbench.live.relay.app import ModelRelay
from peakbench.live.relay.cost import Cost, TrialPrices
from peakbench.live.relay.reply_reader import ReplyReader
from peakbench.live.relay.traffic import Exchange, Traffic
from peakbench.models.spec import ModelSpec, Prices
from tests.model_server import ModelServer, Reply, in_turn

KEY = "sk-a-real-secret-key"
PRICES = Prices(input=2, output=10, cached_input=0.5)
TOOLS = [{"type": "function", "function": {"name": "look"}}]
CHAT_USAGE = {
    "prompt_tokens": 1000,
    "prompt_tokens_details": {"cached_tokens": 600},
    "completion_tokens": 50,
    "completion_tokens_details": {"reasoning_tokens": 30},
}
RESPONSE = {
    "id": "resp_1",
    "status": "completed",
    "output": [
        {"type": "reasoning", "id": "r"},
        {"type": "function_call", "call_id": "a", "name": "look", "arguments": "{}"},
        {"type": "custom_tool_call", "call_id": "b", "name": "patch", "input": ""},
    ],
    "usage": {
        "input_tokens": 1000,
        "input_tokens_details": {"cached_tokens": 600},
        "output_tokens": 50,
        "output_tokens_details": {"reasoning_tokens": 30},
    },
}


def events(*data):
    body = "".join(f"data: {json.dumps(one)}\r\n\r\n: keep-alive\r\n\r\n" for one in data)
    return Reply(body=body.encode(), headers={"Content-Type": "text/event-stream"})


def piece(**call):
    return {"choices": [{"index": 0, "delta": {"tool_calls": [call]}}]}


REPLIES = {
    ("chat", False): Reply(tool_calls=[("look", {}), ("look", {})], usage=CHAT_USAGE),
    ("chat", True): events(
        piece(index=0, id="a"),
        piece(index=0, function={"arguments": "{}"}),
        piece(index=0, id="b"),
        {"choices": [{"index": 0, "delta": {}, "finish_reason": "tool_calls"}]},
        {"choices": [], "usage": CHAT_USAGE},
    ),
    ("responses", False): Reply(body=RESPONSE),
    ("responses", True): events(
        *({"type": "response.output_item.done", "item": item} for item in RESPONSE["output"]),
        {"type": "response.completed", "response": RESPONSE},
    ),
}


@asynccontextmanager
async def client_of(relay):
    async with relay, httpx2.AsyncClient(transport=httpx2.ASGITransport(relay)) as http:
        yield openai.AsyncOpenAI(base_url="http://relay/v1", api_key="dummy", http_client=http, max_retries=0)


async def ask(client, text="Go.", api="chat", **more):
    """The reply, its events, or the error."""
    try:
        if api == "chat":
            messages = [{"role": "user", "content": text}]
            reply = await client.chat.completions.create(model="dearer", messages=messages, **more)
        else:
            reply = await client.responses.create(model="dearer", input=text, **more)
        return [event async for event in reply] if more.get("stream") else reply
    except (openai.APIError, json.JSONDecodeError) as error:
        return error


def relayed(respond, *requests, options=None, prices=PRICES, **settings):
    async def talk(relay):
        async with client_of(relay) as client:
            return [await ask(client, **request) for request in requests]

    with ModelServer(respond) as server:
        relay = ModelRelay(ModelSpec("small", server.url, options or {}, prices), **settings)
        return relay, asyncio.run(talk(relay)), server.requests


@pytest.mark.parametrize(("api", "stream"), REPLIES)
def test_each_api_is_metered_whole_or_streamed(api, stream):
    relay, _, _ = relayed(in_turn(REPLIES[api, stream]), {"api": api, "stream": stream, "tools": TOOLS})
    assert Traffic.of(relay.exchanges) == Traffic(
        requests=1,
        steps=1,
        retries=0,
        tool_calls=2,
        sub_agents=0,
        input_tokens=1000,
        cached_tokens=600,
        output_tokens=50,
        reasoning_tokens=30,
    )
    assert relay.exchanges[0].cost_usd == pytest.approx((400 * 2 + 600 * 0.5 + 50 * 10) / 1e6)


def test_a_harness_cannot_change_the_model_or_its_options_or_turn_the_count_off():
    _, [chunks, _], [chat, responses] = relayed(
        in_turn(REPLIES["chat", True], REPLIES["responses", False]),
        {"stream": True, "stream_options": {"include_usage": False}, "max_completion_tokens": 999},
        {"api": "responses", "reasoning": {"effort": "high", "summary": "auto"}},
        options={"max_tokens": 5, "thinking": "low"},
    )
    del chat.body["messages"], responses.body["input"]
    assert chat.body == {
        "model": "small",
        "max_tokens": 5,
        "reasoning_effort": "low",
        "stream": True,
        "stream_options": {"include_usage": True},
    }
    assert responses.body == {
        "model": "small",
        "max_output_tokens": 5,
        "reasoning": {"effort": "low", "summary": "auto"},
    }
    assert len(chunks) == 4 and all(chunk.choices for chunk in chunks)


def test_headers_that_agree_on_features_pass_both_ways_but_no_key_of_the_harness_does():
    sent = {"OpenAI-Beta": "new", "X-Api-Key": "its-own", "Cookie": "a=b"}
    answer = Reply(status=500, headers={"X-Request-Id": "7", "Set-Cookie": "c=d"})
    _, [reply], [request] = relayed(in_turn(answer), {"extra_headers": sent})
    assert request.headers.keys() & {"openai-beta", "x-api-key", "cookie"} == {"openai-beta"}
    assert reply.response.headers.keys() & {"x-request-id", "set-cookie"} == {"x-request-id"}


def test_the_key_reaches_the_server_and_nothing_else(monkeypatch):
    monkeypatch.setenv("PEAKBENCH_API_KEY", KEY)
    echoes = Reply(KEY), events({"choices": [{"delta": {"content": KEY}}]}), Reply(f"bad {KEY}", status=401)
    relay, replies, requests = relayed(in_turn(*echoes), {}, {"stream": True}, {})
    assert [request.headers["authorization"] for request in requests] == [f"Bearer {KEY}"] * 3
    assert all("[key hidden]" in repr(reply) for reply in replies)
    assert KEY not in repr([replies, relay.exchanges])
    assert relay.refusal == "small: HTTP 401: bad [key hidden]"


@pytest.mark.parametrize(
    "reply",
    [Reply(usage=None), Reply(drop=True), Reply(body=b"<html>"), events(piece(index=0, id="cut short"))],
)
def test_a_reply_with_no_count_makes_the_total_unknown(reply):
    relay, _, _ = relayed(in_turn(Reply(), reply), {"text": "One."}, {"text": "Two."})
    assert Traffic.of(relay.exchanges).input_tokens is None
    cost = Cost.of(relay.exchanges, [], 1, TrialPrices())
    assert (cost.total_usd, cost.known_usd) == (None, pytest.approx(0.0004))


def test_a_server_that_is_down_costs_nothing():
    async def talk(relay):
        async with client_of(relay) as client:
            return await ask(client)

    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        relay = ModelRelay(ModelSpec("small", f"http://127.0.0.1:{deaf.getsockname()[1]}/v1"))
        assert asyncio.run(talk(relay)).status_code == 502
    assert (relay.exchanges[0].cost_usd, Traffic.of(relay.exchanges).steps) == (0, 0)


def test_steps_retries_sub_agents_and_asides_are_kept_apart():
    main, child, title = {"tools": TOOLS}, {"tools": TOOLS, "text": "A part."}, {"text": "Name this."}
    busy = Reply(status=429, headers={"Retry-After": "7"})
    relay, replies, _ = relayed(in_turn(busy, Reply()), main, main, main, title, child)
    assert replies[0].response.headers["retry-after"] == "7"
    traffic = Traffic.of(relay.exchanges)
    assert (traffic.requests, traffic.steps, traffic.retries, traffic.sub_agents) == (5, 3, 2, 1)
    assert (traffic.input_tokens, traffic.cached_tokens, traffic.reasoning_tokens) == (400, None, None)
    cost = Cost.of(relay.exchanges, [], 1, TrialPrices())
    assert (cost.tokens_usd, cost.retries_usd, cost.total_usd) == pytest.approx((0.0012, 0.0004, 0.0016))


@pytest.mark.parametrize(("earlier", "sub_agents"), [("resp_1", 0), ("resp_of_another_day", None)])
def test_a_conversation_that_the_provider_keeps_is_followed_by_its_ids(earlier, sub_agents):
    first = {"api": "responses", "tools": TOOLS}
    second = first | {"text": "More.", "previous_response_id": earlier}
    relay, _, _ = relayed(in_turn(Reply(body=RESPONSE)), first, second)
    assert Traffic.of(relay.exchanges).sub_agents == sub_agents


@pytest.mark.parametrize(("grace_s", "tokens"), [(600, 100), (0, None)])
def test_a_reply_that_the_harness_abandons_is_still_metered(grace_s, tokens):
    asked, abandoned = threading.Event(), threading.Event()

    def respond(_):
        asked.set()
        abandoned.wait()
        return Reply(delay=0 if grace_s else 600)

    async def talk(relay):
        async with client_of(relay) as client:
            asking = asyncio.create_task(ask(client))
            await asyncio.to_thread(asked.wait)
            asking.cancel()
            await asyncio.wait([asking])
            abandoned.set()

    with ModelServer(respond) as server:
        asyncio.run(talk(relay := ModelRelay(ModelSpec("small", server.url), grace_s=grace_s)))
    assert [one.input_tokens for one in relay.exchanges] == [tokens]


def test_nothing_is_sent_past_a_limit_or_for_a_web_page():
    page = {"extra_headers": {"Origin": "http://localhost:8000"}}
    _, replies, requests = relayed(in_turn(Reply()), {}, page, limit=lambda: "the budget is spent")
    assert ([reply.status_code for reply in replies], requests) == ([402, 403], [])


def test_a_hosted_model_is_reached_by_its_own_name_and_key_and_priced_by_its_bill(monkeypatch):
    async def talk(relay):
        async with client_of(relay) as client:
            await ask(client)

    monkeypatch.delenv("OPENROUTER_API_KEY", raising=False)
    with pytest.raises(InputError, match="OPENROUTER_API_KEY"):
        ModelRelay(ModelSpec("openrouter:maker/model:free"))
    with ModelServer(in_turn(Reply(usage=CHAT_USAGE | {"cost": 0.25}))) as server:
        monkeypatch.setenv("OPENROUTER_API_KEY", KEY)
        monkeypatch.setenv("OPENROUTER_BASE_URL", server.url)
        asyncio.run(talk(relay := ModelRelay(ModelSpec("openrouter:maker/model:free"))))
    [request] = server.requests
    assert (request.body["model"], request.headers["authorization"]) == ("maker/model:free", f"Bearer {KEY}")
    assert (relay.model, relay.exchanges[0].cost_usd) == ("maker/model:free", 0.25)


def test_tools_and_machine_time_cost_what_the_user_says():
    tariff = TrialPrices.parse("input=1, output=4,tool=0.01,tool.maps=0.1,tool.maps.route=1,machine_hour=3.6")
    exchanges = [Exchange(api="chat", start_s=0, end_s=1, cost_usd=10)]
    calls = [("maps", "route"), ("maps", "geocode"), ("files", "read")]
    assert tariff.tokens == Prices(1, 4)
    cost = Cost.of(exchanges, calls, 100, tariff)
    assert (cost.tools_usd, cost.machine_usd, cost.total_usd) == pytest.approx((1.11, 0.1, 11.21))
    unpriced = Cost.of(exchanges, calls, 100, TrialPrices())
    assert (unpriced.tools_usd, unpriced.machine_usd, unpriced.total_usd) == (None, None, 10)
    assert Cost.of([], calls, 100, tariff).total_usd is None


@pytest.mark.parametrize("text", ["tools=1", "tool=-1", "tool=nan", "tool=0,5", "tool=1,tool=2", "input=1"])
def test_a_wrong_price_is_refused(text):
    with pytest.raises(InputError, match="price"):
        TrialPrices.parse(text)


def test_counts_too_large_to_price_are_unknown():
    reading = ReplyReader()
    reading.take({"usage": {"prompt_tokens": 5, "completion_tokens": 10**400, "cost": 10**400}})
    assert (reading.usage.input_tokens, reading.usage.output_tokens, reading.billed_usd) == (5, None, None)
