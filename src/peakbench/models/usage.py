"""Reading the tokens and the charge from the `usage` of a Chat Completions or Responses reply."""

from peakbench.models.spec import Usage
from peakbench.models.transport import as_object

_LARGEST_FIGURE = 2**53


def usage_in(usage: object) -> Usage:
    """Return the token counts. Those that are missing or absurd are None."""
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
