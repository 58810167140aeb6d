"""Telling secrets from settings, and keeping secrets out of whatever is stored or shown."""

import os
import re
from base64 import b64encode
from collections.abc import Mapping
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit, urlunsplit

HIDDEN = "[key hidden]"
# Shorter values are placeholders such as "ollama" or "EMPTY": hiding those would damage replies.
MIN_KEY_LENGTH = 8

# These three match a name in snake_case.
_SECRET_NAME = re.compile(
    r"(^|_|api|access|auth|secret)(key|token|auth|sig|pwd|pass|pat)(_?\d+)?$"
    r"|(secret|passw(or)?d|passphrase|credential|authorization|bearer|(api|access|private)_?key)s?(_|\d*$)"
    r"|(api|access|auth)_?token(_|s$)|signature$"
)
_SETTING_NAME = re.compile(
    r"(^|_)(eos|bos|pad|stop|special|max|min|cache|partition|sort|primary)_(token|key)$"
    r"|_(file|path|dir|name|length|type|mode|enabled)$"
)
# GROUP_KEY may name a column and STRIPE_KEY hold a key, so only the value can tell.
_AMBIGUOUS_NAME = re.compile(r"(?<!api)(?<!access)(?<!auth)(?<!secret)(?<!private)_key$")
_PLAIN_WORD = re.compile(r"[A-Za-z_.]{1,15}|\d{1,3}")
_SWITCHES = ("", "0", "1", "true", "false", "yes", "no", "on", "off")


def is_secret(name: str, value: str | None = None) -> bool:
    """Say whether a variable, header, flag or field of this name holds a secret.

    True of `api_key`, `X-Auth-Token` and `--password`; false of `MAX_TOKENS`, `TOKENIZER_PATH` and `AUTHOR`.
    Given the value too, it is also false of settings such as `USE_AUTH=true` and `GROUP_KEY=region`.
    """
    words = re.sub(r"[-.]|(?<=[a-z])(?=[A-Z])", "_", name.strip()).lower()
    if name == "PWD" or not _SECRET_NAME.search(words) or _SETTING_NAME.search(words):
        return False
    if value is None:
        return True
    is_word = _AMBIGUOUS_NAME.search(words) and _PLAIN_WORD.fullmatch(value)
    return not is_word and value.lower() not in _SWITCHES


def variables_identity(variables: Mapping[str, str]) -> list[tuple[str, str]]:
    """List environment variables for the fingerprint of a run or build, in a fixed order.

    Every variable counts, but a secret only by its name, so that a replaced key does not make a new run.
    Store only a fingerprint of the result: a value such as a database's URL can hold a password too.
    """
    return sorted((name, HIDDEN if is_secret(name, value) else value) for name, value in variables.items())


def former_variables_identity(variables: Mapping[str, str]) -> list[tuple[str, str]]:
    """List variables as release 0.1.0 did, only so that what it left half done can be recognised."""
    left_out = re.compile(r"key|token|secret|passw|credential|auth", re.IGNORECASE)
    return sorted(item for item in variables.items() if not left_out.search(item[0]))


def public_url(url: str) -> str:
    """Return the URL without its user, its password or any secret in its query."""
    parts = urlsplit(url)
    query = [(name, value) for name, value in parse_qsl(parts.query) if not is_secret(name)]
    host = parts.netloc.rpartition("@")[2]
    return urlunsplit((parts.scheme, host, parts.path.rstrip("/"), urlencode(query), ""))


def known_keys(url: str | None = None, min_length: int = MIN_KEY_LENGTH) -> list[str]:
    """List the keys in the environment and in `url`, in each form that a server could echo, longest first."""
    keys = {value.strip() for name, value in os.environ.items() if is_secret(name, value)}
    headers = (line.partition(":") for line in os.getenv("OPENAI_CUSTOM_HEADERS", "").splitlines())
    keys.update(value.strip().rpartition(" ")[2] for name, _, value in headers if is_secret(name))
    parts = urlsplit(url or "")
    keys.update(value for name, value in parse_qsl(parts.query) if is_secret(name))
    if parts.username is not None:
        user, password = unquote(parts.username), unquote(parts.password or "")
        keys.update((password or user, b64encode(f"{user}:{password}".encode()).decode()))
    keys = {key for key in keys if len(key) >= min_length}
    return sorted(keys | {quote(key, safe="", errors="replace") for key in keys}, key=len, reverse=True)


def scrub(text: str, keys: list[str]) -> str:
    """Replace each of the keys in the text with a notice."""
    for key in keys:
        text = text.replace(key, HIDDEN)
    return text
