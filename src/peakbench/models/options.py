"""A model's options as fields of a request, in each API's own words."""

from typing import Any
from urllib.parse import urlsplit

from peakbench.models.spec import Api, ModelRefusal, ModelSpec
from peakbench.models.transport import Json, as_object, as_objects

_CHAT_NAMES = {"stop_sequences": "stop", "thinking": "reasoning_effort"}
_GEMINI_NAMES = {
    "temperature": "temperature",
    "top_p": "topP",
    "top_k": "topK",
    "max_tokens": "maxOutputTokens",
    "seed": "seed",
    "presence_penalty": "presencePenalty",
    "frequency_penalty": "frequencyPenalty",
    "stop_sequences": "stopSequences",
}
_GEMINI_BUDGETS = {"minimal": 512, "low": 2048, "medium": 8192}
_GEMINI_LARGEST_BUDGET, _GEMINI_LEAST_BUDGET, _GEMINI_DYNAMIC_BUDGET = 24576, 128, -1
_IGNORED_BY_ANTHROPIC = ("frequency_penalty", "presence_penalty", "seed", "service_tier")
_TOKEN_LIMITS = ("max_tokens", "max_completion_tokens")
_ANSWER_TOKENS = 4096


def request_fields(spec: ModelSpec, api: Api, is_anthropic: bool) -> Json:
    """Word the model and its options. Raises ModelRefusal for an option that the server would ignore."""
    options: Json = {"model": spec.name, **spec.options}
    extra_body: Json = options.pop("extra_body", {})
    if api == "gemini":
        return _merged(_gemini_fields(spec.name, options), extra_body, "generationConfig")
    if is_anthropic or api == "messages":
        if ignored := [name for name in options if name in _IGNORED_BY_ANTHROPIC]:
            raise ModelRefusal(f"{spec.name} does not take {' or '.join(ignored)}; leave that option out")
        thinking = _anthropic_thinking(spec.name, options.pop("thinking")) if "thinking" in options else {}
        if api == "messages":
            thinking.pop("max_tokens", None)  # Every such request has its own.
            return thinking | options | extra_body
        return thinking | _renamed(options) | extra_body
    if isinstance(options.get("thinking"), bool):
        options["thinking"] = "medium" if options["thinking"] else "none"
    # Ollama silently ignores max_completion_tokens, and OpenAI's reasoning models refuse max_tokens.
    host = urlsplit(spec.base_url or "").hostname or ""
    if host.endswith(("api.openai.com", ".openai.azure.com")) and "max_tokens" in options:
        options["max_completion_tokens"] = options.pop("max_tokens")
    return _renamed(options) | extra_body


def with_fields(request: Json, api: Api, fields: Json) -> Json:
    """Hold a harness's request to the model and the options in `fields`, and keep the rest of it."""
    if api == "gemini":
        return _merged(request, fields, "generationConfig")
    if api == "messages":
        return _with_messages_fields(request, fields)
    fields = dict(fields)
    if any(name in fields for name in _TOKEN_LIMITS):
        request = {name: value for name, value in request.items() if name not in _TOKEN_LIMITS}
    if api == "chat":
        if request.get("stream"):  # A stream reports its tokens only when asked.
            fields["stream_options"] = as_object(request.get("stream_options")) | {"include_usage": True}
        return request | fields
    if effort := fields.pop("reasoning_effort", None):
        fields["reasoning"] = as_object(request.get("reasoning")) | {"effort": effort}
    return request | {"max_output_tokens" if name in _TOKEN_LIMITS else name: fields[name] for name in fields}


def _merged(request: Json, fields: Json, group: str) -> Json:
    """Replace the request's fields, but within `group` only those that are given."""
    inner = {group: as_object(request.get(group)) | as_object(fields[group])} if group in fields else {}
    return request | fields | inner


def _renamed(options: Json) -> Json:
    return {_CHAT_NAMES.get(name, name): value for name, value in options.items()}


def _with_messages_fields(request: Json, fields: Json) -> Json:
    """Apply the fields, and adjust what the harness chose wherever Anthropic would refuse the mixture."""
    held, thinking = _merged(request, fields, "output_config"), as_object(fields.get("thinking"))
    budget, limit = as_object(held.get("thinking")).get("budget_tokens"), held.get("max_tokens")
    if isinstance(budget, int) and isinstance(limit, int) and budget >= limit:
        if "max_tokens" not in fields:
            held["max_tokens"] = budget + _ANSWER_TOKENS
        elif not thinking:
            held["thinking"] = held["thinking"] | {"budget_tokens": limit - 1}
    if thinking.get("type") == "disabled" and (context := as_object(held.get("context_management"))):
        edits = [one for one in as_objects(context.get("edits")) if "thinking" not in str(one.get("type"))]
        held["context_management"] = context | {"edits": edits}
    return held


def _anthropic_thinking(model: str, level: Any) -> Json:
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


def _gemini_fields(model: str, options: Json) -> Json:
    """Word the options. The model is left out, since its name goes in the request's path."""
    config = {_GEMINI_NAMES[name]: value for name, value in options.items() if name in _GEMINI_NAMES}
    if "thinking" in options:
        config["thinkingConfig"] = _gemini_thinking(model, options["thinking"])
    fields: Json = {"generationConfig": config} if config else {}
    if (tier := options.get("service_tier", "auto")) != "auto":
        fields["serviceTier"] = "standard" if tier == "default" else tier
    return fields


def _gemini_thinking(model: str, level: Any) -> Json:
    """Word `thinking` as a level or, for a model that has none, as a budget of tokens."""
    from pydantic_ai.profiles import google

    profile: Any = google.google_model_profile(model)
    if not profile.get("google_supports_thinking_level", True):
        if level is False:
            return {"thinkingBudget": _GEMINI_LEAST_BUDGET if profile.get("thinking_always_enabled") else 0}
        budget = _GEMINI_BUDGETS.get(level, _GEMINI_LARGEST_BUDGET)
        return {"thinkingBudget": _GEMINI_DYNAMIC_BUDGET if level is True else budget}
    if level is True:
        return {"includeThoughts": True}
    scale: list[str] = list(google.GOOGLE_THINKING_LEVEL_SCALE)
    wanted = scale.index("XHIGH" if level == "max" else (level or "minimal").upper())
    offered = sorted(map(scale.index, profile.get("google_thinking_levels") or google.GOOGLE_THINKING_LEVELS))
    return {"thinkingLevel": scale[min(offered, key=lambda place: abs(place - wanted))]}
