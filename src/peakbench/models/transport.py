"""Plain HTTP to a model's server, shared by `run --base-url`, the relay and the reference harness.

It imports neither an SDK nor pydantic, because the reference harness starts anew in every trial.
"""

import json
import os
import ssl
from collections.abc import Mapping
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import httpx2

from peakbench.core.addresses import is_loopback
from peakbench.core.errors import InputError
from peakbench.models.failures import NOT_CONNECTED, OUTAGE, Failure, finish_failure, http_failure

Json = dict[str, Any]
CHAT_PATH = "/chat/completions"
_HINTS = {
    401: "set PEAKBENCH_API_KEY to this server's key",
    404: "check the model's name, and the base URL, which usually ends in /v1",
}


def new_client(base_url: str, headers: Mapping[str, str], **settings: Any) -> httpx2.AsyncClient:
    """Make a client that honours SSL_CERT_FILE, SSL_CERT_DIR and, except on loopback, the proxy variables."""
    usual: Json = {
        "headers": {"content-type": "application/json", **headers},
        "timeout": httpx2.Timeout(None, connect=10),
        "limits": httpx2.Limits(max_connections=None),
        "trust_env": not is_loopback(urlsplit(base_url).hostname),
        # Given outright, since turning trust_env off would drop the certificate variables too.
        "verify": _ssl_context(os.getenv("SSL_CERT_FILE"), os.getenv("SSL_CERT_DIR")),
    }
    return httpx2.AsyncClient(**(usual | settings))


@cache
def _ssl_context(*variables: str | None) -> ssl.SSLContext:
    """Load the certificates once for each value of the variables, since that is slow."""
    try:
        return httpx2.create_ssl_context()
    except OSError as error:
        raise InputError(f"SSL_CERT_FILE: cannot load certificates from {variables[0]}: {error}") from None


def url_of(base_url: str, path: str) -> str:
    """Append a path to a base URL, keeping its query."""
    url = urlsplit(base_url)
    return url._replace(path=url.path.rstrip("/") + path, fragment="").geturl()


async def post_chat(client: httpx2.AsyncClient, base_url: str, request: Json) -> Json:
    """Send one Chat Completions request and return the reply. Raises Failure where that is no answer."""
    try:
        response = await client.post(url_of(base_url, CHAT_PATH), content=json.dumps(request))
    except httpx2.TransportError:
        raise Failure(OUTAGE, NOT_CONNECTED) from None
    if not response.is_success:
        raise response_failure(response, _HINTS.get(response.status_code))
    reply: Json = response.json()
    if failure := reply_failure(reply):
        raise failure
    return reply


def response_failure(response: httpx2.Response, hint: str | None = None) -> Failure:
    """Classify a response whose status is an error."""
    try:
        body = response.json()
    except (ValueError, RecursionError):
        body = response.text
    return http_failure(response.status_code, body, response.headers, hint)


def reply_failure(reply: Json) -> Failure | None:
    """Find a failure that came with status 200, in a reply or streamed event of either of OpenAI's APIs."""
    if error := reply.get("error") or (reply.get("type") == "error" and reply):
        code = str(as_object(error).get("code"))
        return http_failure(int(code) if code.isdecimal() and 400 <= int(code) < 600 else 502, error, {})
    reasons = [as_object(reply.get("incomplete_details")).get("reason") or reply.get("status")]
    for choice in as_objects(reply.get("choices")):
        refused = as_object(choice.get("message") or choice.get("delta")).get("refusal")
        reasons.append("content_filter" if refused else choice.get("finish_reason"))
    return next(filter(None, map(finish_failure, reasons)), None)


def as_object(value: object) -> Json:
    """Return the value if it is a JSON object, and otherwise an empty one."""
    return value if isinstance(value, dict) else {}


def as_objects(value: object) -> list[Json]:
    """Return the objects in what ought to be a list of them."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
