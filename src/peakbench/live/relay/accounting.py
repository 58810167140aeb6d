"""What a trial used and cost: its model requests, tools and machine time. No prompt or reply is kept."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self, TypeVar

from peakbench.core.record import Record
from peakbench.models.spec import Api, Prices, parse_price, split_prices
from peakbench.traces import Call

_Number = TypeVar("_Number", int, float)
_TOKENS = tuple(Prices.__dataclass_fields__)
_NAMES = (*_TOKENS, "tool", "tool.NAME", "machine_hour")


class TokenCounts(Record):
    """None is unknown. Input includes cache reads and writes, and output includes reasoning."""

    input_tokens: int | None = None
    cached_tokens: int | None = None
    cache_write_tokens: int | None = None
    output_tokens: int | None = None
    reasoning_tokens: int | None = None


class Exchange(TokenCounts):
    """One request. None is unknown."""

    api: Api
    start_s: float
    end_s: float
    status: int | None = None
    """The HTTP status that the harness got; None if the trial ended first."""
    error: str | None = None
    agent: int | None = None
    """Its conversation: 0 for the first that offers tools, then 1, 2... for sub-agents."""
    aside: bool = False
    """It offers no tools, as a request for a title or a summary does, and belongs to no agent."""
    retry_of: int | None = None
    """The position of the latest earlier request that is the same."""
    tool_calls: int | None = None
    """The calls that the reply asks for, those of the harness's own tools included."""
    cost_usd: float | None = None


class Traffic(TokenCounts):
    """A trial's totals. Each is None if any of its parts is unknown, or if the relay saw no request."""

    requests: int = 0
    steps: int | None = None
    """The requests that were answered, counting a repeated one once."""
    retries: int | None = None
    tool_calls: int | None = None
    sub_agents: int | None = None

    @classmethod
    def of(cls, exchanges: Sequence[Exchange]) -> Self:
        if not exchanges:
            return cls()
        served = [one for one in exchanges if (one.status or 0) < 400]  # Providers bill no HTTP error.
        agents = {one.agent for one in exchanges if not one.aside}
        origins: list[int] = []
        for position, one in enumerate(exchanges):
            origins.append(position if one.retry_of is None else origins[one.retry_of])
        return cls(
            requests=len(exchanges),
            steps=len({origin for origin, one in zip(origins, exchanges, strict=True) if not one.error}),
            retries=sum(one.retry_of is not None for one in exchanges),
            tool_calls=total(one.tool_calls for one in served),
            sub_agents=len(agents) - 1 if agents and None not in agents else None,
            **{name: total(getattr(one, name) for one in served) for name in TokenCounts.model_fields},
        )


def total(parts: Iterable[_Number | None]) -> _Number | None:
    """Add the parts, or return None if any is unknown."""
    every = list(parts)
    known = [part for part in every if part is not None]
    return sum(known) if len(known) == len(every) else None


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
