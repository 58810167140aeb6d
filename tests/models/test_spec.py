import json
import subprocess
import sys

import pytest

from peakbench.core.errors import InputError
from peakbench.models.prices import cost_usd
from peakbench.models.spec import ModelSpec, Prices, Usage, parse_options


def test_options_are_read_as_people_type_them():
    typed = ["temperature = .2", "thinking=False", "max_tokens=500", 'extra_body={"eos_token": "a=b"}']
    wanted = {"temperature": 0.2, "thinking": False, "max_tokens": 500, "extra_body": {"eos_token": "a=b"}}
    assert parse_options(typed) == wanted


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (["temprature=1"], "did you mean 'temperature'"),
        (["reasoning_effort=high"], "did you mean 'thinking'"),
        (["temperature"], "NAME=VALUE"),
        (["seed=1", "seed=2"], "twice"),
        (['extra_body={"a": 1, "a": 2}'], "twice"),
        (["temperature=0,2"], "must be a number"),
        (["temperature=nan"], "must be a number"),
        (["max_tokens=true"], "whole number"),
        (["thinking=hard"], "low, medium, high"),
        (["extra_body={min_p: 1}"], "JSON object"),
        (["api_key=s3cret"], "cannot hold a key"),
        (['extra_headers={"Authorization": "s3cret"}'], "cannot hold a key"),
        (['extra_body={"a": [{"apiKey": "s3cret"}]}'], "cannot hold a key"),
        (['extra_body={"user": "s3cret-in-use"}'], "cannot hold a key"),
    ],
)
def test_a_wrong_option_is_refused(typed, cause, monkeypatch):
    monkeypatch.setenv("PEAKBENCH_API_KEY", "s3cret-in-use")
    with pytest.raises(InputError, match=cause) as raised:
        parse_options(typed)
    assert "s3cret" not in str(raised.value)


def test_identity_changes_with_what_changes_replies_and_with_nothing_else():
    def identity(*given):
        return json.dumps(ModelSpec(*given).identity())

    url, options = "https://models.example/v1?api-version=1", {"seed": 1, "extra_body": {"a": 1, "b": 2}}
    plain = identity("a", url, options)
    with_keys = "https://me:s3cret@models.example/v1/?api-version=1&api_key=s3cret"
    assert identity("a", with_keys, dict(reversed(options.items())), Prices(1, 2)) == plain
    others = [("b", url, options), ("a", None, options), ("a", f"{url}1", options), ("a", url, {"seed": 2})]
    assert len({plain, *(identity(*other) for other in others)}) == 5
    assert "s3cret" not in repr(ModelSpec("a", with_keys))


def test_a_provider_that_the_environment_redirects_is_another_model(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", "https://me:s3cret@proxy.example/v1")
    assert ModelSpec("openai-chat:a").identity()["base_url"] == "https://proxy.example/v1"
    assert ModelSpec("anthropic:a").identity()["base_url"] is None


@pytest.mark.parametrize("url", ["localhost:11434/v1", "", "http://", "http://host:port", "ftp://host"])
def test_a_wrong_url_is_refused(url):
    with pytest.raises(InputError, match="must look like"):
        ModelSpec("a", url)


def test_prices_are_parsed():
    assert Prices.parse("input=1, output = 4,cached_input=0.1,") == Prices(1, 4, 0.1)


@pytest.mark.parametrize(
    "text", ["input=1", "input=1,output=-1", "input=1,output=nan", "input=1,input=1,output=1", "in=1,out=2"]
)
def test_wrong_prices_are_refused(text):
    with pytest.raises(InputError, match="price"):
        Prices.parse(text)


@pytest.mark.parametrize(
    ("spec", "dollars"),
    [
        (ModelSpec("openai:gpt-4o"), 0.0025 + 0.001),
        (ModelSpec("openai-responses:gpt-4o"), 0.0025 + 0.001),
        (ModelSpec("gpt-4o", "https://api.openai.com/v1"), 0.0025 + 0.001),
        (ModelSpec("google-cloud:gemini-2.5-flash"), 0.0003 + 0.00025),
        (ModelSpec("bedrock:amazon.nova-pro-v1:0"), 0.0008 + 0.00032),
        (ModelSpec("openai:gpt-4o", prices=Prices(0, 0)), 0),
        (ModelSpec("openai:gpt-5", options={"service_tier": "flex"}), (0.00125 + 0.001) / 2),
        (ModelSpec("openai:never-heard-of"), None),
        (ModelSpec("ollama:mistral-large"), None),
        (ModelSpec("vllm:gpt-4o"), None),
        (ModelSpec("gpt-4o", "http://localhost:8000/v1"), None),
    ],
)
def test_a_price_is_the_users_or_the_listed_one_or_unknown(spec, dollars):
    assert cost_usd(spec, Usage(input_tokens=1000, output_tokens=100)) == pytest.approx(dollars)
    assert cost_usd(spec, Usage(input_tokens=1000)) is None


def test_a_spec_is_cheap_to_import():
    check = (
        "import sys, peakbench.models.prices; sys.exit(bool({'pydantic_ai', 'openai'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
