"""Asking a model that is named `provider:model`, through pydantic-ai."""

import warnings
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, cast

from pydantic_ai import exceptions
from pydantic_ai.direct import model_request
from pydantic_ai.messages import (
    ModelMessage,
    ModelRequest,
    ModelResponse,
    SystemPromptPart,
    TextPart,
    ThinkingPart,
    UserPromptPart,
)
from pydantic_ai.models import Model, ModelRequestParameters, infer_model
from pydantic_ai.profiles import ModelProfile
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition
from pydantic_ai.usage import RequestUsage

from peakbench.models import failures
from peakbench.models.failures import Failure
from peakbench.models.spec import Ask, Completion, Messages, ModelRefusal, ModelSpec, Tool, Usage

# pydantic-ai cuts think tags out of a reply, and drops an unclosed one so that the draft after it passes
# for the answer. With tags that no model writes, the text stays as it came.
_RAW_TEXT = ModelProfile(thinking_tags=("\0<", "\0>"))
_EXTRAS = ("anthropic", "bedrock", "google", "groq", "mistral")


@asynccontextmanager
async def connect(spec: ModelSpec, timeout_s: float, tool: Tool | None = None) -> AsyncIterator[Ask]:
    """Yield a function that sends one request. Raises ModelRefusal for a wrong name, key or option."""
    with warnings.catch_warnings():
        # pydantic-ai warns and leaves such an option out, and then the run would record a false setting.
        warnings.filterwarnings("error", message="Sampling parameters")
        model = _hosted_model(spec.name)
        ours = {"timeout": timeout_s, "max_retries": 0}
        ours = {name: value for name, value in ours.items() if name not in model.unsupported_settings}
        settings = cast(ModelSettings, {**spec.options, **ours})
        if ignored := _ignored_options(model, settings):
            raise ModelRefusal(f"{spec.name} does not take {' or '.join(ignored)}; leave that option out")
        async with model:
            yield partial(_ask, model, settings, tool)


async def _ask(model: Model, settings: ModelSettings, tool: Tool | None, messages: Messages) -> Completion:
    history = [_message(message["role"], message["content"]) for message in messages]
    tools = (
        [ToolDefinition(name=tool.name, description=tool.description, parameters_json_schema=tool.parameters)]
        if tool
        else []
    )
    offer = ModelRequestParameters(function_tools=tools)
    try:
        response = await model_request(
            model, history, model_settings=settings, model_request_parameters=offer, instrument=False
        )
    except (exceptions.AgentRunError, exceptions.UserError, UserWarning) as error:
        raise _failure(error) from None
    details = response.provider_details or {}
    # The provider's own reason first, since pydantic-ai drops those that it does not know, such as "abort".
    for reason in (details.get("finish_reason"), response.finish_reason):
        if failure := failures.finish_failure(reason):
            raise failure
    only_a_fee = details.get("is_byok") and details.get("upstream_inference_cost") is None
    thoughts = [part.content for part in response.parts if isinstance(part, ThinkingPart)]
    text = "".join(part.content for part in response.parts if isinstance(part, TextPart))
    return Completion(
        text="\n".join([text, *(call.args_as_json_str() for call in response.tool_calls)]),
        reasoning="\n\n".join(filter(None, thoughts)),
        cut_off=response.finish_reason == "length",
        usage=_usage(response.usage),
        cost_usd=None if response.usage.cost is None or only_a_fee else float(response.usage.cost),
    )


def _failure(error: Exception) -> Failure:
    if isinstance(error, exceptions.ModelHTTPError):
        hint = f"did you mean {error.suggested_model_id!r}?" if error.suggested_model_id else error.hint
        failure = failures.http_failure(error.status_code, error.body, error.headers or {}, hint)
        if error.retry_after is not None:  # Some providers ask in the body.
            failure.asked_wait_s = error.retry_after
    elif isinstance(error, exceptions.ModelTimeoutError):
        failure = Failure(failures.OUTAGE, failures.TIMED_OUT)
    elif isinstance(error, exceptions.ModelConnectionError):
        failure = Failure(failures.OUTAGE, failures.NOT_CONNECTED)
    else:
        refused = exceptions.ModelRequestRejectedError | exceptions.UserError | UserWarning
        failure = Failure(failures.REJECTED if isinstance(error, refused) else failures.OUTAGE, str(error))
    # pydantic-ai knows these three in the words of more providers than the table does.
    if isinstance(error, exceptions.ModelQuotaExceededError):
        failure.kind = failures.NO_CREDIT
    elif isinstance(error, exceptions.ModelContextWindowExceededError):
        failure.kind = failures.TOO_LONG
    elif isinstance(error, exceptions.ContentFilterError):
        failure.kind = failures.FILTERED
    return failure


def _hosted_model(name: str) -> Model:
    provider, colon, _ = name.partition(":")
    forms = "write provider:model, such as anthropic:claude-sonnet-5-5, or give --base-url"
    if not colon:
        raise ModelRefusal(f"the model {name!r} names no provider; {forms}")
    try:
        model = infer_model(name)
    except ImportError:
        extra = provider.partition("-")[0]
        package = f"peakbench[{extra}]" if extra in _EXTRAS else f"pydantic-ai-slim[{extra}]"
        raise ModelRefusal(f"{name} needs a library that is not installed: pip install '{package}'") from None
    except Exception as error:  # Each SDK has an error of its own for a missing key.
        if isinstance(error, exceptions.UserError) and str(error).startswith("Unknown model"):
            raise ModelRefusal(
                f"{str(error).rstrip('.')} (no provider is named {provider!r}; {forms})"
            ) from None
        raise ModelRefusal(f"{name}: {str(error).partition(' or pass it via')[0]}") from None
    build: Any = type(model)
    return cast(Model, build(model.model_name, provider=model.provider, profile=_RAW_TEXT))


def _ignored_options(model: Model, settings: ModelSettings) -> list[str]:
    """List the options that pydantic-ai would silently leave out, so that a run recorded a false setting."""
    ignored: list[str] = [name for name in settings if name in model.unsupported_settings]
    if settings.get("thinking"):
        _, parameters = model.prepare_request(settings, ModelRequestParameters())
        if parameters.thinking is None:
            ignored.append("thinking")
    return ignored


def _message(role: str, content: str) -> ModelMessage:
    if role == "assistant":
        return ModelResponse([TextPart(content)])
    return ModelRequest([SystemPromptPart(content) if role == "system" else UserPromptPart(content)])


def _usage(usage: RequestUsage) -> Usage:
    if not usage.input_tokens:  # No prompt is empty, so the server does not count.
        return Usage()
    reported = vars(usage)  # As attributes, the counts that a provider left out would read 0.
    return Usage(
        input_tokens=usage.input_tokens,
        cached_tokens=reported.get("cache_read_tokens"),
        cache_write_tokens=reported.get("cache_write_tokens"),
        output_tokens=reported.get("output_tokens"),
        reasoning_tokens=reported.get("output_reasoning_tokens"),
        cache_write_1h_tokens=reported.get("cache_write_1h_tokens"),
    )
