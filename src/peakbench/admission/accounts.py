"""What each call and each process is charged, and what the end of a call shows about its cost.

A warm server keeps much of the memory that its calls took. So sizes are charged to the process: what it has
kept, plus what its running calls may need, and never less than it measures.
"""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property

from peakbench.admission.prediction import BRIEF_S, MARGIN, ServerModel, SizeModel, ToolModel
from peakbench.admission.state import MEMORY, SIZES, EndedCall, Reading, ReadyCall

QUIET_CORES, QUIET_S = 0.08, 0.1
"""A call is quiet once its process has used less CPU than this, and has not grown, for this long."""
DORMANT_S = 30.0
"""A call that has been quiet for this long is not expected to end by itself."""
_ENDLESS_AFTER_S = 60
"""A call that has run this long, and is quiet or has outrun its kind, is taken to run for good."""
LEAST_MB = 0.001
"""Every local call claims at least this much, so that none starts beside a call that must run alone."""
_KILL_FACTOR = 1.25
"""A killed call is taken to need this much more than it got."""

GuessMemory = Callable[["CallAccount", ServerModel], tuple[float, float]]
"""Gives a call's claim, and the part of it that no measurement supports."""


@dataclass(eq=False)
class CallAccount:
    """A call that waits or runs."""

    request: ReadyCall
    model: ToolModel
    number: int
    arrived_s: float
    kind: Hashable = None
    """The key of the queue in which it waits."""
    claim: dict[str, float] = field(default_factory=dict)
    """What it is charged. A lock counts as 1."""
    guess: dict[str, float] = field(default_factory=dict)
    """The part of the claim that no measurement supports. It is handed back while the call is quiet."""
    stated: frozenset[str] = frozenset()
    """The resources whose figures were given, and are never handed back."""
    is_known: bool = True
    is_brief: bool = False
    waited_for: str = ""
    overflows: dict[str, float] = field(default_factory=dict)
    """For each limit that its start exceeded, the total that was needed."""
    turn: int = 0
    """How many calls had started when it first had to wait, and later when it started."""
    overdue_after: int = 0
    """For a workflow's call: how many calls may have started before no more may pass it."""
    reserved_as: int | None = None
    """Its place among the calls whose shares are reserved, which come before all others."""
    started_s: float = 0
    age_s: float = 0
    quiet_s: float = 0
    """For how long its process has neither grown nor used CPU."""
    before: dict[str, float] = field(default_factory=dict)
    """What its process had kept from earlier calls, the fresh size included."""
    shared_with: dict[str, float] = field(default_factory=dict)
    """The most that other calls on its process claimed while it ran."""
    crowd: int = 1

    @cached_property
    def input_mb(self) -> float:
        return self.request.get("input_mb") or 0

    @property
    def has_own_process(self) -> bool:
        return "process" not in self.request

    @cached_property
    def is_in_workflow(self) -> bool:
        return "workflow" in self.request

    def expected_cpu(self, server: ServerModel) -> float:
        """The figure that it gives, or else the one stated for its tool, or else what has been learned."""
        tool = self.request.get("tool", "")
        for figures in (self.request.get("demand"), server.stated.get(tool)):
            if figures and "cpu" in figures:
                return figures["cpu"]
        cpu = server.priors.get(tool, {}).get("cpu", 1) if self.model.cpu is None else self.model.cpu
        return cpu if cpu >= QUIET_CORES else 0

    def predict(self, server: ServerModel, guess_memory: GuessMemory) -> None:
        """Sets the claim. `guess_memory` is asked if nothing is known of the tool's memory."""
        request, model, tool = self.request, self.model, self.request.get("tool", "")
        given = {**request.get("demand", {}), **request.get("quota", {})}
        stated, priors = server.stated.get(tool, {}), server.priors.get(tool, {})
        self.stated = frozenset({*given, *stated, *request.get("locks", ())})
        claim, self.guess, self.is_known = {"cpu": self.expected_cpu(server)} | stated, {}, True
        for name in SIZES.keys() - given.keys():
            if predicted := model.predict(name, self.input_mb, priors.get(name, stated.get(name))):
                claim[name], self.guess[name] = max(predicted[0], stated.get(name, 0)), predicted[1]
            elif name == MEMORY:
                self.is_known = False
                claim[name], self.guess[name] = guess_memory(self, server)
        if MEMORY not in given:
            claim[MEMORY] = max(claim[MEMORY], LEAST_MB)
        self.claim = claim | given | dict.fromkeys(request.get("locks", ()), 1)
        self.is_brief = (model.duration_s or priors.get("duration_s", BRIEF_S)) < BRIEF_S

    def held(self, resource: str) -> float:
        """The claim, less what the call plainly does not use."""
        claim = self.claim.get(resource, 0)
        is_endless = self.age_s > _ENDLESS_AFTER_S and (
            self.quiet_s > _ENDLESS_AFTER_S or self.age_s > 2 * (self.model.duration_s or 0)
        )
        if resource == "cpu" and self.quiet_s > DORMANT_S:
            return 0  # Even a stated share, since the call may be waiting for one that needs it.
        if is_endless and resource in SIZES and resource not in self.stated:
            return 0  # Its process is still charged what it measures.
        if resource in self.stated or self.quiet_s < QUIET_S:
            return claim
        if resource == "cpu":
            return 0
        is_overdue = self.is_known and self.quiet_s > 2 * (self.model.duration_s or math.inf) + 1
        handed_back = self.guess.get(resource, 0) * (1 - 0.5 ** (self.quiet_s / QUIET_S))
        return 0 if is_overdue else claim - handed_back

    def reusable(self, resource: str) -> float:
        """How much of its claim it would find in memory that its process has kept."""
        model = self.model.sizes.get(resource)
        return self.held(resource) * (1 if self.has_own_process else model.reuse if model else 0)


@dataclass(eq=False)
class ProcessAccount:
    """A process tree that serves calls, or is about to."""

    id: str
    server: str
    model: ServerModel
    calls: list[CallAccount] = field(default_factory=list)
    size: dict[str, float] = field(default_factory=dict)
    """As last measured. Empty until it has started."""
    kept: dict[str, float] = field(default_factory=dict)
    """The part of its size that is not owed to a running call."""
    stoppable: bool = True
    stopping: bool = False

    def fresh(self, resource: str) -> float:
        return self.model.resident.get(resource, 0)

    def held(self, resource: str, *more: CallAccount) -> float:
        """What it is charged, or would be with `more` calls."""
        if not (calls := [*self.calls, *more]):
            return self.size.get(resource, 0)
        kept = self.kept.get(resource, self.fresh(resource))
        reused = min(max(kept - self.fresh(resource), 0), sum(call.reusable(resource) for call in calls))
        # Calls that have outgrown their claims leave nothing of them to a newcomer.
        running = max(sum(call.held(resource) for call in self.calls), self.growth(resource))
        added = sum(call.held(resource) for call in more)
        return max(kept + running + added - reused, self.size.get(resource, 0))

    def growth(self, resource: str) -> float:
        """What its running calls have been measured to take."""
        return self.size.get(resource, 0) - self.kept.get(resource, 0)

    def measure(self, reading: Reading, now_s: float, elapsed_s: float) -> None:
        size: dict[str, float] = {name: reading[name] for name in SIZES if name in reading}  # type: ignore[literal-required]
        quiet_cores = QUIET_CORES * min(len(self.calls), 4)  # Calls that wait still poll a little.
        is_quiet = reading.get("cpu", 1) < quiet_cores and size.get(MEMORY, 0) < self.size.get(MEMORY, 0) + 2
        for call in self.calls:
            call.age_s = now_s - call.started_s
            call.quiet_s = call.quiet_s + min(elapsed_s, call.age_s) if is_quiet else 0
        # A process that is still starting measures less than it soon will.
        kept = {name: max(min(self.kept.get(name, 0), size[name]), self.fresh(name)) for name in size}
        self.size, self.kept = size, kept if self.calls else dict(size)
        self.stoppable, self.stopping = reading.get("stoppable", True), reading.get("stopping", False)

    def begin(self, call: CallAccount) -> None:
        self.calls.append(call)
        call.before = dict(self.kept)
        totals = {
            name: sum(one.claim.get(name, 0) for one in self.calls) for name in SIZES.keys() & call.claim
        }
        for one in self.calls:
            one.crowd = max(one.crowd, len(self.calls))
            for name, total in totals.items():
                one.shared_with[name] = max(one.shared_with.get(name, 0), total - one.claim.get(name, 0))

    def end(self, call: CallAccount, ended: EndedCall, room_mb: float) -> None:
        """Learns from a call. `room_mb` is how large the process could grow within the budget."""
        self.calls.remove(call)
        outcome = ended["outcome"]
        if (resident_mb := ended.get("resident_mb")) is not None:
            self.model.resident[MEMORY] = resident_mb
        if outcome == "ok" and (startup_s := ended.get("startup_s")):  # A busy machine only adds to it.
            self.model.startup_s = min(startup_s, self.model.startup_s or startup_s)
        if outcome == "ok" and "duration_s" in ended:
            cpu = ended["cpu"] / call.crowd if "cpu" in ended else None
            call.model.learn_time(call.input_mb, ended["duration_s"], cpu)
        for name, key in SIZES.items():
            if not isinstance(peak := ended.get(key), int | float):
                continue
            is_kill = outcome == "killed" and name == MEMORY
            # The last reading before a kill may be far below the size at which it came.
            need = self._learn(call, name, max(peak, room_mb) if is_kill else peak, outcome == "ok", is_kill)
            if name in self.kept:  # Whatever the process has not visibly given back, the call may have left.
                left = max(need - (peak - self.size.get(name, 0)), 0)
                self.kept[name] = min(self.kept[name] + left, self.size.get(name, 0))

    def _learn(self, call: CallAccount, name: str, peak: float, is_whole: bool, is_kill: bool) -> float:
        """Teaches the tool's model from a call's peak, and returns the need to assume for that call.

        A meter sees only the process. At least, the call took its share of the growth. At most, it took all
        of it, and also reused all that the process had kept.
        """
        claim, others = call.claim.get(name, 0), call.shared_with.get(name, 0)
        before = call.before.get(name, self.fresh(name))
        if call.has_own_process and not self.fresh(name) < before > peak - 1:
            before = self.fresh(name)  # It is charged as if it reused all that was kept, so it is learned so.
        growth, spare = max(peak - before, 0), max(before - self.fresh(name), 0)
        least = growth * (claim / (claim + others) if others else 1)
        model = call.model.sizes.setdefault(name, SizeModel())
        # Calls cannot all reuse the same memory, which lets a bound that is only assumed come down.
        most = growth + spare / (call.crowd if model.provisional else 1)
        if is_kill:
            least = _KILL_FACTOR * (least if call.is_known else growth)
        if not is_whole:  # It may show that the tool is heavy, but never that it is light.
            return model.learn(call.input_mb, least, math.inf) if least * MARGIN > claim else least
        need = model.learn(call.input_mb, least, most)
        if call.crowd == 1 and min(spare, need) > 0.2 * need + 1:
            model.reuse = round(max(min((need - growth) / min(spare, need), model.reuse + 0.5, 1), 0), 2)
        return max(least, min(need, claim))
