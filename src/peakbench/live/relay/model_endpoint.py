"""Where the relay sends a model's requests, with which key, and what it changes in them."""

import os
from dataclasses import dataclass, field, replace
from typing import Self
from urllib.parse import urlsplit

from peakbench.core.addresses import is_loopback
from peakbench.core.errors import suggestion
from peakbench.core.secrets import known_keys
from peakbench.live.relay.request_parsing import PATHS, Body, record
from peakbench.live.relay.traffic import Api
from peakbench.models.providers import chat_fields, endpoint, headers_for
from peakbench.models.spec import ModelRefusal, ModelSpec

# The providers that speak OpenAI's APIs themselves: the relay translates nothing.
_PROVIDERS = {
    "openai": "https://api.openai.com/v1",
    "anthropic": "https://api.anthropic.com/v1",
    "deepseek": "https://api.deepseek.com/v1",
    "google": "https://generativelanguage.googleapis.com/v1beta/openai",
    "groq": "https://api.groq.com/openai/v1",
    "mistral": "https://api.mistral.ai/v1",
    "openrouter": "https://openrouter.ai/api/v1",
}
_TOKEN_LIMITS = ("max_tokens", "max_completion_tokens")


@dataclass(frozen=True)
class ModelEndpoint:
    spec: ModelSpec
    """With the model's name as its server knows it."""
    base_url: str = field(repr=False)
    headers: dict[str, str] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, spec: ModelSpec) -> Self:
        """Raises ModelRefusal where the provider is unknown or its key is missing."""
        if spec.base_url:
            return cls(spec, spec.base_url, headers_for(spec.base_url))
        prefix, colon, name = spec.name.partition(":")
        provider = "openai" if prefix in ("openai-chat", "openai-responses") else prefix
        if not colon or provider not in _PROVIDERS:
            raise ModelRefusal(
                f"the model {spec.name!r} names no provider that a harness can reach"
                f"{suggestion(prefix, _PROVIDERS)}; write provider:model, or give --base-url"
            )
        url = os.getenv(f"{provider.upper()}_BASE_URL") or _PROVIDERS[provider]
        if provider == "anthropic" and not url.rstrip("/").endswith("/v1"):
            url = f"{url.rstrip('/')}/v1"  # Anthropic's own SDK takes the address without it.
        if provider == "google":
            url = spec.identity()["base_url"]
            url = f"{url}/v1beta/openai" if url else _PROVIDERS[provider]
        variable = f"{provider.upper()}_API_KEY"
        key = os.getenv(variable, "").strip()
        if not key or not (key.isascii() and key.isprintable()):
            raise ModelRefusal(f"{spec.name} needs its key in {variable}")
        return cls(replace(spec, name=name, base_url=url), url, {"authorization": f"Bearer {key}"})

    @property
    def is_local(self) -> bool:
        return is_loopback(urlsplit(self.base_url).hostname)

    def keys(self, min_length: int) -> list[str]:
        return known_keys(self.base_url, min_length)

    def url(self, api: Api) -> str:
        return endpoint(self.base_url, PATHS[api])

    def request(self, api: Api, body: Body) -> Body:
        """The harness's request, held to the model and the options that the trial is recorded under."""
        fields = chat_fields(self.spec) | {"model": self.spec.name}
        if any(name in fields for name in _TOKEN_LIMITS):
            body = {name: value for name, value in body.items() if name not in _TOKEN_LIMITS}
        if api == "chat":
            if body.get("stream"):  # A stream reports its tokens only when asked.
                fields["stream_options"] = record(body.get("stream_options")) | {"include_usage": True}
            return body | fields
        if "reasoning_effort" in fields:
            fields["reasoning"] = record(body.get("reasoning")) | {"effort": fields.pop("reasoning_effort")}
        return body | {
            "max_output_tokens" if name in _TOKEN_LIMITS else name: fields[name] for name in fields
        }
