"""Reading the tokens and the charge from the usage that a reply states, in each API."""

from peakbench.models.spec import Usage
from peakbench.models.transport import as_object, as_objects

_LARGEST_FIGURE = 2**53


def usage_in(usage: object) -> Usage:
    """Return the counts of Chat Completions or Responses. Those that are missing or absurd are None."""
    given, made = ("input", "output") if _count(usage, "prompt_tokens") is None else ("prompt", "completion")
    if not (input_tokens := _count(usage, f"{given}_tokens")):
        return Usage()  # No prompt is empty, so the server does not count.
    cached = _count(usage, f"{given}_tokens_details", "cached_tokens")
    output, total = _count(usage, f"{made}_tokens"), _count(usage, "total_tokens")
    return Usage(
        input_tokens=input_tokens,
        cached_tokens=_count(usage, "prompt_cache_hit_tokens") if cached is None else cached,
        cache_write_tokens=_count(usage, f"{given}_tokens_details", "cache_write_tokens"),
        # Some servers count reasoning in the total alone, and it is billed as output all the same.
        output_tokens=output if output is None or total is None else max(output, total - input_tokens),
        reasoning_tokens=_count(usage, f"{made}_tokens_details", "reasoning_tokens"),
    )


def messages_usage(usage: object) -> Usage:
    """Return the counts of Anthropic's Messages, whose own `input_tokens` leaves out the cache's."""
    # The tokens of a compaction are billed, but stand apart from the reply's.
    steps = as_objects(as_object(usage).get("iterations"))
    compactions = [step for step in steps if step.get("type") == "compaction"]

    def count(*path: str) -> int | None:
        own = _count(usage, *path)
        return None if own is None else own + sum(_count(step, *path) or 0 for step in compactions)

    fresh, read = count("input_tokens"), count("cache_read_input_tokens")
    written = count("cache_creation_input_tokens")
    if fresh is None or not (input_tokens := fresh + (read or 0) + (written or 0)):
        return Usage()
    return Usage(
        input_tokens=input_tokens,
        cached_tokens=read,
        cache_write_tokens=written,
        cache_write_1h_tokens=count("cache_creation", "ephemeral_1h_input_tokens"),
        output_tokens=count("output_tokens"),
        reasoning_tokens=count("output_tokens_details", "thinking_tokens"),
    )


def gemini_usage(usage: object) -> Usage:
    """Return the counts of Gemini's `usageMetadata`, which leaves out those that are 0."""

    def count(kind: str) -> int | None:
        return _count(usage, name) if (name := f"{kind}TokenCount") in as_object(usage) else 0

    if not (prompt := count("prompt")):
        return Usage()
    answer, thoughts = count("candidates"), count("thoughts")
    return Usage(
        input_tokens=prompt + (count("toolUsePrompt") or 0),
        cached_tokens=count("cachedContent"),
        cache_write_tokens=0,  # A request is not billed for filling its cache.
        output_tokens=None if answer is None or thoughts is None else answer + thoughts,
        reasoning_tokens=thoughts,
    )


def billed_usd(usage: object) -> float | None:
    """Return what the server says that it charged, as OpenRouter does.

    With the user's own provider key, `cost` is only OpenRouter's fee, and the provider's bill is added.
    """
    cost = _figure(usage, "cost")
    if not as_object(usage).get("is_byok"):
        return cost
    upstream = _figure(usage, "cost_details", "upstream_inference_cost")
    return None if upstream is None else upstream + (cost or 0)


def _figure(found: object, *path: str) -> float | None:
    for name in path:
        found = as_object(found).get(name)
    if isinstance(found, bool) or not isinstance(found, int | float):
        return None
    return found if 0 <= found < _LARGEST_FIGURE else None


def _count(found: object, *path: str) -> int | None:
    figure = _figure(found, *path)
    return figure if isinstance(figure, int) else None
