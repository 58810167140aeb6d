"""Which waiting calls may start, and which idle servers must stop. Pure: the caller has the clock.

Calls are considered in the order they came. One that does not fit lets later ones pass for as long as it
has to wait for earlier ones anyway. After that its share is kept for it, so it cannot starve.
"""

import heapq
import itertools
from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field

from peakbench.admission.server_usage import KEPT, MEMORY, ServerUsage
from peakbench.scheduling.ledger import Ledger, Load

RESTART = "its server's restart"
_BURST_MS = 20
"""Calls that were made together arrive within this time."""


@dataclass(frozen=True)
class Demand:
    load: Load = field(default_factory=dict)
    locks: frozenset[str] = frozenset()
    brief: bool = False
    """Whether it is known to end so soon that it may pass a call which waits for a long one."""
    guessed: bool = False
    """Whether its memory is a guess, which is no ground for refusing it."""


@dataclass(eq=False)
class PendingCall:
    account: ServerUsage
    kind: Hashable
    """Calls of one kind have one demand, and start in order."""
    estimate: Callable[[], Demand]
    """Asked anew while it waits, since the calls before it may teach us better."""
    number: int = 0
    asked_at: int = 0
    demand: Demand = Demand()
    waited_for: str = ""
    overflows: dict[str, int] = field(default_factory=dict)
    """For each limit that its start exceeded, the total that was needed."""


@dataclass
class Decisions:
    start: list[PendingCall] = field(default_factory=list)
    refuse: list[PendingCall] = field(default_factory=list)
    stop: list[ServerUsage] = field(default_factory=list)


@dataclass
class _Reserved:
    """What one round keeps for calls that came earlier. A lock counts as 1."""

    from_all: Counter[str] = field(default_factory=Counter)
    from_long: Counter[str] = field(default_factory=Counter)

    def against(self, demand: Demand) -> Counter[str]:
        return self.from_all if demand.brief else self.from_all + self.from_long


class Admission:
    """Call `advance` after any change. With `watch`, everything starts at once and overflows are only noted.

    `hard_memory` is what the system really has: a call that would need more even alone is refused.
    """

    def __init__(self, ledger: Ledger, hard_memory: int | None = None, watch: bool = False) -> None:
        self.ledger, self.hard_memory, self.watch = ledger, hard_memory, watch
        self.accounts: list[ServerUsage] = []
        self.running: dict[PendingCall, None] = {}
        self.waiting = 0
        self._queues: dict[Hashable, OrderedDict[PendingCall, None]] = {}
        self._numbers = itertools.count(1)
        self._locks: Counter[str] = Counter()
        self._undrawn: dict[PendingCall, Load] = {}
        self._now = 0

    def ask(self, ticket: PendingCall, now: int) -> None:
        ticket.number, ticket.asked_at = next(self._numbers), now
        self._queues.setdefault(ticket.kind, OrderedDict())[ticket] = None
        self.waiting += 1

    def withdraw(self, ticket: PendingCall) -> None:
        del self._queues[ticket.kind][ticket]
        self.waiting -= 1
        if not self._queues[ticket.kind]:
            del self._queues[ticket.kind]

    def reason(self, ticket: PendingCall) -> str:
        """What holds a waiting call back. Only the first of each kind is ever examined."""
        return next(iter(self._queues.get(ticket.kind, [ticket]))).waited_for

    def draw(self, ticket: PendingCall, now: int) -> None:
        """Opens the windows of a running call's quotas, which until now it has held without end."""
        if quota := self._undrawn.pop(ticket, None):
            self.ledger.hold(ticket, quota, now)

    def finish(self, ticket: PendingCall) -> None:
        """Quota that it has not drawn comes back at once."""
        del self.running[ticket]
        self._undrawn.pop(ticket, None)
        self._locks -= Counter(ticket.demand.locks)
        self.ledger.release(ticket)
        ticket.account.end(ticket)
        self._charge(ticket.account)

    def measured(self, account: ServerUsage, size: Load | None) -> None:
        """None means that its process has gone."""
        account.resize(size)
        self._charge(account)

    def advance(self, now: int) -> Decisions:
        self._now = now
        self.ledger.expire(now)
        decisions, reserved = Decisions(), _Reserved()
        firsts = [(next(iter(queue)).number, kind) for kind, queue in self._queues.items()]
        heapq.heapify(firsts)
        while firsts:
            _, kind = heapq.heappop(firsts)
            ticket = next(iter(self._queues[kind]))
            if self._decide(ticket, reserved, decisions):
                self.withdraw(ticket)
                if kind in self._queues:
                    following = next(iter(self._queues[kind]))
                    following.waited_for = ticket.waited_for
                    heapq.heappush(firsts, (following.number, kind))
        excess = {name: -free for name in KEPT if (free := self.ledger.free.get(name, 0)) < 0}
        if excess and not self.watch:  # Something has outgrown its profile.
            self._make_room(excess, None, decisions, urgent=True)
        return decisions

    def _decide(self, ticket: PendingCall, reserved: _Reserved, decisions: Decisions) -> bool:
        """Whether it leaves the queue."""
        demand = ticket.demand = ticket.estimate()
        cost = ticket.account.cost_of(demand.load)
        claim = self.ledger.claim(cost) | dict.fromkeys(demand.locks, 1)
        ticket.overflows = self._overflows(cost, demand.locks)
        if not self.watch:
            if MEMORY in ticket.overflows and self._hopeless(ticket):
                decisions.refuse.append(ticket)
                return True
            if not self._clear_way(ticket, claim, reserved, decisions):
                return False
        self._start(ticket)
        decisions.start.append(ticket)
        return True

    def _clear_way(self, ticket: PendingCall, claim: Load, reserved: _Reserved, decisions: Decisions) -> bool:
        """Whether it may start now. If not, stops servers and reserves for it, as far as is due."""
        taken = reserved.against(ticket.demand)
        short = {name: lack for name in claim if (lack := claim[name] + taken[name] - self._free(name)) > 0}
        room_is_coming = ticket.account.stopping
        if not short and not room_is_coming:
            return True
        if short and short.keys() <= set(KEPT):
            alone = not any(taken[name] or self._users(name, self.running) for name in short)
            room_is_coming |= self._make_room(short, ticket, decisions, urgent=alone)
            if alone and not room_is_coming:
                return True
        ticket.waited_for = min(short, default=RESTART)
        earlier = [other for other in self.running if other.number < ticket.number]
        lasting = [other for other in self.running if other.number < ticket.number or not other.demand.brief]
        if quotas := short.keys() & self.ledger.windows.keys():
            reserved.from_all.update({name: claim[name] for name in quotas})
        elif room_is_coming or not self._blocked_by(lasting, claim, short):
            reserved.from_all.update(claim)
        elif not self._blocked_by(earlier, claim, short):
            reserved.from_long.update(claim)
        return False

    def _blocked_by(self, tickets: list[PendingCall], claim: Load, short: Load) -> bool:
        """Whether these calls would keep the claim out even if no other were running."""
        for name in short:
            if not (users := self._users(name, tickets)):
                continue
            if name in KEPT:
                staying = {user.account for user in users} | {a for a in self.accounts if not a.restartable}
                held = sum(account.held()[name] for account in staying)
            else:
                held = sum(user.demand.load.get(name, 1) for user in users)
            if held + claim[name] > self.ledger.limits.get(name, 1):
                return True
        return False

    def _make_room(self, short: Load, ticket: PendingCall | None, decisions: Decisions, urgent: bool) -> bool:
        """Stops as few idle servers as will do, and says whether to wait for them.

        A running call may soon make room for free. So unless it is urgent, a server that a waiting call
        needs is spared until the wait has cost as much as its restart would.
        """
        own, waited = (ticket.account, self._now - ticket.asked_at) if ticket else (None, 0)
        wanted = {next(iter(queue)).account for queue in self._queues.values()}

        def may_stop(account: ServerUsage) -> bool:
            patience = _BURST_MS + account.startup_ms * (account in wanted)
            return account.restartable and account.idle and (urgent or waited >= patience)

        gains = {
            account: self.ledger.claim(account.bloat() if account is own else account.held())
            for account in self.accounts
            if account.stopping or may_stop(account)
        }
        lack, chosen = Counter(short), []
        for account in sorted(
            gains, key=lambda a: (not a.stopping, a is own, a in wanted, -sum(gains[a].values()))
        ):
            if lack.keys() & gains[account].keys():
                lack -= Counter(gains[account])
                chosen.append(account)
        if lack and not urgent:
            return False
        for account in chosen:
            if not account.stopping:
                account.stopping = True
                decisions.stop.append(account)
        return bool(chosen)

    def _hopeless(self, ticket: PendingCall) -> bool:
        if self.hard_memory is None or ticket.demand.guessed:
            return False
        own = ticket.account
        others = [a for a in self.accounts if a is not own and a.idle and not a.restartable]
        # At best, a warm server reuses what it has kept.
        least = own.resident.get(MEMORY, 0) + ticket.demand.load.get(MEMORY, 0)
        return least + sum(account.held()[MEMORY] for account in others) > self.hard_memory

    def _overflows(self, cost: Load, locks: Iterable[str]) -> dict[str, int]:
        over = {name: self._locks[name] + 1 for name in locks if self._locks[name]}
        for name, limit in self.ledger.limits.items():
            if cost.get(name) and cost[name] > (free := self._free(name)):
                # The ledger counts no server as larger than the limit.
                held = sum(a.held()[name] for a in self.accounts) if name in KEPT else limit - free
                over[name] = held + cost[name]
        return over

    def _start(self, ticket: PendingCall) -> None:
        load, windows = ticket.demand.load, self.ledger.windows
        self.running[ticket] = None
        self._locks.update(ticket.demand.locks)
        self.ledger.hold(ticket, {name: load[name] for name in load.keys() - KEPT - windows.keys()})
        if quota := self.ledger.claim({name: load[name] for name in load.keys() & windows.keys()}):
            self._undrawn[ticket] = quota
        ticket.account.begin(ticket, load)
        self._charge(ticket.account)

    def _charge(self, account: ServerUsage) -> None:
        self.ledger.release(account)
        self.ledger.hold(account, account.held())

    def _free(self, name: str) -> int:
        if name in self.ledger.windows:
            return self.ledger.free[name] - sum(quota.get(name, 0) for quota in self._undrawn.values())
        return self.ledger.free[name] if name in self.ledger.limits else 1 - self._locks[name]

    @staticmethod
    def _users(name: str, tickets: Iterable[PendingCall]) -> list[PendingCall]:
        return [ticket for ticket in tickets if ticket.demand.load.get(name) or name in ticket.demand.locks]
