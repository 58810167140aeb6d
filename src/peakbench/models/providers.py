"""What a request to a model's server holds: its address, its key and its options."""

import os
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Any
from urllib.parse import urlsplit

from peakbench.core.addresses import is_loopback
from peakbench.models.spec import Completion, ModelRefusal, ModelSpec

Messages = Sequence[Mapping[str, str]]
Ask = Callable[[Messages], Awaitable[Completion]]
"""One attempt. It raises Failure, and gives a cost only where the provider says what it charged."""

_CHAT_FIELDS = {"stop_sequences": "stop", "thinking": "reasoning_effort"}


def endpoint(base_url: str, path: str) -> str:
    url = urlsplit(base_url)
    return url._replace(path=url.path.rstrip("/") + path, fragment="").geturl()


def headers_for(base_url: str) -> dict[str, str]:
    headers = {"authorization": f"Bearer {key}"} if (key := key_for(base_url)) else {}
    lines = (line.partition(":") for line in os.getenv("OPENAI_CUSTOM_HEADERS", "").splitlines())
    headers |= {name.strip().lower(): value.strip() for name, colon, value in lines if colon}
    if not all(text.isascii() and text.isprintable() for pair in headers.items() for text in pair):
        raise ModelRefusal("OPENAI_CUSTOM_HEADERS holds a character that no header has; copy it again")
    return headers


def key_for(base_url: str) -> str | None:
    """OPENAI_API_KEY goes only to OpenAI, to the host in OPENAI_BASE_URL, or to this machine."""
    url = urlsplit(base_url)
    paired = (urlsplit(known)[:2] for known in ("https://api.openai.com", os.getenv("OPENAI_BASE_URL", "")))
    key = os.getenv("PEAKBENCH_API_KEY", "").strip()
    if not key and (url[:2] in paired or is_loopback(url.hostname)):
        key = os.getenv("OPENAI_API_KEY", "").strip()
    if not (key.isascii() and key.isprintable()):
        raise ModelRefusal("the API key holds a character that no key has; copy it again")
    return key or None


def chat_fields(spec: ModelSpec) -> dict[str, Any]:
    """The options as Chat Completions fields, so that each one set is sent and no other."""
    options: dict[str, Any] = dict(spec.options)
    extra_body = options.pop("extra_body", {})
    if isinstance(options.get("thinking"), bool):
        options["thinking"] = "medium" if options["thinking"] else "none"
    names = _CHAT_FIELDS
    # Ollama ignores max_completion_tokens without a word; OpenAI's reasoning models refuse max_tokens.
    if (urlsplit(spec.base_url or "").hostname or "").endswith(("api.openai.com", ".openai.azure.com")):
        names = names | {"max_tokens": "max_completion_tokens"}
    return {**{names.get(name, name): value for name, value in options.items()}, **extra_body}
