"""Where a model is reached over plain HTTP: the address, the key, and the options as fields of a request."""

import os
from dataclasses import dataclass, field, replace
from typing import Any, Self
from urllib.parse import urlsplit

from peakbench.core.addresses import is_loopback
from peakbench.core.errors import suggestion
from peakbench.models.spec import ModelRefusal, ModelSpec, redirected_url

# Each provider's address as its SDK takes it, and the path below that at which it speaks OpenAI's APIs.
_PROVIDERS = {
    "openai": ("https://api.openai.com/v1", ""),
    "anthropic": ("https://api.anthropic.com", "/v1"),
    "deepseek": ("https://api.deepseek.com/v1", ""),
    "google": ("https://generativelanguage.googleapis.com", "/v1beta/openai"),
    "groq": ("https://api.groq.com/openai/v1", ""),
    "mistral": ("https://api.mistral.ai/v1", ""),
    "openrouter": ("https://openrouter.ai/api/v1", ""),
}
_FIELD_NAMES = {"stop_sequences": "stop", "thinking": "reasoning_effort"}
_IGNORED_BY_ANTHROPIC = ("frequency_penalty", "presence_penalty", "seed", "service_tier")
_ANSWER_TOKENS = 4096


@dataclass(frozen=True)
class ModelEndpoint:
    """A server that speaks OpenAI's APIs. `spec` names the model as that server knows it."""

    spec: ModelSpec
    url: str = field(repr=False)
    headers: dict[str, str] = field(repr=False)
    fields: dict[str, Any]
    """The model and its options, as fields of a Chat Completions request."""

    @classmethod
    def of(cls, spec: ModelSpec) -> Self:
        """Find the model's server. Raises ModelRefusal for a wrong provider, key or option."""
        if url := spec.base_url:
            is_anthropic = urlsplit(url).hostname == "api.anthropic.com"
            return cls(spec, url, _headers(url), _fields(spec, is_anthropic))
        prefix, colon, name = spec.name.partition(":")
        provider = "openai" if prefix in ("openai-chat", "openai-responses") else prefix
        if not colon or provider not in _PROVIDERS:
            raise ModelRefusal(
                f"the model {spec.name!r} names no provider that a harness can reach"
                f"{suggestion(prefix, _PROVIDERS)}; write provider:model, or give --base-url"
            )
        usual_url, path = _PROVIDERS[provider]
        url = (redirected_url(spec.name) or usual_url).rstrip("/").removesuffix(path) + path
        variable = f"{provider.upper()}_API_KEY"
        key = os.getenv(variable, "").strip()
        if not key or not _fits_a_header(key):
            raise ModelRefusal(f"{spec.name} needs its key in {variable}")
        spec = replace(spec, name=name, base_url=url)
        return cls(spec, url, {"authorization": f"Bearer {key}"}, _fields(spec, provider == "anthropic"))


def key_for(base_url: str) -> str | None:
    """Return the server's key. OPENAI_API_KEY goes only to OpenAI, OPENAI_BASE_URL's host or this machine."""
    url = urlsplit(base_url)
    trusted = (urlsplit(known)[:2] for known in ("https://api.openai.com", os.getenv("OPENAI_BASE_URL", "")))
    key = os.getenv("PEAKBENCH_API_KEY", "").strip()
    if not key and (url[:2] in trusted or is_loopback(url.hostname)):
        key = os.getenv("OPENAI_API_KEY", "").strip()
    if not _fits_a_header(key):
        raise ModelRefusal("the API key holds a character that no key has; copy it again")
    return key or None


def _headers(base_url: str) -> dict[str, str]:
    headers = {"authorization": f"Bearer {key}"} if (key := key_for(base_url)) else {}
    lines = (line.partition(":") for line in os.getenv("OPENAI_CUSTOM_HEADERS", "").splitlines())
    headers |= {name.strip().lower(): value.strip() for name, colon, value in lines if colon}
    if not all(_fits_a_header(name + value) for name, value in headers.items()):
        raise ModelRefusal("OPENAI_CUSTOM_HEADERS holds a character that no header has; copy it again")
    return headers


def _fits_a_header(text: str) -> bool:
    return text.isascii() and text.isprintable()


def _fields(spec: ModelSpec, is_anthropic: bool) -> dict[str, Any]:
    options: dict[str, Any] = {"model": spec.name, **spec.options}
    extra_body: dict[str, Any] = options.pop("extra_body", {})
    if is_anthropic and (ignored := [name for name in options if name in _IGNORED_BY_ANTHROPIC]):
        raise ModelRefusal(f"{spec.name} does not take {' or '.join(ignored)}; leave that option out")
    if is_anthropic and "thinking" in options:
        return _anthropic_thinking(spec.name, options.pop("thinking")) | _renamed(options) | extra_body
    if isinstance(options.get("thinking"), bool):
        options["thinking"] = "medium" if options["thinking"] else "none"
    # Ollama silently ignores max_completion_tokens, and OpenAI's reasoning models refuse max_tokens.
    is_openai = (urlsplit(spec.base_url or "").hostname or "").endswith(
        ("api.openai.com", ".openai.azure.com")
    )
    if is_openai and "max_tokens" in options:
        options["max_completion_tokens"] = options.pop("max_tokens")
    return _renamed(options) | extra_body


def _renamed(options: dict[str, Any]) -> dict[str, Any]:
    return {_FIELD_NAMES.get(name, name): value for name, value in options.items()}


def _anthropic_thinking(model: str, level: Any) -> dict[str, Any]:
    """Word `thinking` as `run` does through Anthropic's SDK, since Anthropic ignores reasoning_effort."""
    from pydantic_ai.profiles import anthropic

    profile: Any = anthropic.anthropic_model_profile(model)
    if level is False and not profile["thinking_always_enabled"]:
        between_tools = profile["anthropic_disables_thinking_with_between_tools"]
        return {"thinking": {"type": "between_tools" if between_tools else "disabled"}}
    if not profile["anthropic_supports_adaptive_thinking"]:
        budget = anthropic.ANTHROPIC_THINKING_BUDGET_MAP[level]
        return {
            "thinking": {"type": "enabled", "budget_tokens": budget},
            "max_tokens": budget + _ANSWER_TOKENS,
        }
    if level is True:
        return {"thinking": {"type": "adaptive"}}
    has_xhigh = profile["anthropic_supports_xhigh_effort"]
    effort = anthropic.resolve_anthropic_effort(level or "minimal", supports_xhigh=has_xhigh)
    return {"thinking": {"type": "adaptive"}, "output_config": {"effort": effort}}
