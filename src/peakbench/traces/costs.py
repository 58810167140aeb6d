"""What recorded requests cost, at the list prices of their day."""

from datetime import UTC, datetime
from functools import cache
from typing import Any

from peakbench.traces import Request

_HOUR_S = 3600


def cost_of(request: Request, began_s: float) -> float | None:
    """Price a request of a trace that began at `began_s`. None if its price or its tokens are unknown.

    genai-prices gives the rates. They are applied here, since its own sums are slow for many requests.
    """
    total, output = request.input_tokens, request.output_tokens
    prices = _prices(request.model, request.provider, request.host, int(began_s + request.end_s) // _HOUR_S)
    if prices is None or total is None or output is None:
        return None
    read, written = request.cached_tokens or 0, request.cache_write_tokens or 0
    written_1h = request.cache_write_1h_tokens or 0
    if read + written > total or written_1h > written:
        return None

    def rate(name: str, otherwise: float = 0) -> float:
        price = prices.get(name, otherwise)
        if isinstance(price, float | int):
            return price
        return float(next((tier.price for tier in reversed(price.tiers) if total > tier.start), price.base))

    fresh = rate("input_mtok")
    write = rate("cache_write_mtok", fresh)
    return (
        (total - read - written) * fresh
        + read * rate("cache_read_mtok", fresh)
        + (written - written_1h) * write
        + written_1h * rate("cache_write_1h_mtok", write)
        + output * rate("output_mtok")
    ) / 1e6 + rate("requests_kcount") / 1000


@cache
def _prices(model: str, provider: str, host: str, hour: int) -> dict[str, Any] | None:
    import genai_prices
    from genai_prices.types import TieredPrices

    # By the host where there is one: a local model named gpt-4o does not cost what OpenAI charges.
    where: Any = {"provider_api_url": f"https://{host}/v1"} if host else {"provider_id": provider}
    when = datetime.fromtimestamp(hour * _HOUR_S, UTC)
    if not (host or provider):
        return None
    try:
        found = genai_prices.calc_price(genai_prices.Usage(), model, genai_request_timestamp=when, **where)
    except (LookupError, ValueError):
        return None
    listed = (
        (name, price) for name, price in vars(found.model_price).items() if name.endswith(("mtok", "kcount"))
    )
    return {
        name: one if isinstance(one, TieredPrices) else float(one) for name, one in listed if one is not None
    }
