"""Keeping keys out of whatever is stored or shown."""

import os
import re
from base64 import b64encode
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit, urlunsplit

HIDDEN = "[key hidden]"
# Shorter values are placeholders such as "ollama" or "EMPTY": hiding those would damage replies.
SHORTEST_KEY = 8

_KEY_VARIABLES = ("API_KEY", "_TOKEN", "SECRET_ACCESS_KEY", "TOKEN_BEDROCK")
_LAST_WORD = re.compile(
    r"((^|[-_.]|api|access|auth|secret)(key|token|auth|sig|pwd)"
    r"|secret|password|credentials?|authorization|signature)$",
    re.IGNORECASE,
)
_TOKENS_OF_A_MODEL = re.compile(r"(^|_)(eos|bos|pad|stop|special|cache|partition)_(token|key)$")


def names_a_key(name: str) -> bool:
    """True of `api_key` and `X-Auth-Token`, but not of `max_tokens` or `eos_token`."""
    return bool(_LAST_WORD.search(name)) and not _TOKENS_OF_A_MODEL.search(name)


def public_url(url: str) -> str:
    parts = urlsplit(url)
    query = [(name, value) for name, value in parse_qsl(parts.query) if not names_a_key(name)]
    host = parts.netloc.rpartition("@")[2]
    return urlunsplit((parts.scheme, host, parts.path.rstrip("/"), urlencode(query), ""))


def known_keys(url: str | None = None, shortest: int = SHORTEST_KEY) -> list[str]:
    """The keys in the environment and in `url`, in each form that a server could echo, longest first."""
    keys = {value.strip() for name, value in os.environ.items() if name.endswith(_KEY_VARIABLES)}
    headers = (line.partition(":") for line in os.getenv("OPENAI_CUSTOM_HEADERS", "").splitlines())
    keys.update(value.strip().rpartition(" ")[2] for name, _, value in headers if names_a_key(name.strip()))
    parts = urlsplit(url or "")
    keys.update(value for name, value in parse_qsl(parts.query) if names_a_key(name))
    if parts.username is not None:
        user, password = unquote(parts.username), unquote(parts.password or "")
        keys.update((password or user, b64encode(f"{user}:{password}".encode()).decode()))
    keys = {key for key in keys if len(key) >= shortest}
    return sorted(keys | {quote(key, safe="", errors="replace") for key in keys}, key=len, reverse=True)


def scrub(text: str, keys: list[str]) -> str:
    for key in keys:
        text = text.replace(key, HIDDEN)
    return text
