"""What the relay saw: each request, and a trial's totals. No text of a prompt or reply is kept."""

from collections.abc import Iterable, Sequence
from typing import Literal, Self, TypeVar

from peakbench.core.record import Record

Api = Literal["chat", "responses"]
_Number = TypeVar("_Number", int, float)


class Exchange(Record):
    """One request. None is unknown. Input includes the cached tokens, and output includes reasoning."""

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
    input_tokens: int | None = None
    cached_tokens: int | None = None
    output_tokens: int | None = None
    reasoning_tokens: int | None = None
    cost_usd: float | None = None

    @property
    def refused(self) -> bool:
        """It got an HTTP error in place of a reply, which providers do not bill."""
        return self.status is not None and self.status >= 400


class Traffic(Record):
    """A trial's totals. Each is None if any of its parts is unknown, or if the relay saw no request."""

    requests: int = 0
    steps: int | None = None
    """The requests that were answered, counting a repeated one once."""
    retries: int | None = None
    tool_calls: int | None = None
    sub_agents: int | None = None
    input_tokens: int | None = None
    cached_tokens: int | None = None
    output_tokens: int | None = None
    reasoning_tokens: int | None = None

    @classmethod
    def of(cls, exchanges: Sequence[Exchange]) -> Self:
        if not exchanges:
            return cls()
        served = [one for one in exchanges if not one.refused]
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
            input_tokens=total(one.input_tokens for one in served),
            cached_tokens=total(one.cached_tokens for one in served),
            output_tokens=total(one.output_tokens for one in served),
            reasoning_tokens=total(one.reasoning_tokens for one in served),
        )


def total(parts: Iterable[_Number | None]) -> _Number | None:
    """Add the parts, or return None if any is unknown."""
    every = list(parts)
    known = [part for part in every if part is not None]
    return sum(known) if len(known) == len(every) else None
