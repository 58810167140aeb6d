"""The one table that says what a provider's failure means, for `run` and `live` alike."""

import random
import re
import textwrap
import time
from collections.abc import Container, Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from typing import Literal

Outcome = Literal["retry", "unscored", "stop", "scored"]
"""retry: ask again, and leave the case unscored if that fails. unscored: do so at once.
stop: end the run, since every request would fail alike. scored: the model is at fault."""


@dataclass(frozen=True)
class FailureKind:
    """A row of the table. It matches by an HTTP status, by words in the error, or by a finish reason."""

    outcome: Outcome
    statuses: Container[int] = ()
    words: tuple[str, ...] = ()
    finish_reasons: tuple[str, ...] = ()
    about_the_request: bool = False
    """Whether the request's own content can cause it. In `live`, that may be the harness's fault."""


# Groq refuses to pass on such output, and quotes it, so this row must come before the others' words.
MALFORMED_OUTPUT = FailureKind(
    "scored",
    words=("output_parse_failed", "tool_use_failed", "json_validate_failed"),
    finish_reasons=("malformed_function_call", "malformed_tool_use", "malformed_model_output"),
)
# "billing" is not among the words, since Gemini mentions it in every passing rate limit.
_CREDIT_WORDS = (
    *("insufficient_quota", "billing_hard_limit", "credit_balance", "spend_limit", "usage_limit"),
    *("credit balance is too low", "api usage limits"),  # Anthropic, with status 400.
    *("credits are depleted", "perdayperproject"),  # Gemini, with status 429.
)
NO_CREDIT = FailureKind("stop", (402,), _CREDIT_WORDS)
WRONG_KEY_OR_MODEL = FailureKind("stop", (401, 404), ("api_key_invalid", "api key not valid"))
BUSY = FailureKind("retry", (408, 409, 425, 429))
FILTERED = FailureKind(
    "unscored",
    words=("content_filter", "content filtering", "content_policy", "invalid_prompt", "flagged"),
    finish_reasons=(
        *("content_filter", "refusal", "safety", "recitation"),
        *("prohibited_content", "blocklist", "spii"),
    ),
)
_LENGTH_WORDS = (
    *("context_length", "context length", "context size", "length of the messages"),
    *("prompt is too long", "exceeds the maximum number of tokens"),
)
TOO_LONG = FailureKind("unscored", (413,), _LENGTH_WORDS, about_the_request=True)
DENIED = FailureKind("stop", (403,))
_BROKEN_OFF = ("abort", "aborted", "cancelled", "error", "failed", "timeout", "insufficient_system_resource")
OUTAGE = FailureKind("retry", range(500, 600), finish_reasons=(*_BROKEN_OFF, "network_error"))
REJECTED = FailureKind("stop", range(300, 500), about_the_request=True)

KINDS = (MALFORMED_OUTPUT, NO_CREDIT, WRONG_KEY_OR_MODEL, BUSY, FILTERED, TOO_LONG, DENIED, OUTAGE, REJECTED)
"""The first row that matches applies."""

TIMED_OUT = "no answer came in time"
NOT_CONNECTED = "the connection failed; is the server running?"


@dataclass
class Failure(Exception):
    """One failed request. Its cause may hold the provider's own words, and so a key."""

    kind: FailureKind
    cause: str
    asked_wait_s: float | None = None

    def wait_s(self, failures: int) -> float:
        """Return the pause before a retry, with jitter so that requests do not all return together."""
        backoff_s = min(0.5 * 2 ** min(failures - 1, 7), 60)
        return (backoff_s if self.asked_wait_s is None else self.asked_wait_s) * random.uniform(1, 1.25)


def http_failure(status: int, body: object, headers: Mapping[str, str], hint: str | None = None) -> Failure:
    """Classify an HTTP error by its status and its body, which is parsed JSON or text."""
    text = str(body).lower()
    matching = (kind for kind in KINDS if status in kind.statuses or any(word in text for word in kind.words))
    cause = f"HTTP {status}: {_message(body)}" + (f" ({hint})" if hint else "")
    return Failure(next(matching, OUTAGE), cause, _asked_wait_s(headers))


def finish_failure(reason: object) -> Failure | None:
    """Classify a reply's finish reason. None means that the reply is the model's answer."""
    words = set(re.findall(r"\w+", str(reason).lower()))  # Gemini may put a label before the reason.
    kind = next((kind for kind in KINDS if words.intersection(kind.finish_reasons)), None)
    who = "the provider's content filter withheld" if kind is FILTERED else "the provider broke off"
    return Failure(kind, f"{who} the reply (finish reason {reason!r})") if kind else None


def one_line(text: str, width: int) -> str:
    """Shorten a provider's words and make them safe for a terminal. Hide keys first, or one may be cut."""
    return textwrap.shorten("".join(letter if letter.isprintable() else " " for letter in text[:2000]), width)


def _asked_wait_s(headers: Mapping[str, str]) -> float | None:
    # Some servers send a fraction of a second, which the standard forbids.
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if (asked := float(headers[name])) >= 0:
                return asked / per_second
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(headers.get("retry-after")):
            return max(mktime_tz(date) - time.time(), 0)
    return None


def _message(body: object) -> str:
    if isinstance(body, list) and body:  # Gemini wraps its error in a list.
        return _message(body[0])
    if isinstance(body, dict) and (inner := body.get("error") or body.get("message")):
        return _message(inner)
    return str(body or "no reason given")
