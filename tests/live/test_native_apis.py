"""The relay and the scripted model in Anthropic's Messages and in Gemini, driven by each provider's SDK."""

import asyncio
import json
from contextlib import asynccontextmanager
from pathlib import Path

import httpx2
import pytest

from peakbench.live.relay.accounting import Traffic
from peakbench.live.scripted.model import DONE, ScriptedModel
from peakbench.models.endpoint import ModelEndpoint
from peakbench.models.options import with_fields
from peakbench.models.prices import cost_usd
from peakbench.models.spec import ModelSpec, Prices, Usage
from peakbench.models.usage import gemini_usage, messages_usage
from tests.live.relaying import events, relay_to
from tests.live.test_scripted import RESULTS, SOLUTION, WORKFLOW
from tests.model_server import ModelServer, Reply, in_turn

KEY = "a-real-secret-key"
MODELS = {"messages": "anthropic:claude-sonnet-4-5", "gemini": "google:gemini-2.5-flash"}
PRICES = Prices(input=2, output=10, cached_input=0.5, cache_write=3, cache_write_1h=4)
MESSAGES_USAGE = {
    "input_tokens": 100,
    "cache_read_input_tokens": 600,
    "cache_creation_input_tokens": 300,
    "cache_creation": {"ephemeral_5m_input_tokens": 200, "ephemeral_1h_input_tokens": 100},
    "output_tokens": 50,
    "output_tokens_details": {"thinking_tokens": 30},
}
GEMINI_USAGE = {
    "promptTokenCount": 1000,
    "cachedContentTokenCount": 600,
    "candidatesTokenCount": 20,
    "thoughtsTokenCount": 30,
    "totalTokenCount": 1050,
}
USES = [{"type": "tool_use", "id": name, "name": "add", "input": {}} for name in "ab"]
MESSAGE = {"id": "m", "type": "message", "role": "assistant", "model": "m", "content": USES}
MESSAGE |= {"stop_reason": "tool_use", "usage": MESSAGES_USAGE}
FIRST_USAGE = MESSAGES_USAGE | {"output_tokens": 1, "output_tokens_details": None}
LAST_USAGE = {"input_tokens": None, "output_tokens": 50, "output_tokens_details": {"thinking_tokens": 30}}
MESSAGE_EVENTS = [
    {
        "type": "message_start",
        "message": MESSAGE | {"content": [], "stop_reason": None, "usage": FIRST_USAGE},
    },
    {"type": "ping"},
    *({"type": "content_block_start", "index": at, "content_block": use} for at, use in enumerate(USES)),
    {"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": LAST_USAGE},
    {"type": "message_stop"},
]


def named_events(*data):
    body = "".join(f"event: {one['type']}\ndata: {json.dumps(one)}\n\n" for one in data)
    return Reply(body=body.encode(), headers={"Content-Type": "text/event-stream"})


def chunk(calls, usage=GEMINI_USAGE, **more):
    content = {"role": "model", "parts": [{"functionCall": {"name": "add", "args": {}}}] * calls}
    return {"candidates": [{"content": content, **more}], "usageMetadata": usage}


FIRST_CHUNK = chunk(1, {"promptTokenCount": 1000, "candidatesTokenCount": 9})
REPLIES = {
    ("messages", False): Reply(body=MESSAGE),
    ("messages", True): named_events(*MESSAGE_EVENTS),
    ("gemini", False): Reply(body=chunk(2, finishReason="STOP")),
    ("gemini", True): events(FIRST_CHUNK, chunk(1, finishReason="STOP")),
}


class AnthropicAgent:
    """Holds a conversation. `turn` returns the text and the calls, and `answer` gives a call its result."""

    def __init__(self, http):
        import anthropic

        client = anthropic.AsyncAnthropic(base_url="http://relay", api_key="dummy", http_client=http)
        self.api, self.error = client.with_options(max_retries=0).messages, anthropic.APIError
        self.history = [{"role": "user", "content": "Go."}]
        tools = [{"name": name, "input_schema": {"type": "object"}} for name in RESULTS]
        self.request = {"model": "dearer", "messages": self.history, "tools": tools}

    async def turn(self, stream):
        if stream:
            async with self.api.stream(**self.request, max_tokens=999) as streamed:
                reply = await streamed.get_final_message()
        else:
            reply = await self.api.create(**self.request, max_tokens=999)
        type(reply.usage).model_validate(reply.usage.model_dump(), extra="forbid")
        self.tokens = reply.usage.input_tokens, reply.usage.output_tokens
        self.history += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": []}]
        calls = [(block.id, block.name) for block in reply.content if block.type == "tool_use"]
        return "" if calls else reply.content[0].text, calls

    def answer(self, id, name):
        self.history[-1]["content"].append(
            {"type": "tool_result", "tool_use_id": id, "content": RESULTS[name]}
        )

    async def count(self):
        return (await self.api.count_tokens(**self.request)).input_tokens


class GeminiAgent:
    def __init__(self, http):
        from google import genai

        options = {"base_url": "http://relay", "httpx_async_client": http}
        self.client = genai.Client(api_key="dummy", vertexai=False, http_options=options)
        self.api, self.error = self.client.aio.models, genai.errors.APIError
        self.history = [{"role": "user", "parts": [{"text": "Go."}]}]
        tools = [{"function_declarations": [{"name": name} for name in RESULTS]}]
        self.request = {"model": "dearer", "contents": self.history}
        self.config = {"tools": tools, "top_k": 7, "max_output_tokens": 999}

    async def turn(self, stream):
        if stream:
            chunks = await self.api.generate_content_stream(**self.request, config=self.config)
            *_, reply = [one async for one in chunks]
        else:
            reply = await self.api.generate_content(**self.request, config=self.config)
        self.tokens = reply.usage_metadata.prompt_token_count, reply.usage_metadata.candidates_token_count
        self.history += [*(one.content for one in reply.candidates or ()), {"role": "user", "parts": []}]
        calls = [(call.id, call.name) for call in reply.function_calls or ()]
        return "" if calls else reply.text, calls

    def answer(self, id, name):
        result = {"id": id, "name": name, "response": {"output": RESULTS[name]}}
        self.history[-1]["parts"].append({"function_response": result})

    async def count(self):
        return (await self.api.count_tokens(**self.request)).total_tokens


@asynccontextmanager
async def agent_of(relay, api):
    async with relay, httpx2.AsyncClient(transport=httpx2.ASGITransport(relay)) as http:
        yield (AnthropicAgent if api == "messages" else GeminiAgent)(http)


@pytest.fixture
def relayed(monkeypatch):
    """Gives the relay's log, what the SDK returned or raised, and the request that the provider got."""

    def run(api, reply, act, **options):
        async def talk():
            async with agent_of(relay, api) as agent:
                try:
                    return await act(agent)
                except agent.error as error:
                    return error

        with ModelServer(in_turn(reply)) as server:
            monkeypatch.delenv("GOOGLE_API_KEY", raising=False)
            for name in ("ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"):
                monkeypatch.setenv(name, server.url.removesuffix("/v1"))
            for name in ("ANTHROPIC_API_KEY", "GEMINI_API_KEY"):
                monkeypatch.setenv(name, KEY)
            relay = relay_to(ModelSpec(MODELS[api], options=options, prices=PRICES))
            return relay.log, asyncio.run(talk()), server.requests[0]

    return run


@pytest.mark.slow
@pytest.mark.parametrize(("api", "stream"), REPLIES)
def test_each_api_is_metered_and_priced_whole_or_streamed(relayed, api, stream):
    log, _, _ = relayed(api, REPLIES[api, stream], lambda agent: agent.turn(stream))
    written, fresh_and_written = (300, 100 * 2 + 200 * 3 + 100 * 4) if api == "messages" else (0, 400 * 2)
    tokens = {"input_tokens": 1000, "cached_tokens": 600, "output_tokens": 50, "reasoning_tokens": 30}
    assert Traffic.of(log.exchanges) == Traffic(
        requests=1, steps=1, retries=0, tool_calls=2, sub_agents=0, cache_write_tokens=written, **tokens
    )
    assert log.exchanges[0].cost_usd == pytest.approx((fresh_and_written + 600 * 0.5 + 50 * 10) / 1e6)


@pytest.mark.slow
def test_anthropic_gets_the_key_and_the_trials_model_and_options(relayed):
    options = {"thinking": "low", "stop_sequences": ["END"]}
    *_, request = relayed("messages", Reply(body=MESSAGE), lambda agent: agent.turn(False), **options)
    del request.body["messages"], request.body["tools"]
    assert (request.path, request.headers["x-api-key"]) == ("/v1/messages", KEY)
    assert "anthropic-version" in request.headers and "authorization" not in request.headers
    assert request.body == {
        "model": "claude-sonnet-4-5",
        "thinking": {"type": "enabled", "budget_tokens": 2048},
        "max_tokens": 6144,
        "stop_sequences": ["END"],
    }


@pytest.mark.slow
def test_google_gets_the_key_and_the_trials_model_and_options(relayed):
    options = {"thinking": False, "max_tokens": 5, "service_tier": "flex"}
    *_, request = relayed("gemini", REPLIES["gemini", True], lambda agent: agent.turn(True), **options)
    assert request.path == "/v1beta/models/gemini-2.5-flash:streamGenerateContent?alt=sse"
    assert request.headers["x-goog-api-key"] == KEY and "authorization" not in request.headers
    config = {"topK": 7, "maxOutputTokens": 5, "thinkingConfig": {"thinkingBudget": 0}}
    assert (request.body["generationConfig"], request.body["serviceTier"]) == (config, "flex")


@pytest.mark.slow
@pytest.mark.parametrize(("api", "name"), [("messages", "input_tokens"), ("gemini", "totalTokens")])
def test_a_count_of_tokens_is_passed_on_and_is_no_step(relayed, api, name):
    log, count, request = relayed(api, Reply(body={name: 42}), lambda agent: agent.count(), max_tokens=5)
    assert (log.exchanges, count) == ([], 42)
    assert request.body.keys() <= {"model", "messages", "tools", "contents"}


OVERLOADED = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
BLOCKED = {"promptFeedback": {"blockReason": "OTHER"}, "usageMetadata": {"promptTokenCount": 9}}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("api", "reply", "cause", "output_tokens"),
    [
        ("messages", named_events(MESSAGE_EVENTS[0], OVERLOADED), "Overloaded", None),
        ("messages", named_events(*MESSAGE_EVENTS[:3]), "cut short", None),
        ("messages", Reply(body=MESSAGE | {"stop_reason": "refusal"}), "content filter", 50),
        ("messages", Reply(f"bad {KEY}", status=401), r"bad [key hidden]", None),
        ("gemini", events(FIRST_CHUNK), "cut short", None),
        ("gemini", events(chunk(1, finishReason="SAFETY")), "content filter", 50),
        ("gemini", Reply(body=BLOCKED), "blocked the prompt", 0),
        ("gemini", Reply("No such path.", status=404), "speaks the Gemini API", None),
    ],
)
def test_a_failure_is_laid_on_the_provider_and_a_partial_count_is_unknown(
    relayed, api, reply, cause, output_tokens
):
    log, got, _ = relayed(api, reply, lambda agent: agent.turn(stream=bool(reply.headers)))
    assert cause in log.provider_failure() and KEY not in repr(got)
    assert log.exchanges[0].output_tokens == output_tokens


@pytest.mark.slow
@pytest.mark.parametrize(("api", "stream"), REPLIES)
def test_the_scripted_model_plays_its_solution_and_the_sdk_counts_what_the_relay_does(api, stream):
    relay = relay_to(ModelSpec("scripted"), scripted=ScriptedModel(WORKFLOW, Path("/space")))
    turns, tokens = [], []

    async def play():
        async with agent_of(relay, api) as agent:
            assert await agent.count() > 0
            for _ in range(len(SOLUTION) + 1):
                word, calls = await agent.turn(stream)
                turns.append([name for _, name in calls])
                tokens.append(agent.tokens)
                for call in calls:
                    agent.answer(*call)
            return word

    assert (asyncio.run(play()), turns) == (DONE, [*SOLUTION, []])
    assert [(one.input_tokens, one.output_tokens) for one in relay.log.exchanges] == tokens
    traffic = Traffic.of(relay.log.exchanges)
    assert (traffic.steps, traffic.retries, traffic.sub_agents, traffic.tool_calls) == (4, 0, 0, 4)


@pytest.mark.slow
def test_the_fields_that_we_read_and_write_are_the_sdks_own():
    from anthropic.types import Usage as AnthropicUsage
    from google.genai import types

    assert AnthropicUsage.model_validate(MESSAGES_USAGE, extra="forbid").cache_creation
    assert types.GenerateContentResponseUsageMetadata.model_validate(GEMINI_USAGE).thoughts_token_count == 30
    options = {
        "temperature": 1,
        "top_p": 1,
        "top_k": 3,
        "max_tokens": 9,
        "seed": 1,
        "stop_sequences": ["END"],
    }
    options |= {"presence_penalty": 1, "frequency_penalty": 1}
    for thinking, level in {False: "LOW", "medium": "MEDIUM", "max": "HIGH"}.items():
        spec = ModelSpec("gemini-3.1-pro-preview", "http://[::1]", options | {"thinking": thinking})
        sent = ModelEndpoint.of(spec, "gemini").fields["generationConfig"]
        assert len(sent) == 9 and types.GenerationConfig(**sent).thinking_config.thinking_level == level


@pytest.mark.slow
@pytest.mark.parametrize(
    ("api", "usage", "microdollars"),
    [
        ("messages", messages_usage(MESSAGES_USAGE), 100 * 3 + 600 * 0.3 + 200 * 3.75 + 100 * 6 + 50 * 15),
        ("gemini", gemini_usage(GEMINI_USAGE), 400 * 0.3 + 600 * 0.03 + 50 * 2.5),
    ],
)
def test_a_providers_model_costs_what_its_price_list_says(monkeypatch, api, usage, microdollars):
    for name in ("ANTHROPIC", "GOOGLE"):
        monkeypatch.setenv(f"{name}_API_KEY", KEY)
    for name in ("ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    spec = ModelEndpoint.of(ModelSpec(MODELS[api]), api).spec
    assert cost_usd(spec, usage) == pytest.approx(microdollars / 1e6)


def test_a_compaction_is_counted_and_cache_writes_cost_as_input_unless_priced():
    steps = [{"type": "compaction", "input_tokens": 9000, "output_tokens": 400}, {"type": "message"}]
    usage = messages_usage(MESSAGES_USAGE | {"iterations": steps})
    assert usage == Usage(10_000, 600, 300, 450, 30, cache_write_1h_tokens=100)
    assert cost_usd(ModelSpec("any", prices=Prices(1, 0)), usage) == pytest.approx(0.01)


def test_options_do_not_leave_a_mixture_that_anthropic_refuses():
    edits = {"edits": [{"type": "clear_thinking_20251015"}, {"type": "clear_tool_uses_20250919"}]}
    thinking = {"type": "enabled", "budget_tokens": 31999}
    request = {"max_tokens": 32000, "thinking": thinking, "context_management": edits}
    assert with_fields(request, "messages", {"max_tokens": 4000})["thinking"]["budget_tokens"] == 3999
    held = with_fields(request, "messages", {"thinking": {"type": "disabled"}})
    assert (held["max_tokens"], held["context_management"]["edits"]) == (32000, edits["edits"][1:])


@pytest.mark.parametrize("given", ["http://[::1]:80", "http://[::1]:80/", "http://[::1]:80/v1"])
def test_a_base_url_may_have_its_version_or_not(given):
    urls = [ModelEndpoint.of(ModelSpec("any", given), api).url for api in MODELS]
    assert urls == ["http://[::1]:80/v1", "http://[::1]:80/v1beta"]
