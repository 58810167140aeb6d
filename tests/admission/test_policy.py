"""The admission policy, shown a simulated clock and simulated servers through its `state`."""

import itertools
import json
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from peakbench.admission.policy import Policy

LIMIT, RESIDENT, WINDOW = 100, 10, 5
CAPACITY = {"memory_mb": LIMIT, "cpu": 4, "api": "3/0.5s"}
TICK_S = 0.1


@dataclass(frozen=True)
class Call:
    server: int = 0
    memory: float = 1
    cpu: int = 0
    api: int = 0
    lock: bool = False
    lasts: int = 1
    keeps: bool = False
    late: bool = False
    gives_up_after: int | None = None
    client: str = ""
    tool: str | None = None
    """A call that names its tool hides its costs. Any other states them."""
    input_mb: float = 0


class World:
    """A call takes its memory at once, or `late`: unseen until its end. Each server is one process."""

    def __init__(self, stoppable, reuses=False, **options):
        self.policy, self.stoppable, self.reuses = Policy(**options), stoppable, reuses
        for server in range(len(stoppable)):
            self.policy.servers[str(server)].resident["memory_mb"] = RESIDENT
        self.now, self.kept, self.stopping, self.most_mb = 0, {}, set(), 0
        self.calls, self.requests, self.waiting, self.running, self.started, self.peaks = (
            {},
            {},
            {},
            {},
            {},
            {},
        )
        self.cancelled, self.stopped = [], []

    def ask(self, call):
        name, server = str(len(self.calls)), str(call.server)
        request = {"id": name, "server": server, "process": server, "client": call.client}
        request |= {"tool": call.tool or f"lasts {call.lasts}", "input_mb": call.input_mb}
        if not call.tool:
            self.policy.servers[server].priors[request["tool"]] = {"duration_s": call.lasts * 0.4}
            demand = {"memory_mb": call.memory, "cpu": call.cpu}
            request |= {"demand": demand, "quota": {"api": call.api}, "locks": ["lock"] * call.lock}
        self.calls[name], self.requests[name], self.waiting[name] = call, request, self.now
        return name

    def tick(self, *arrivals):
        self.now += 1
        while self.stopping:
            del self.kept[self.stopping.pop()]
        ended = [self.end(name) for name, end in list(self.running.items()) if end <= self.now]
        for name, since in list(self.waiting.items()):
            if self.calls[name].gives_up_after == self.now - since:
                self.cancelled.append(name)
                del self.waiting[name]
        names = [self.ask(call) for call in arrivals]
        busy = {self.calls[name].server for name in self.running}
        state = {
            "now_s": self.now * TICK_S,
            "capacity": CAPACITY,
            "used": {"api": self.quota_used()},
            "ready": [self.requests[name] for name in self.waiting],
            "running": [self.reading(self.calls[name].server) | {"id": name} for name in self.running],
            "idle": [self.reading(server) for server in self.kept.keys() - busy],
            "ended": ended,
        }
        self.carry_out(self.policy.decide(json.loads(json.dumps(state))))
        return names

    def finish(self, *arrivals):
        """Runs until all is done, and returns the most calls that ran at once."""
        self.tick(*arrivals)
        self.most_mb, most = 0, len(self.running)
        while self.waiting or self.running:
            self.tick()
            most = max(most, len(self.running))
        return most

    def end(self, name):
        call = self.calls[name]
        cpu = self.reading(call.server)["cpu"]
        del self.running[name]
        if self.reuses:
            self.kept[call.server] = max(self.kept[call.server], RESIDENT + call.memory)
        self.kept[call.server] += call.memory * call.keeps
        duration_s = call.lasts * (TICK_S if call.tool else 0.4)
        return {
            "id": name,
            "outcome": "ok",
            "duration_s": duration_s,
            "peak_mb": self.peaks[name],
            "cpu": cpu,
        }

    def on(self, server):
        return [self.calls[name] for name in self.running if self.calls[name].server == server]

    def size(self, server, seen_only=False):
        taken = sum(call.memory for call in self.on(server) if not (seen_only and call.late))
        return max(self.kept[server], RESIDENT + taken) if self.reuses else self.kept[server] + taken

    def reading(self, server):
        about = {"id": str(server), "server": str(server), "stoppable": self.stoppable[server]}
        return about | {"memory_mb": self.size(server, True), "cpu": sum(c.cpu for c in self.on(server))}

    def quota_used(self):
        return sum(self.calls[name].api for name, at in self.started.items() if at > self.now - WINDOW)

    def carry_out(self, decision):
        self.stopping = set(map(int, decision["stop"]))
        self.stopped += self.stopping
        for name in decision["start"]:
            del self.waiting[name]
            self.started[name], self.running[name] = self.now, self.now + self.calls[name].lasts
            self.kept.setdefault(self.calls[name].server, RESIDENT)
            if not self.calls[name].tool and not self.policy.watch:
                self.check_budget()
        assert all(self.stoppable[server] and not self.on(server) for server in self.stopping)
        for name in self.running:
            self.peaks[name] = max(self.peaks.get(name, 0), self.size(self.calls[name].server))
        self.most_mb = max(self.most_mb, sum(map(self.size, self.kept)))

    def check_budget(self):
        running = [self.calls[name] for name in self.running]
        if sum(map(self.size, self.kept)) > LIMIT:
            (call,) = running
            assert all(server == call.server or not self.stoppable[server] for server in self.kept)
        assert sum(min(call.cpu, 4) for call in running) <= 4
        assert sum(call.lock for call in running) <= 1
        assert self.quota_used() <= 3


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
    client=st.sampled_from("ab"),
)


@settings(max_examples=100, derandomize=True, phases=[Phase.generate])
@given(SERVERS, st.lists(st.lists(CALLS, max_size=4), max_size=10))
def test_the_budget_holds_every_call_ends_and_a_cancelled_one_never_starts(stoppable, arrivals):
    world = World(stoppable)
    for calls in arrivals:
        world.tick(*calls)
    for _ in range(10 * len(world.calls)):
        world.tick()
    assert Counter([*world.started, *world.cancelled]) == Counter(list(world.calls))
    assert not world.policy.running and not world.policy.waiting


@settings(max_examples=100, derandomize=True, phases=[Phase.generate])
@given(SERVERS, CALLS, st.lists(CALLS, min_size=1, max_size=4))
def test_no_endless_stream_of_calls_starves_another(stoppable, victim, stream):
    world, others = World(stoppable), itertools.cycle(stream)
    for _ in range(3):
        world.tick(next(others))
    (name,) = world.tick(Call(**vars(victim) | {"gives_up_after": None}))
    while name not in world.started:
        world.tick(next(others), next(others))
        assert world.now < 80


def test_clients_take_turns():
    world = World([False])
    world.tick(*[Call(memory=60, client="flood")] * 50)
    world.finish(*[Call(memory=60, client="other")] * 3)
    order = [world.calls[name].client for name in world.started]
    assert order[:7] == ["flood", "other"] * 3 + ["flood"]


def test_light_calls_pass_a_long_queue_of_heavy_ones():
    world = World([False])
    world.tick(*[Call(memory=60, lasts=10)] * 20)
    for _ in range(50):
        (light,) = world.tick(Call(memory=5))
        assert light in world.started
    assert sum(world.calls[name].memory == 60 for name in world.started) == 6


def test_brief_calls_pass_one_that_waits_for_a_later_long_call():
    world = World([False])
    _, heavy, long = world.tick(Call(cpu=2, lasts=2), Call(cpu=4), Call(cpu=1, lasts=50))
    world.tick(), world.tick()
    brief, other_long = world.tick(Call(cpu=1), Call(cpu=1, lasts=50))
    assert {long, brief} <= world.started.keys()
    assert {heavy, other_long} == world.waiting.keys()


def test_a_call_that_waits_for_quota_reserves_nothing_else():
    world = World([False])
    _, waiting, other = world.tick(Call(api=3), Call(api=1, cpu=4), Call(cpu=4))
    assert (world.policy.reason(waiting), other in world.started) == ("api", True)


def test_only_as_many_servers_stop_as_make_room_and_the_largest_first():
    world = World([True, True, True])
    world.finish(Call(0, memory=10, keeps=True), Call(1, memory=40, keeps=True))
    world.finish(Call(2, memory=50))
    assert world.stopped == [1]


def test_a_bloated_server_is_restarted_for_its_own_next_call():
    world = World([True])
    world.finish(Call(memory=60, keeps=True))
    world.finish(Call(memory=60))
    assert (world.stopped, world.most_mb) == ([0], 70)


def test_a_server_that_a_waiting_call_needs_is_spared_until_waiting_has_cost_a_restart():
    world = World([True, True, True])
    world.finish(Call(2, memory=30, keeps=True))
    world.policy.servers["2"].startup_s = 2.5 * TICK_S
    world.tick(Call(0, memory=30, cpu=4, lasts=50), Call(1, memory=30), Call(2, cpu=1))
    for _ in range(3):
        assert not world.stopped
        world.tick()
    assert world.stopped == [2]


def test_watching_tells_how_far_over_each_call_went():
    world = World([False], watch=True)
    names = world.tick(*[Call(memory=60)] * 4)
    assert [world.policy.running[name].overflows.get("memory_mb") for name in names] == [None, 130, 190, 250]


def load(input_mb, **options):
    return Call(
        **{"tool": "load", "input_mb": input_mb, "memory": 10 * input_mb, "cpu": 0, "lasts": 3} | options
    )


def test_memory_follows_the_size_of_the_input():
    world = World([False])
    for input_mb in (0.5, 8, 1):
        world.finish(load(input_mb))
    assert world.finish(*[load(0.8)] * 9) == 9
    assert world.finish(*[load(4)] * 6) == 2
    assert world.most_mb <= LIMIT


def test_an_outlier_fades_unless_it_recurs():
    def crowd_after(needs):
        world = World([False])
        for memory in needs:
            world.finish(Call(tool="t", memory=memory))
        world.tick(*[Call(tool="t", memory=5)] * 10)
        return len(world.running)

    assert crowd_after([5, 5, 80]) == 1
    assert crowd_after([5, 5, 80] + [5] * 10) == 10
    assert crowd_after([5, 80, 5, 80] + [5] * 10) == 1


@pytest.mark.parametrize("seen_first", [True, False])
def test_a_server_that_reuses_its_memory_does_not_make_a_tool_look_free(seen_first):
    world = World([False], reuses=True)
    world.finish(Call(tool="warms", memory=40))
    for _ in range(5 * seen_first):
        world.finish(Call(tool="reuses", memory=40, lasts=9))
    assert world.finish(*[Call(tool="reuses", memory=40, lasts=9)] * 6) <= 2
    assert world.most_mb <= LIMIT


def test_a_first_burst_of_waiting_calls_is_not_serialised_but_one_of_heavy_calls_is():
    assert World([False]).finish(*[Call(tool="waits", memory=0, lasts=8)] * 12) == 12
    world = World([False])
    assert world.finish(*[Call(tool="holds", memory=60, lasts=8)] * 4) == 1


def test_overlapping_calls_of_different_tools_are_learned():
    world, burst = World([False]), [Call(tool=f"t{number}", memory=0, lasts=30) for number in range(20)]
    world.finish(*burst)
    world.tick(*burst)
    assert len(world.running) == 20


def test_a_call_that_runs_for_good_comes_to_be_charged_what_it_uses():
    world = World([False, False])
    world.finish(Call(tool="serve", memory=70))
    world.tick(Call(tool="serve", memory=5, lasts=10**6))
    (other,) = world.tick(Call(1, memory=60))
    for _ in range(30):
        world.tick()
    assert 10 < world.started[other] < 30


def test_calls_with_a_process_each_are_learned_from_a_kill():
    policy, capacity = Policy(), {"cpu": 2, "memory_mb": 1000}
    a, b = ({"id": name, "server": "s", "tool": tool, "input_mb": 6} for name, tool in ("at", "bu"))

    def decide(now_s, **parts):
        empty = {"used": {}, "ready": [], "running": [], "idle": [], "ended": []}
        return policy.decide({"now_s": now_s, "capacity": capacity} | empty | parts)

    assert decide(0, ready=[a, b])["start"] == ["a", "b"]
    running = [{"id": "a", "started_s": 0, "memory_mb": 600, "cpu": 1}]
    decide(0.5, running=running, ended=[{"id": "b", "outcome": "killed", "duration_s": 0.5, "peak_mb": 400}])
    assert decide(1.5, running=running, ready=[b])["start"] == []
    ended = [{"id": "a", "outcome": "ok", "duration_s": 2, "peak_mb": 600, "cpu": 1}]
    idle = [{"id": "p", "server": "s", "memory_mb": 600}]
    assert decide(2, ready=[b], idle=idle, ended=ended) == {"start": ["b"], "stop": []}


def test_it_imports_nothing_that_is_slow_or_impure():
    code = "import sys, peakbench.admission.policy; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"asyncio", "pydantic", "psutil", "peakbench.gate", "peakbench.system"} & set(modules)
