"""What a trial costs: tokens, retries, tools and machine time."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from peakbench.core.record import Record
from peakbench.live.relay.traffic import Exchange, total
from peakbench.models.spec import Prices, parse_price, split_prices
from peakbench.traces import Call

_TOKENS = ("input", "output", "cached_input")
_NAMES = (*_TOKENS, "tool", "tool.NAME", "machine_hour")


@dataclass(frozen=True)
class TrialPrices:
    """The user's prices, in US dollars. `tokens` belongs in the ModelSpec that the relay is given."""

    tokens: Prices | None = None
    tool: float | None = None
    """For a call of any tool that has no price of its own."""
    tools: Mapping[str, float] = field(default_factory=dict)
    """For a call, by the name of a tool, of a server, or of both as SERVER.TOOL."""
    machine_hour: float | None = None

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read, for example, input=1,output=4,tool=0.001,tool.search=0.01,machine_hour=0.2."""
        given = split_prices(text, _NAMES)
        tokens = ",".join(f"{name}={given.pop(name)}" for name in _TOKENS if name in given)
        units = {"machine_hour": "an hour"}
        rest = {name: parse_price(name, amount, units.get(name, "a call")) for name, amount in given.items()}
        tool, machine_hour = rest.pop("tool", None), rest.pop("machine_hour", None)
        tools = {name.removeprefix("tool."): amount for name, amount in rest.items()}
        return cls(Prices.parse(tokens) if tokens else None, tool, tools, machine_hour)

    @property
    def charges_tools(self) -> bool:
        return self.tool is not None or bool(self.tools)

    def of_call(self, server: str, tool: str) -> float:
        own = (self.tools[name] for name in (f"{server}.{tool}", tool, server) if name in self.tools)
        return next(own, self.tool or 0.0)


class Cost(Record):
    """A trial's cost in US dollars. Tools and machine time are None, and left out, unless they are priced."""

    tokens_usd: float | None = None
    """The cost of the requests that were not sent again."""
    retries_usd: float | None = None
    """The cost of those that were."""
    tools_usd: float | None = None
    machine_usd: float | None = None
    total_usd: float | None = None
    """None where the cost of any request is unknown."""
    known_usd: float = 0
    """All that is known to have been spent: the least that the total can be."""

    @classmethod
    def of(
        cls, exchanges: Sequence[Exchange], calls: Iterable[Call], seconds: float, prices: TrialPrices
    ) -> Self:
        """Add up a trial. A call that the gate never sent costs nothing."""
        resent = {one.retry_of for one in exchanges}
        tokens = retries = tools = None
        if exchanges:  # Otherwise the harness may have reached a model in some other way.
            tokens = total(one.cost_usd for at, one in enumerate(exchanges) if at not in resent)
            retries = total(one.cost_usd for at, one in enumerate(exchanges) if at in resent)
        if prices.charges_tools:
            tools = math.fsum(
                prices.of_call(call.server, call.tool) for call in calls if call.sent_s is not None
            )
        machine = None if prices.machine_hour is None else prices.machine_hour * seconds / 3600
        known = math.fsum(part or 0 for part in (tools, machine, *(one.cost_usd for one in exchanges)))
        return cls(
            tokens_usd=tokens,
            retries_usd=retries,
            tools_usd=tools,
            machine_usd=machine,
            total_usd=None if tokens is None or retries is None else known,
            known_usd=known,
        )
