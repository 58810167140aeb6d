"""Where a model is reached over plain HTTP: the address, the key, and the options as fields of a request."""

import os
import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self
from urllib.parse import urlsplit

from peakbench.core.addresses import is_loopback
from peakbench.core.errors import suggestion
from peakbench.models.options import request_fields
from peakbench.models.spec import API_NAMES, Api, ModelRefusal, ModelSpec, redirected_url
from peakbench.models.transport import Json


class Provider(NamedTuple):
    url: str
    """Its address, as its SDK takes it."""
    path: str
    """The path below that at which it speaks OpenAI's APIs."""
    apis: tuple[Api, ...]
    messages_url: str | None = None
    """Where it speaks Anthropic's Messages, if that is elsewhere."""


PROVIDERS = {
    "openai": Provider("https://api.openai.com/v1", "", ("chat", "responses")),
    "anthropic": Provider("https://api.anthropic.com", "/v1", ("chat", "messages")),
    "deepseek": Provider(
        "https://api.deepseek.com/v1",
        "",
        ("chat", "responses", "messages"),
        "https://api.deepseek.com/anthropic",
    ),
    "google": Provider("https://generativelanguage.googleapis.com", "/v1beta/openai", ("chat", "gemini")),
    "groq": Provider("https://api.groq.com/openai/v1", "", ("chat", "responses")),
    "mistral": Provider("https://api.mistral.ai/v1", "", ("chat",)),
    "openrouter": Provider("https://openrouter.ai/api/v1", "", ("chat", "responses", "messages")),
}
_VERSIONS = {"messages": "/v1", "gemini": "/v1beta"}


@dataclass(frozen=True)
class ModelEndpoint:
    """Where a server speaks one API. `spec` names the model as that server knows it."""

    spec: ModelSpec
    url: str = field(repr=False)
    headers: dict[str, str] = field(repr=False)
    fields: Json
    """The model and its options, as fields of a request. Those for Responses have Chat Completions' names."""

    @classmethod
    def of(cls, spec: ModelSpec, api: Api = "chat") -> Self:
        """Find the model's server. Raises ModelRefusal for a wrong provider, key or option."""
        if url := spec.base_url:
            is_anthropic = urlsplit(url).hostname == "api.anthropic.com"
            headers = _key_headers(key_for(url), api, is_anthropic) | _custom_headers()
        else:
            name = _provider_of(spec)
            provider, is_anthropic = PROVIDERS[name], name == "anthropic"
            usual_url = (api == "messages" and provider.messages_url) or provider.url
            url = (redirected_url(spec.name) or usual_url).rstrip("/").removesuffix(provider.path)
            headers = _key_headers(_provider_key(name, spec), api, is_anthropic)
            spec = replace(spec, name=spec.name.partition(":")[2], base_url=(url := url + provider.path))
        if api in _VERSIONS:
            parts = urlsplit(url)
            root = re.sub(r"(/v1|/v1beta|/v1beta/openai)?/*$", "", parts.path)
            url = parts._replace(path=root + _VERSIONS[api]).geturl()
        return cls(spec, url, headers, request_fields(spec, api, is_anthropic))


def apis_of(spec: ModelSpec) -> tuple[Api, ...]:
    """List the APIs that the model's server may speak. Of a server that the user names, that is all."""
    if spec.base_url or redirected_url(spec.name):
        return tuple(API_NAMES)
    return PROVIDERS[_provider_of(spec)].apis


def _provider_of(spec: ModelSpec) -> str:
    prefix, colon, _ = spec.name.partition(":")
    provider = "openai" if prefix in ("openai-chat", "openai-responses") else prefix
    if not colon or provider not in PROVIDERS:
        raise ModelRefusal(
            f"the model {spec.name!r} names no provider that a harness can reach"
            f"{suggestion('google' if prefix == 'gemini' else prefix, PROVIDERS)}; "
            "write provider:model, or give --base-url"
        )
    return provider


def _provider_key(provider: str, spec: ModelSpec) -> str:
    variables = [f"{provider.upper()}_API_KEY", *(["GEMINI_API_KEY"] if provider == "google" else [])]
    key = next(filter(None, (os.getenv(variable, "").strip() for variable in variables)), "")
    if not key or not _fits_a_header(key):
        raise ModelRefusal(f"{spec.name} needs its key in {' or '.join(variables)}")
    return key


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


def _key_headers(key: str | None, api: Api, is_anthropic: bool) -> dict[str, str]:
    if not key:
        return {}
    bearer = {"authorization": f"Bearer {key}"}
    if api == "messages":  # Other servers of this API differ in which of the two they read.
        return {"x-api-key": key} | ({} if is_anthropic else bearer)
    return {"x-goog-api-key": key} if api == "gemini" else bearer


def _custom_headers() -> dict[str, str]:
    lines = (line.partition(":") for line in os.getenv("OPENAI_CUSTOM_HEADERS", "").splitlines())
    headers = {name.strip().lower(): value.strip() for name, colon, value in lines if colon}
    if not all(_fits_a_header(name + value) for name, value in headers.items()):
        raise ModelRefusal("OPENAI_CUSTOM_HEADERS holds a character that no header has; copy it again")
    return headers


def _fits_a_header(text: str) -> bool:
    return text.isascii() and text.isprintable()
