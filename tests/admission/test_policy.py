"""The admission rules, driven by a simulated clock and simulated servers."""

import itertools
from collections import Counter
from dataclasses import dataclass

from hypothesis import given, settings
from hypothesis import strategies as st

from peakbench.admission.policy import Admission, Demand, PendingCall
from peakbench.admission.server_usage import MEMORY, ServerUsage
from peakbench.scheduling.ledger import Ledger

LIMITS, WINDOW, RESIDENT = {MEMORY: 100, "cpu": 4, "api": 3}, 5, 10
TICK_MS = 100


@dataclass(frozen=True)
class Call:
    server: int = 0
    memory: int = 1
    cpu: int = 0
    api: int = 0
    lock: bool = False
    lasts: int = 1
    keeps: bool = False
    late: bool = False
    gives_up_after: int | None = None


class World:
    """A call takes its memory at once, or `late`: unseen until its end. Servers take a tick to stop."""

    def __init__(self, restartable, **options):
        self.admission = Admission(Ledger(LIMITS, {"api": WINDOW * TICK_MS}), **options)
        self.accounts = [ServerUsage(str(n), {MEMORY: RESIDENT}, may) for n, may in enumerate(restartable)]
        self.admission.accounts = self.accounts
        self.now, self.kept, self.stopping = 0, {}, []
        self.calls, self.waiting, self.running, self.started = {}, {}, {}, {}
        self.cancelled, self.refused, self.stopped = [], [], []

    def ask(self, call):
        load = {MEMORY: call.memory, "cpu": call.cpu, "api": call.api}
        demand = Demand(load, frozenset(["lock"] * call.lock), brief=call.lasts <= 2)
        ticket = PendingCall(self.accounts[call.server], call, lambda: demand)
        self.admission.ask(ticket, self.now * TICK_MS)
        self.calls[ticket], self.waiting[ticket] = call, self.now
        return ticket

    def tick(self, *arrivals):
        self.now += 1
        for account in self.kept:
            self.measure(account)
        while self.stopping:
            del self.kept[account := self.stopping.pop()]
            self.admission.measured(account, None)
        for ticket in [ticket for ticket, end in self.running.items() if end <= self.now]:
            call = self.calls[ticket]
            del self.running[ticket]
            self.kept[ticket.account] += call.memory * call.keeps
            self.measure(ticket.account)
            self.admission.finish(ticket)
        for ticket, since in list(self.waiting.items()):
            if self.calls[ticket].gives_up_after == self.now - since:
                self.admission.withdraw(ticket)
                self.cancelled.append(ticket)
                del self.waiting[ticket]
        tickets = [self.ask(call) for call in arrivals]
        self.carry_out(self.admission.advance(self.now * TICK_MS))
        return tickets

    def carry_out(self, decisions):
        for account in decisions.stop:
            assert account.restartable
            assert not [ticket for ticket in [*self.running, *decisions.start] if ticket.account is account]
        self.stopping += decisions.stop
        self.stopped += decisions.stop
        self.refused += decisions.refuse
        for ticket in decisions.start + decisions.refuse:
            del self.waiting[ticket]
        for ticket in decisions.start:
            assert ticket.account not in self.stopping
            self.started[ticket], self.running[ticket] = self.now, self.now + self.calls[ticket].lasts
            if ticket.account not in self.kept:
                self.kept[ticket.account] = RESIDENT
                self.admission.measured(ticket.account, {MEMORY: RESIDENT})
            self.admission.draw(ticket, self.now * TICK_MS)
            self.check_budget()

    def measure(self, account):
        unseen = sum(
            self.calls[t].memory for t in self.running if t.account is account and self.calls[t].late
        )
        self.admission.measured(account, {MEMORY: self.size(account) - unseen})

    def size(self, account):
        return self.kept[account] + sum(self.calls[t].memory for t in self.running if t.account is account)

    def check_budget(self):
        running = [self.calls[ticket] for ticket in self.running]
        if sum(map(self.size, self.kept)) > LIMITS[MEMORY]:
            (ticket,) = self.running
            assert all(account is ticket.account or not account.restartable for account in self.kept)
        assert sum(min(call.cpu, LIMITS["cpu"]) for call in running) <= LIMITS["cpu"]
        assert sum(call.lock for call in running) <= 1
        recent = [self.calls[ticket].api for ticket, at in self.started.items() if at > self.now - WINDOW]
        assert sum(recent) <= LIMITS["api"]


SERVERS = st.lists(st.booleans(), min_size=3, max_size=3)
CALLS = st.builds(
    Call,
    server=st.integers(0, 2),
    memory=st.sampled_from([1, 5, 20, 45, 70, 150]),
    cpu=st.integers(0, 5),
    api=st.integers(0, 3),
    lock=st.booleans(),
    lasts=st.integers(1, 6),
    keeps=st.booleans(),
    late=st.booleans(),
    gives_up_after=st.none() | st.integers(1, 5),
)


@settings(max_examples=150)
@given(SERVERS, st.lists(st.lists(CALLS, max_size=4), max_size=10))
def test_the_budget_holds_every_call_ends_and_a_cancelled_one_never_starts(restartable, arrivals):
    world = World(restartable)
    for calls in arrivals:
        world.tick(*calls)
    for _ in range(10 * len(world.calls)):
        world.tick()
    assert Counter([*world.started, *world.cancelled]) == Counter(list(world.calls))
    assert not world.admission.running and not world.admission.waiting
    for account in world.accounts:
        world.admission.measured(account, None)
    assert world.admission.ledger.free == LIMITS


@settings(max_examples=150)
@given(SERVERS, CALLS, st.lists(CALLS, min_size=1, max_size=4))
def test_no_endless_stream_of_calls_starves_another(restartable, victim, stream):
    world, others = World(restartable), itertools.cycle(stream)
    for _ in range(3):
        world.tick(next(others))
    (ticket,) = world.tick(Call(**vars(victim) | {"gives_up_after": None}))
    while ticket not in world.started:
        world.tick(next(others), next(others))
        assert world.now < 80


def test_light_calls_pass_a_long_queue_of_heavy_ones():
    world = World([False])
    world.tick(*[Call(memory=60, lasts=10)] * 20)
    for _ in range(50):
        (light,) = world.tick(Call(memory=5))
        assert light in world.started
    assert sum(world.calls[ticket].memory == 60 for ticket in world.started) == 6


def test_brief_calls_pass_one_that_waits_for_a_later_long_call():
    world = World([False])
    _, heavy, long = world.tick(Call(cpu=2, lasts=2), Call(cpu=4), Call(cpu=1, lasts=50))
    world.tick(), world.tick()
    brief, other_long = world.tick(Call(cpu=1), Call(cpu=1, lasts=50))
    assert {long, brief} <= world.started.keys()
    assert {heavy, other_long} == world.waiting.keys()


def test_a_call_that_waits_for_quota_keeps_nothing_else():
    world = World([False])
    _, waiting, other = world.tick(Call(api=3), Call(api=1, cpu=4), Call(cpu=4))
    assert (waiting.waited_for, other in world.started) == ("api", True)


def test_only_as_many_servers_stop_as_make_room_and_the_largest_first():
    world = World([True, True, True])
    world.tick(Call(0, memory=10, keeps=True), Call(1, memory=40, keeps=True))
    (ticket,) = world.tick(Call(2, memory=50))
    assert world.stopped == [world.accounts[1]]
    world.tick()
    assert ticket in world.started


def test_a_bloated_server_is_restarted_for_its_own_next_call():
    world = World([True])
    world.tick(Call(memory=60, keeps=True))
    (ticket,) = world.tick(Call(memory=60))
    world.tick()
    assert (world.stopped, ticket.overflows, ticket in world.started) == (world.accounts, {}, True)


def test_a_server_that_a_waiting_call_needs_is_spared_until_waiting_has_cost_a_restart():
    world = World([True, True, True])
    world.tick(Call(2, memory=30, keeps=True))
    world.accounts[2].startup_ms = 3 * TICK_MS
    world.tick(Call(0, memory=30, cpu=4, lasts=50), Call(1, memory=30), Call(2, cpu=1))
    for _ in range(4):
        assert not world.stopped
        world.tick()
    assert world.stopped == [world.accounts[2]]


def test_watching_tells_how_far_over_each_call_went():
    admission, account = Admission(Ledger(LIMITS), watch=True), ServerUsage("a", {MEMORY: RESIDENT})
    admission.accounts.append(account)
    for _ in range(4):
        admission.ask(PendingCall(account, "tool", lambda: Demand({MEMORY: 60})), 0)
    assert [ticket.overflows.get(MEMORY) for ticket in admission.advance(0).start] == [None, 130, 190, 250]


def test_a_call_is_refused_when_servers_that_must_stay_leave_the_machine_no_room():
    world = World([False, False], hard_memory=120)
    world.tick(Call(0, memory=60, keeps=True))
    too_much, own = world.tick(Call(1, memory=60), Call(0, memory=60))
    assert (world.refused, own in world.started) == ([too_much], True)
