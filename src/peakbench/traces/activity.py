"""The usage, time and overlap of imported conversations: of one, or of many together."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median
from typing import Any

from peakbench.core.grouping import grouped
from peakbench.traces import Call, Request, Trace
from peakbench.traces.costs import cost_of
from peakbench.traces.overlap import Stretch, at_once, count_within, merged, shared_time, total_s

Priced = tuple[Request, float | None]


@dataclass(frozen=True)
class Spending:
    """Requests and calls, with their tokens and cost. A figure that no request has is None."""

    requests: int
    calls: int
    input_tokens: int | None
    cached_tokens: int | None
    output_tokens: int | None
    cost_usd: float | None
    cached_share: float | None
    lower_bounds: list[str]
    """The figures to which some request would add more."""
    unended_requests: int
    unpriced_requests: int

    @classmethod
    def of(cls, priced: Sequence[Priced], calls: int) -> "Spending":
        # A request that failed with no tokens is taken to have cost nothing.
        billed = [(one, cost) for one, cost in priced if not one.failed or one.input_tokens is not None]
        figures: dict[str, list[Any]] = {
            name: [getattr(one, name) for one, _ in billed]
            for name in ("input_tokens", "cached_tokens", "output_tokens")
        }
        figures["cost_usd"] = [cost for _, cost in billed]
        sums = {name: _known_sum(values) for name, values in figures.items()}
        unended = sum(one.unended for one, _ in priced)
        is_low = {
            "input_tokens": None in figures["input_tokens"],
            "output_tokens": unended or None in figures["output_tokens"],
            "cost_usd": unended or None in figures["cost_usd"],
        }
        given, cached = sums["input_tokens"], sums["cached_tokens"]
        return cls(
            len(priced),
            calls,
            **sums,
            cached_share=cached / given if given and cached is not None else None,
            lower_bounds=[name for name, low in is_low.items() if low and sums[name] is not None],
            unended_requests=unended,
            unpriced_requests=figures["cost_usd"].count(None),
        )


def _known_sum(values: Iterable[Any]) -> Any:
    known = [value for value in values if value is not None]
    return round(sum(known), 9) if known else None


@dataclass(frozen=True)
class ToolTime:
    """The calls of one tool, or of one kind of command. Only those that ended have a time."""

    name: str
    calls: int
    errors: int
    total_s: float | None
    median_s: float | None
    longest_s: float | None
    delegates: bool

    @classmethod
    def of(cls, name: str, calls: Sequence[Call], delegates: bool) -> "ToolTime":
        times = [round(end - start, 3) for start, end in stretches_of(calls)]
        errors, middle = (
            sum(call.outcome == "error" for call in calls),
            round(median(times), 3) if times else None,
        )
        return cls(name, len(calls), errors, _known_sum(times), middle, max(times, default=None), delegates)


def stretches_of(entries: Iterable[Call | Request], since_s: float = 0) -> list[Stretch]:
    """Return when each ran, if that is known, with `since_s` added."""
    return [
        (round((one.start_s + since_s) * 1000) / 1000, round((one.end_s + since_s) * 1000) / 1000)
        for one in entries
        if one.start_s is not None and one.end_s is not None
    ]


class Activity:
    """What some conversations did. A call that ran a sub-agent adds no time of its own."""

    def __init__(self, parts: Sequence["PricedTrace"]) -> None:
        self.parts = parts
        self.priced = [one for part in parts for one in part.priced]
        self.calls = [call for part in parts for call in part.trace.calls]
        self.began_s = min(part.trace.began_s for part in parts)

    @cached_property
    def usage(self) -> Spending:
        return Spending.of(self.priced, len(self.calls))

    @cached_property
    def sub_agents(self) -> int:
        return sum(part.sub_agents for part in self.parts)

    @cached_property
    def by_agent(self) -> dict[str, Spending]:
        return {
            name: Spending.of(
                [one for one in self.priced if bool(one[0].client) == is_sub_agent],
                sum(bool(call.client) == is_sub_agent for call in self.calls),
            )
            for name, is_sub_agent in (("main", False), ("sub_agents", True))
        }

    @cached_property
    def by_model(self) -> dict[str, Spending]:
        groups = sorted(grouped(self.priced, lambda one: one[0].model).items(), key=lambda one: -len(one[1]))
        return {model: Spending.of(found, 0) for model, found in groups}

    @cached_property
    def tools(self) -> list[ToolTime]:
        return self._times(lambda call: "/".join(filter(None, (call.server, call.tool))))

    @cached_property
    def commands(self) -> list[ToolTime]:
        return self._times(lambda call: call.command)

    def _times(self, name_of: Callable[[Call], str]) -> list[ToolTime]:
        groups = grouped(self.calls, lambda call: (name_of(call), call.delegates))
        found = [ToolTime.of(name, calls, delegates) for (name, delegates), calls in groups.items() if name]
        return sorted(found, key=lambda one: (one.delegates, -(one.total_s or 0), one.name))

    @cached_property
    def running(self) -> list[Stretch]:
        """When each call ran, in seconds since 1970."""
        return [one for part in self.parts for one in part.running]

    @cached_property
    def working(self) -> list[Stretch]:
        """When each conversation had a request or a call under way."""
        return [one for part in self.parts for one in part.working]

    @cached_property
    def time(self) -> dict[str, Any]:
        answering = [one for part in self.parts for one in part.answering]
        return {
            "elapsed_s": round(
                max(one.trace.began_s + one.trace.end_s for one in self.parts) - self.began_s, 3
            ),
            "active_s": total_s(merged(self.working)),
            "model_s": total_s(answering) if answering else None,
            "tools_s": total_s(self.running) if self.running or not self.calls else None,
        }

    @cached_property
    def overlap(self) -> dict[str, Any]:
        shared = shared_time(self.running)
        across = shared_time(one for part in self.parts for one in merged(part.running))
        return {
            "calls": count_within(self.running, shared),
            "calls_across_conversations": count_within(self.running, across),
            "time_s": total_s(shared),
            "most_calls": max((count for _, count in at_once(self.running)), default=0),
            "most_conversations": max((count for _, count in at_once(self.working)), default=0),
        }

    def to_data(self) -> dict[str, Any]:
        return {
            "usage": vars(self.usage),
            "sub_agents": self.sub_agents,
            "by_agent": {name: vars(one) for name, one in self.by_agent.items()},
            "by_model": {
                name: {key: value for key, value in vars(one).items() if key != "calls"}
                for name, one in self.by_model.items()
            },
            "time": self.time,
            "overlap": self.overlap,
            "tools": list(map(vars, self.tools)),
            "commands": list(map(vars, self.commands)),
        }


class PricedTrace:
    """One imported trace, with its requests priced and its times in seconds since 1970."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.priced = [(one, cost_of(one, trace.began_s)) for one in trace.requests]
        self.sub_agents = len(
            ({one.client for one in trace.requests} | {one.client for one in trace.calls}) - {""}
        )
        self.running = stretches_of((call for call in trace.calls if not call.delegates), trace.began_s)
        self.answering = stretches_of(trace.requests, trace.began_s)
        self.working = merged([*self.answering, *stretches_of(trace.calls, trace.began_s)])
