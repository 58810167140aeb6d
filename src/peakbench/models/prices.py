"""What a request costs, and how dollars are written. Nothing here uses the network."""

from functools import partial

from peakbench.core.secrets import public_url
from peakbench.models.spec import ModelSpec, Usage


def format_usd(amount: float) -> str:
    """Write dollars to the cent, or with more places where cents would hide the amount: $1.20, $0.0042."""
    places = 2 if amount >= 0.1 or not amount else 4 if amount >= 0.001 else 6
    return f"${amount:,.{places}f}"


def cost_usd(
    spec: ModelSpec, usage: Usage, billed_usd: float | None = None, speed: str | None = None
) -> float | None:
    """Price a request at the user's prices, or else as it was billed, or else by genai-prices."""
    if spec.prices is None and billed_usd is not None:
        return billed_usd
    if usage.input_tokens is None or usage.output_tokens is None:
        return None
    if (prices := spec.prices) is None:
        return _at_list_prices(spec, usage, speed)
    read, written = usage.cached_tokens or 0, usage.cache_write_tokens or 0
    for_an_hour = usage.cache_write_1h_tokens or 0
    write_price = prices.input if prices.cache_write is None else prices.cache_write
    parts = [
        (usage.input_tokens - read - written, prices.input),
        (read, prices.input if prices.cached_input is None else prices.cached_input),
        (written - for_an_hour, write_price),
        (for_an_hour, write_price if prices.cache_write_1h is None else prices.cache_write_1h),
        (usage.output_tokens, prices.output),
    ]
    if any(tokens < 0 for tokens, _ in parts):
        return None
    return sum(tokens * price for tokens, price in parts) / 1e6


def _at_list_prices(spec: ModelSpec, usage: Usage, speed: str | None) -> float | None:
    import genai_prices

    tokens = genai_prices.Usage(
        input_tokens=usage.input_tokens,
        cache_read_tokens=usage.cached_tokens,
        cache_write_tokens=usage.cache_write_tokens,
        cache_write_1h_tokens=usage.cache_write_1h_tokens,
        output_tokens=usage.output_tokens,
    )
    provider, _, model = spec.name.partition(":")
    given = {"service_tier": spec.options.get("service_tier"), "speed": speed}
    context = {name: str(value) for name, value in given.items() if value}
    calculate = partial(genai_prices.calc_price, tokens, price_context=context or None)
    try:
        if spec.base_url:
            # By the host alone: a local model named gpt-4o does not cost what OpenAI charges.
            price = calculate(spec.name, provider_api_url=public_url(spec.base_url))
        else:
            price = calculate(model, provider_id=provider)
    except (LookupError, ValueError):  # Not listed, or counts that contradict each other.
        return None
    return float(price.total_price)
