import asyncio
import socket
import subprocess
import sys
import threading
import time
import traceback
from email.utils import formatdate

import pytest

from peakbench.models.client import ModelClient
from peakbench.models.endpoint import key_for
from peakbench.models.spec import ModelRefusal, ModelSpec, ModelUnavailable, Prices, Usage
from tests.model_server import ModelServer, Reply, in_turn
from tests.models.asking import AT_ONCE, MESSAGES, ask

KEY = "sk-made-up/for-this-test"


@pytest.mark.parametrize("name", ["smollm2:360m", "openai/gpt-5", "o1-mini", "Qwen/Qwen3-8B"])
def test_only_the_model_and_messages_are_sent_by_default(name):
    with ModelServer(in_turn("fine")) as server:
        assert ask(server.url, name=name).text == "fine"
    assert server.requests[0].body == {"model": name, "messages": MESSAGES, "stream": False}


def test_each_option_is_sent_under_the_name_that_local_servers_read():
    options = ["max_tokens=9", "temperature=0", "top_k=4", "thinking=false", 'stop_sequences=["END"]']
    with ModelServer(in_turn("fine")) as server:
        ask(server.url, *options, 'extra_body={"min_p": 0.1}', name="gpt-5")
    assert server.requests[0].body == {
        "model": "gpt-5",
        "messages": MESSAGES,
        "stream": False,
        "max_tokens": 9,
        "temperature": 0,
        "top_k": 4,
        "reasoning_effort": "none",
        "stop": ["END"],
        "min_p": 0.1,
    }


@pytest.mark.parametrize("text", ['<think>{"needs": {}}</think> 好', '<think>draft {"needs": {}}', " \n", ""])
def test_text_stays_as_it_came(text):
    with ModelServer(in_turn(text)) as server:
        completion = ask(server.url)
    assert (completion.text, completion.reasoning, completion.cut_off) == (text, None, False)


def test_of_a_reply_in_parts_only_the_text_is_the_answer():
    parts = [{"type": "thinking", "thinking": "draft"}, *({"type": "text", "text": text} for text in "ab")]
    with ModelServer(in_turn(Reply(body={"choices": [{"message": {"content": parts}}]}))) as server:
        assert ask(server.url).text == "ab"


def test_a_server_of_the_users_own_is_asked_without_loading_an_sdk():
    script = "import sys, tests.models.asking as a; a.ask(sys.argv[1]); print(*sys.modules)"
    with ModelServer(in_turn("fine")) as server:
        loaded = subprocess.check_output([sys.executable, "-c", script, server.url], text=True).split()
    assert server.requests
    assert not {"openai", "pydantic_ai"} & set(loaded)


def test_a_reply_used_up_by_reasoning_is_empty_and_cut_off_and_still_costs():
    usage = {
        "prompt_tokens": 10,
        "completion_tokens": 90,
        "completion_tokens_details": {"reasoning_tokens": 90},
    }
    with ModelServer(in_turn(Reply(None, reasoning="Hm", finish_reason="length", usage=usage))) as server:
        completion = ask(server.url, prices=Prices(1, 10))
    assert (completion.text, completion.reasoning, completion.cut_off) == ("", "Hm", True)
    assert completion.usage == Usage(input_tokens=10, output_tokens=90, reasoning_tokens=90)
    assert completion.cost_usd == pytest.approx(910e-6)
    assert len(server.requests) == 1


def test_cached_tokens_are_priced_as_such():
    usage = {"prompt_tokens": 1000, "completion_tokens": 10, "prompt_tokens_details": {"cached_tokens": 800}}
    with ModelServer(in_turn(Reply("fine", usage=usage))) as server:
        assert ask(server.url, prices=Prices(1, 4, 0.1)).cost_usd == pytest.approx((200 + 80 + 40) / 1e6)
        assert ask(server.url, name="gpt-4o").cost_usd is None


@pytest.mark.parametrize("usage", [None, {"prompt_tokens": 0, "completion_tokens": 0}])
def test_tokens_that_were_not_counted_are_unknown(usage):
    with ModelServer(in_turn(Reply("fine", usage=usage))) as server:
        completion = ask(server.url, prices=Prices(1, 4))
    assert (completion.usage, completion.cost_usd) == (Usage(), None)


@pytest.mark.parametrize("status", [408, 429, 500, 502, 503, 529])
def test_a_passing_failure_is_retried(status):
    with ModelServer(in_turn(Reply(status=status, headers=AT_ONCE), "fine")) as server:
        assert ask(server.url).text == "fine"
    assert len(server.requests) == 2


def test_garbled_dropped_and_slow_answers_are_retried():
    bodies = [b"<html>", b'{"choices": [', b"[]", b"null", b"", b"\xff", {"choices": []}, {"error": "busy"}]
    faults = [*(Reply(body=body) for body in bodies), Reply(drop=True), Reply("late", delay=60)]
    scripts = [in_turn(fault, "fine") for fault in faults]

    async def run(url):
        async with ModelClient(ModelSpec("tiny", url), timeout_s=1.5) as client:
            asked = (client.complete([{"role": "user", "content": str(n)}]) for n in range(len(faults)))
            return await asyncio.gather(*asked)

    with ModelServer(lambda body: scripts[int(body["messages"][0]["content"])](body)) as server:
        assert [completion.text for completion in asyncio.run(run(server.url))] == ["fine"] * len(faults)


@pytest.mark.parametrize(
    ("headers", "least_s"),
    [
        (lambda: {"Retry-After": 1}, 1),
        (lambda: {"Retry-After": 0.8}, 0.8),
        (lambda: {"retry-after-ms": 700}, 0.7),
        (lambda: {"Retry-After": formatdate(time.time() + 2, usegmt=True)}, 0.9),
    ],
    ids=["seconds", "fraction", "milliseconds", "date"],
)
def test_retry_after_is_honoured_and_is_no_part_of_the_time_taken(headers, least_s):
    def respond(body):
        return Reply(status=429, headers=headers()) if len(server.requests) == 1 else "fine"

    with ModelServer(respond) as server:
        completion = ask(server.url)
        since_refused = time.monotonic() - server.requests[0].time
    assert server.requests[1].time - server.requests[0].time >= least_s
    assert completion.seconds <= since_refused - least_s


def test_retries_run_out_and_the_sdk_adds_none():
    with ModelServer(in_turn(Reply("slow down", status=429, headers=AT_ONCE))) as server:
        with pytest.raises(ModelUnavailable, match=r"HTTP 429: slow down \(tried 3 times\)"):
            ask(server.url, retries=2)
        assert len(server.requests) == 3


def test_a_server_that_is_not_up_is_named_as_the_cause():
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        with pytest.raises(ModelUnavailable, match="is the server running"):
            ask(f"http://127.0.0.1:{not_listening.getsockname()[1]}/v1", retries=0)


@pytest.mark.parametrize(
    "reply",
    [
        Reply(status=400, body={"error": {"message": "too long", "code": "context_length_exceeded"}}),
        Reply("This model's maximum context length is 2048 tokens.", status=400),
        Reply("the request exceeds the available context size, try increasing it", status=400),
        Reply(status=400, body={"error": {"message": "filtered", "code": "content_filter"}}),
        Reply(status=413),
        Reply(finish_reason="content_filter"),
        Reply(body={"choices": [{"message": {"content": None, "refusal": "I cannot help with that."}}]}),
        Reply(body={"error": {"message": "the input was flagged", "code": 403}}),
        Reply(status=429, headers={"Retry-After": 86400}),
    ],
)
def test_a_failure_of_one_request_is_not_retried_and_stops_nothing(reply):
    async def run(url):
        async with ModelClient(ModelSpec("tiny", url)) as client:
            with pytest.raises(ModelUnavailable):
                await client.complete(MESSAGES)
            return await client.complete(MESSAGES)

    with ModelServer(in_turn(reply, "fine")) as server:
        assert asyncio.run(run(server.url)).text == "fine"


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply("Unsupported parameter: 'temperature'", status=400), "Unsupported parameter: 'temperature'"),
        (Reply(status=401), "set PEAKBENCH_API_KEY"),
        (Reply("add credit", status=402), "add credit"),
        (Reply(body={"error": {"message": "add credit", "code": 402}}), "HTTP 402: add credit"),
        (Reply("not for\x1b[2J you", status=403), r"not for \[2J you"),
        (Reply(status=404, body=b"404 page not found"), "usually ends in /v1"),
        (Reply(status=429, body={"error": {"message": "no credit", "code": "insufficient_quota"}}), "credit"),
    ],
)
def test_a_refusal_gives_its_cause_and_nothing_more_is_sent(reply, cause):
    async def run(url):
        async with ModelClient(ModelSpec("tiny", url)) as client:
            for _ in range(2):
                with pytest.raises(ModelRefusal, match=cause):
                    await client.complete(MESSAGES)

    with ModelServer(in_turn(reply)) as server:
        asyncio.run(run(server.url))
    assert len(server.requests) == 1


def test_two_hundred_calls_are_in_flight_together_and_each_gets_its_own_reply():
    everyone = threading.Barrier(200, timeout=120)

    def respond(body):
        everyone.wait()
        return body["messages"][0]["content"]

    async def run(url):
        async with ModelClient(ModelSpec("tiny", url), retries=0) as client:
            return await asyncio.gather(*(client.complete([{"role": "user", "content": n}]) for n in names))

    names = [str(n) for n in range(200)]
    with ModelServer(respond) as server:
        assert [completion.text for completion in asyncio.run(run(server.url))] == names
    assert server.most_in_flight == 200


@pytest.mark.parametrize("variable", ["PEAKBENCH_API_KEY", "OPENAI_API_KEY"])
def test_a_key_is_sent_but_never_comes_back(variable, monkeypatch):
    monkeypatch.setenv(variable, f"{KEY}\n")
    replies = Reply(f"a {KEY}", reasoning=KEY), Reply(f"wrong key {KEY}", status=401)
    with ModelServer(in_turn(*replies)) as server:
        completion = ask(server.url)
        with pytest.raises(ModelRefusal, match=r"wrong key \[key hidden\]") as raised:
            ask(server.url)
    assert server.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert (completion.text, completion.reasoning) == ("a [key hidden]", "[key hidden]")
    assert KEY not in "".join(traceback.format_exception(raised.value))


def test_credentials_in_the_url_are_sent_but_never_shown():
    def echo(body):
        return Reply(f"{server.requests[0]} hunter2", status=403)

    with ModelServer(echo) as server, pytest.raises(ModelRefusal) as raised:
        ask(server.url.replace("//", "//me:hunter2@") + "?key=open-sesame&api-version=3")
    assert server.requests[0].path == "/v1/chat/completions?key=open-sesame&api-version=3"
    assert server.requests[0].headers["authorization"] == "Basic bWU6aHVudGVyMg=="
    assert not any(secret in str(raised.value) for secret in ("hunter2", "open-sesame", "bWU6aHVudGVyMg"))


def test_a_key_in_a_header_of_the_users_own_is_sent_and_hidden(monkeypatch):
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Api-Key: {KEY}")
    monkeypatch.setenv("OPENAI_ORG_ID", "org-private")
    with ModelServer(in_turn(KEY)) as server:
        assert ask(server.url).text == "[key hidden]"
    assert server.requests[0].headers["x-api-key"] == KEY
    assert "org-private" not in server.requests[0].headers.values()


def test_an_openai_key_is_not_given_to_another_host(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert key_for("https://api.openai.com/v1") == key_for("http://[::1]:8000/v1") == KEY
    assert key_for("https://models.example/v1") is key_for("https://api.openai.com.example/v1") is None
    monkeypatch.setenv("OPENAI_BASE_URL", "https://models.example/v1")
    assert key_for("https://models.example/v1") == KEY
