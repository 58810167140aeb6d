"""What a trial costs: tokens, retries, tools and machine time."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from peakbench.core.record import Record
from peakbench.live.relay.traffic import Exchange, total
from peakbench.models.spec import Prices, dollars, written_prices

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
        """Reads input=1,output=4,cached_input=0.1,tool=0.001,tool.search=0.01,machine_hour=0.2."""
        given = written_prices(text, _NAMES)
        tokens = ",".join(f"{name}={given.pop(name)}" for name in _TOKENS if name in given)
        units = {"machine_hour": "an hour"}
        rest = {name: dollars(name, amount, units.get(name, "a call")) for name, amount in given.items()}
        tool, machine_hour = rest.pop("tool", None), rest.pop("machine_hour", None)
        tools = {name.removeprefix("tool."): amount for name, amount in rest.items()}
        return cls(Prices.parse(tokens) if tokens else None, tool, tools, machine_hour)

    def of_call(self, server: str, tool: str) -> float:
        own = (self.tools[name] for name in (f"{server}.{tool}", tool, server) if name in self.tools)
        return next(own, self.tool or 0.0)


class Cost(Record):
    """In US dollars. Tools and machine time are None, and outside the total, until they are given a price."""

    tokens_usd: float | None = None
    """Of the requests that were not sent again."""
    retries_usd: float | None = None
    """Of the requests that were."""
    tools_usd: float | None = None
    machine_usd: float | None = None
    total_usd: float | None = None
    """None where the cost of any request is unknown."""
    known_usd: float = 0
    """All that is known to have been spent: the least that the total can be."""

    @classmethod
    def of(
        cls,
        exchanges: Sequence[Exchange],
        calls: Iterable[tuple[str, str]],
        seconds: float,
        tariff: TrialPrices,
    ) -> Self:
        """`calls` are the server and tool of each call that the gate saw."""
        resent = {one.retry_of for one in exchanges}
        tokens = retries = tools = None
        if exchanges:  # Otherwise the harness may have reached a model in some other way.
            tokens = total(one.cost_usd for at, one in enumerate(exchanges) if at not in resent)
            retries = total(one.cost_usd for at, one in enumerate(exchanges) if at in resent)
        if tariff.tool is not None or tariff.tools:
            tools = math.fsum(tariff.of_call(*call) for call in calls)
        machine = None if tariff.machine_hour is None else tariff.machine_hour * seconds / 3600
        known = math.fsum(part or 0 for part in (tools, machine, *(one.cost_usd for one in exchanges)))
        return cls(
            tokens_usd=tokens,
            retries_usd=retries,
            tools_usd=tools,
            machine_usd=machine,
            total_usd=None if tokens is None or retries is None else known,
            known_usd=known,
        )
