"""The relay between OpenAI's own client and a server on loopback."""

import asyncio
import socket
import ssl
import subprocess
import threading

import pytest

from peakbench.core.errors import InputError
from peakbench.live.relay.accounting import Cost, Exchange, Traffic, TrialPrices
from peakbench.live.relay.reply_readers import OpenAiReader
from peakbench.models.spec import ModelSpec, Prices
from peakbench.traces import Call
from tests.live.relaying import TOOLS, ask, client_of, events, relay_to, relayed, talk
from tests.model_server import ModelServer, Reply, in_turn
from tests.models.asking import ask as ask_in_run
from tests.support import need_program

KEY = "sk-a-real-secret-key"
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


@pytest.mark.parametrize(("api", "stream"), REPLIES)
def test_each_api_is_metered_whole_or_streamed(api, stream):
    relay, _, _ = relayed(in_turn(REPLIES[api, stream]), {"api": api, "stream": stream, "tools": TOOLS})
    assert Traffic.of(relay.log.exchanges) == Traffic(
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
    assert relay.log.exchanges[0].cost_usd == pytest.approx((400 * 2 + 600 * 0.5 + 50 * 10) / 1e6)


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
    assert KEY not in repr([replies, relay.log.exchanges])
    assert relay.log.provider_failure(fatal=True) == "HTTP 401: bad [key hidden]"


@pytest.mark.parametrize(
    "reply",
    [Reply(usage=None), Reply(drop=True), Reply(body=b"<html>"), events(piece(index=0, id="cut short"))],
)
def test_a_reply_with_no_count_makes_the_total_unknown(reply):
    relay, _, _ = relayed(in_turn(Reply(), reply), {"text": "One."}, {"text": "Two."})
    assert Traffic.of(relay.log.exchanges).input_tokens is None
    cost = Cost.of(relay.log.exchanges, [], 1, TrialPrices())
    assert (cost.total_usd, cost.known_usd) == (None, pytest.approx(0.0004))


def test_a_server_that_is_down_costs_nothing():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        relay = relay_to(ModelSpec("small", f"http://127.0.0.1:{deaf.getsockname()[1]}/v1"))
        assert talk(relay, {})[0].status_code == 502
    assert (relay.log.exchanges[0].cost_usd, Traffic.of(relay.log.exchanges).steps) == (0, 0)


def test_steps_retries_sub_agents_and_asides_are_kept_apart():
    main, child, title = {"tools": TOOLS}, {"tools": TOOLS, "text": "A part."}, {"text": "Name this."}
    busy = Reply(status=429, headers={"Retry-After": "7"})
    relay, replies, _ = relayed(in_turn(busy, Reply()), main, main, main, title, child)
    assert replies[0].response.headers["retry-after"] == "7"
    traffic = Traffic.of(relay.log.exchanges)
    assert (traffic.requests, traffic.steps, traffic.retries, traffic.sub_agents) == (5, 3, 2, 1)
    assert (traffic.input_tokens, traffic.cached_tokens, traffic.reasoning_tokens) == (400, None, None)
    cost = Cost.of(relay.log.exchanges, [], 1, TrialPrices())
    assert (cost.tokens_usd, cost.retries_usd, cost.total_usd) == pytest.approx((0.0012, 0.0004, 0.0016))


@pytest.mark.parametrize(("earlier", "sub_agents"), [("resp_1", 0), ("resp_of_another_day", None)])
def test_a_conversation_that_the_provider_keeps_is_followed_by_its_ids(earlier, sub_agents):
    first = {"api": "responses", "tools": TOOLS}
    second = first | {"text": "More.", "previous_response_id": earlier}
    relay, _, _ = relayed(in_turn(Reply(body=RESPONSE)), first, second)
    assert Traffic.of(relay.log.exchanges).sub_agents == sub_agents


@pytest.mark.parametrize(("grace_s", "tokens"), [(600, 100), (0, None)])
def test_a_reply_that_the_harness_abandons_is_still_metered(grace_s, tokens):
    asked, abandoned = threading.Event(), threading.Event()

    def respond(_):
        asked.set()
        abandoned.wait()
        return Reply(delay=0 if grace_s else 600)

    async def abandon(relay):
        async with client_of(relay) as client:
            asking = asyncio.create_task(ask(client))
            await asyncio.to_thread(asked.wait)
            asking.cancel()
            await asyncio.wait([asking])
            abandoned.set()

    with ModelServer(respond) as server:
        asyncio.run(abandon(relay := relay_to(ModelSpec("small", server.url), grace_s=grace_s)))
    assert [one.input_tokens for one in relay.log.exchanges] == [tokens]


def test_nothing_is_sent_past_a_limit_or_for_a_web_page():
    page = {"extra_headers": {"Origin": "http://localhost:8000"}}
    _, replies, requests = relayed(in_turn(Reply()), {}, page, limit=lambda: "the budget is spent")
    assert ([reply.status_code for reply in replies], requests) == ([402, 403], [])


def test_a_hosted_model_is_reached_by_its_own_name_and_key_and_priced_by_its_bill(monkeypatch):
    monkeypatch.delenv("OPENROUTER_API_KEY", raising=False)
    with pytest.raises(InputError, match="OPENROUTER_API_KEY"):
        relay_to(ModelSpec("openrouter:maker/model:free"))
    with ModelServer(in_turn(Reply(usage=CHAT_USAGE | {"cost": 0.25}))) as server:
        monkeypatch.setenv("OPENROUTER_API_KEY", KEY)
        monkeypatch.setenv("OPENROUTER_BASE_URL", server.url)
        talk(relay := relay_to(ModelSpec("openrouter:maker/model:free")), {})
    [request] = server.requests
    assert (request.body["model"], request.headers["authorization"]) == ("maker/model:free", f"Bearer {KEY}")
    assert (relay.model, relay.log.exchanges[0].cost_usd) == ("maker/model:free", 0.25)


def test_tools_and_machine_time_cost_what_the_user_says():
    prices = TrialPrices.parse("input=1, output=4,tool=0.01,tool.maps=0.1,tool.maps.route=1,machine_hour=3.6")
    exchanges = [Exchange(api="chat", start_s=0, end_s=1, cost_usd=10)]
    tools = [("maps", "route"), ("maps", "geocode"), ("files", "read")]
    calls = [*(Call("sent", *tool, 0, 0, 0) for tool in tools), Call("never sent", "maps", "route", 0)]
    assert prices.tokens == Prices(1, 4)
    cost = Cost.of(exchanges, calls, 100, prices)
    assert (cost.tools_usd, cost.machine_usd, cost.total_usd) == pytest.approx((1.11, 0.1, 11.21))
    unpriced = Cost.of(exchanges, calls, 100, TrialPrices())
    assert (unpriced.tools_usd, unpriced.machine_usd, unpriced.total_usd) == (None, None, 10)
    assert Cost.of([], calls, 100, prices).total_usd is None


@pytest.mark.parametrize("text", ["tools=1", "tool=-1", "tool=nan", "tool=0,5", "tool=1,tool=2", "input=1"])
def test_a_wrong_price_is_refused(text):
    with pytest.raises(InputError, match="price"):
        TrialPrices.parse(text)


def test_counts_too_large_to_price_are_unknown():
    reading = OpenAiReader()
    reading.take({"usage": {"prompt_tokens": 5, "completion_tokens": 10**400, "cost": 10**400}})
    assert (reading.usage.input_tokens, reading.usage.output_tokens, reading.billed_usd) == (5, None, None)


@pytest.mark.parametrize(
    ("bill", "usd"),
    [
        ({"cost": 0, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.5}}, 0.5),
        ({"cost": 0.025, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.5}}, 0.525),
        ({"cost": 0.5, "is_byok": False, "cost_details": {"upstream_inference_cost": 0.5}}, 0.5),
        ({"cost": 0, "is_byok": True}, None),
    ],
    ids=["own key", "own key and a fee", "credits", "own key and no bill"],
)
def test_openrouters_bill_includes_what_the_users_own_key_paid(monkeypatch, bill, usd):
    with ModelServer(in_turn(Reply(usage=CHAT_USAGE | bill))) as server:
        talk(relay := relay_to(ModelSpec("unlisted", server.url)), {})
        in_run = ask_in_run(server.url, name="unlisted").cost_usd
    assert relay.log.exchanges[0].cost_usd == in_run == usd


@pytest.mark.parametrize(
    ("model", "level", "sent"),
    [
        (
            "claude-sonnet-5-5",
            "high",
            {"thinking": {"type": "adaptive"}, "output_config": {"effort": "high"}},
        ),
        ("claude-sonnet-5-5", True, {"thinking": {"type": "adaptive"}}),
        ("claude-opus-5-5", False, {"thinking": {"type": "adaptive"}, "output_config": {"effort": "low"}}),
        ("claude-sonnet-4-5", False, {"thinking": {"type": "disabled"}}),
        (
            "claude-sonnet-4-5",
            "low",
            {"thinking": {"type": "enabled", "budget_tokens": 2048}, "max_tokens": 6144},
        ),
    ],
)
@pytest.mark.slow
def test_thinking_reaches_anthropic_in_the_fields_that_it_reads(monkeypatch, model, level, sent):
    with ModelServer(in_turn("fine")) as server:
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url.removesuffix("/v1"))
        talk(relay_to(ModelSpec(f"anthropic:{model}", options={"thinking": level})), {})
    [request] = server.requests
    del request.body["messages"]
    assert (request.path, request.body) == ("/v1/chat/completions", {"model": model, **sent})


def test_an_option_that_anthropic_would_ignore_is_refused(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    with pytest.raises(InputError, match="does not take seed"):
        relay_to(ModelSpec("anthropic:claude-sonnet-5-5", options={"seed": 1}))


def test_a_server_with_a_certificate_of_its_own_is_trusted_through_ssl_cert_file(tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test"
    options = ("-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate)
    subprocess.run([need_program("openssl"), *request.split(), *options], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    server = ModelServer(in_turn("fine"))
    server.socket = context.wrap_socket(server.socket, server_side=True)
    spec = ModelSpec("small", server.url.replace("http:", "https:"))
    with server:
        assert talk(relay_to(spec), {})[0].status_code == 502
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert talk(relay_to(spec), {})[0].choices[0].message.content == "fine"
        assert ask_in_run(spec.base_url).text == "fine"
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "absent.pem"))
    with pytest.raises(InputError, match=r"SSL_CERT_FILE: .*absent\.pem"):
        relay_to(spec)
