"""The admission policy: given what a meter reads, it says which calls start and which idle processes stop.

A call that does not fit lets later ones pass for a while. After that its share is reserved, so it cannot
starve. A call that will never fit runs alone. `waiting_calls` decides the order in which calls are examined.
"""

import itertools
from collections import defaultdict

from peakbench.admission.accounts import DORMANT_S, LEAST_MB, QUIET_S, CallAccount, ProcessAccount
from peakbench.admission.first_guess import FirstGuess
from peakbench.admission.new_process import pays_off
from peakbench.admission.prediction import MARGIN, ServerModel
from peakbench.admission.state import MEMORY, SIZES, Decision, ReadyCall, State
from peakbench.admission.waiting_calls import WaitingCalls

RESTART = "its server's restart"
GUESSED_SHARE_OF_MEMORY = 0.3
_EXTRA_PASSES = 20
"""A workflow's call may be passed by all the calls that waited when it came, and by this many more."""
_POLL_S, _WORKFLOW_POLL_S = 0.1, 1.0
_BURST_S = 0.02
"""Calls that were made together arrive within this time."""
_SETTLED_S = 2.0
_CPU_THAT_MUST_BE_FREE = 0.5
"""Too little CPU only slows a call, so an idle core is worse than a slightly crowded one."""
_ROUNDING = 1e-6

Amounts = dict[str, float]


class Policy:
    """Decides which calls start. Call `decide` after each arrival and end, and when it asks; obey all of it.

    With `watch`, every call starts at once, and those that do not fit are only noted.
    """

    def __init__(self, watch: bool = False) -> None:
        self.watch = watch
        self.servers: dict[str, ServerModel] = defaultdict(ServerModel)
        """All that it knows of costs. The caller may store it, and put back what it stored."""
        self._queue = WaitingCalls(self.servers)
        self._first_guess = FirstGuess()
        self.waiting = self._queue.calls
        self.running: dict[str, CallAccount] = {}
        self._processes: dict[str, ProcessAccount] = {}
        self._process_of: dict[str, ProcessAccount] = {}
        self._reservations, self._starts, self._now_s = itertools.count(1), 0, 0.0

    def decide(self, state: State) -> Decision:
        """Learns from `state`, and answers it. Each ended call must be shown once."""
        capacity = state["capacity"]
        self._limits = {name: float(str(limit).partition("/")[0]) for name, limit in capacity.items()}
        self._quotas = {name for name, limit in capacity.items() if "/" in str(limit)}
        self._read_processes(state)
        for call in self._queue.update(state["ready"], self._now_s):
            call.overdue_after = self._starts + len(self.waiting) + _EXTRA_PASSES
        self._decision: Decision = {"start": [], "stop": []}
        self._used: Amounts = defaultdict(float, {name: state["used"].get(name, 0) for name in self._quotas})
        self._sizes = [name for name in SIZES if name in capacity]
        self._used |= {name: self._total(name) for name in self._sizes}
        parents = {call.request.get("parent") for call in (*self.running.values(), *self.waiting.values())}
        for call_id, call in self.running.items():
            for name in call.claim.keys() - SIZES.keys() - self._quotas:
                if name != "cpu" or call_id not in parents:  # A parent's work is that of its calls.
                    self._used[name] += call.held(name)
        self._reserved: Amounts = defaultdict(float)
        self._reserved_from_long: Amounts = defaultdict(float)
        self._queue.offer(self._try_to_start, state.get("blocked", ()))
        excess = {name: over for name in self._sizes if (over := -self._free(name)) > 0}
        if excess and not self.watch:
            self._make_room(excess, None, urgent=True)
        if self.waiting:
            renewals = state.get("quota_renews_in_s", {}).values()
            self._decision.setdefault("wake_in_s", min([self._poll_s(), *renewals]))
        return self._decision

    def reason(self, call_id: str) -> str:
        """What holds a waiting call back. Only the first of each kind is examined."""
        call = self.waiting.get(call_id)
        return self._queue.first_like(call).waited_for if call else "its turn"

    def _poll_s(self) -> float:
        """When to read the meter again. For workflows, ever more rarely while the same calls run."""
        if not all(call.is_in_workflow for call in self._queue.firsts()):
            return _POLL_S
        return max(_WORKFLOW_POLL_S, min((call.age_s for call in self.running.values()), default=0))

    def _read_processes(self, state: State) -> None:
        elapsed_s, self._now_s = state["now_s"] - self._now_s, state["now_s"]
        busy = {self._process_of[reading["id"]]: reading for reading in state["running"]}
        for process, reading in busy.items():
            process.measure(reading, self._now_s, elapsed_s)
        for ended in state["ended"]:
            if ended["id"] in self._process_of:
                process = self._process_of.pop(ended["id"])
                others = self._total(MEMORY, measured=True) - process.size.get(MEMORY, 0)
                call = self.running.pop(ended["id"])
                process.end(call, ended, self._limits.get(MEMORY, 0) - others)
                if call.is_in_workflow and "peak_mb" in ended:
                    self._first_guess.learn(process.server, call.request.get("tool", ""), ended["peak_mb"])
        self._processes = {process.id: process for process in busy}
        for reading in state["idle"]:
            server = reading.get("server", "")
            process = ProcessAccount(reading["id"], server, self.servers[server])
            self._processes[process.id] = process
            process.measure(reading, self._now_s, elapsed_s)

    def _try_to_start(self, call: CallAccount) -> bool:
        if self._may_be_passed(call) and self._lacks_cpu(call):  # Its memory need not be predicted.
            call.waited_for, call.turn = "cpu", call.turn or self._starts
            return False
        process = self._process_for(call.request)
        if call.is_in_workflow and self._should_wait_for_process(call, process):
            call.waited_for = "a process of its server"
            return False
        call.predict(process.model, self._guess_memory)
        cost = call.claim | {name: process.held(name, call) - process.held(name) for name in self._sizes}
        cost = {name: max(cost[name], LEAST_MB) for name in cost if cost[name] > 0 or call.claim.get(name)}
        limited = {
            name: cost[name] for name in cost if name in self._limits or name in call.request.get("locks", ())
        }
        if not self._starts_regardless(call) and not self._admit_or_reserve(call, process, limited):
            return False
        call.overflows = {
            name: self._used[name] + amount
            for name, amount in limited.items()
            if amount > self._free(name) + _ROUNDING and (self.watch or name != "cpu" or name in call.stated)
        }
        for name, amount in cost.items():
            self._used[name] += amount
        self._starts += 1
        call.turn, call.started_s = self._starts, self._now_s
        process.begin(call)
        self._processes[process.id] = self._process_of[call.request["id"]] = process
        self.running[call.request["id"]] = call
        self._decision["start"].append(call.request["id"])
        return True

    def _may_be_passed(self, call: CallAccount) -> bool:
        return call.is_in_workflow and self._starts < call.overdue_after

    def _lacks_cpu(self, call: CallAccount) -> bool:
        if "cpu" not in self._limits or self._starts_regardless(call):
            return False
        cpu = min(call.expected_cpu(self.servers[call.request.get("server") or ""]), self._limits["cpu"])
        return cpu > 0 and cpu * _CPU_THAT_MUST_BE_FREE > self._free("cpu") + _ROUNDING

    def _should_wait_for_process(self, call: CallAccount, process: ProcessAccount) -> bool:
        if process.id in self._processes or not process.model.startup_s or self._starts_regardless(call):
            return False
        busy = [one for one in self._processes.values() if one.calls and one.server == process.server]
        return bool(busy) and not pays_off(call, busy, self._queue)

    def _starts_regardless(self, call: CallAccount) -> bool:
        if self.watch or call.request.get("urgent"):
            return True
        parent = call.request.get("parent")
        return bool(parent) and all(other.request.get("parent") != parent for other in self.running.values())

    def _process_for(self, request: ReadyCall) -> ProcessAccount:
        """The process that the call names, or else an idle one of its server, or else a new one."""
        server = request.get("server") or ""
        if "process" in request:
            found = self._processes.get(request["process"])
        else:
            own = (one for one in self._processes.values() if one.server == server)
            idle = (one for one in own if not one.calls and not one.stopping)
            found = min(idle, key=lambda one: one.held(MEMORY), default=None)
        new_id = request.get("process", f"for the call {request['id']}")
        return found or ProcessAccount(new_id, server, self.servers[server])

    def _guess_memory(self, call: CallAccount, server: ServerModel) -> tuple[float, float]:
        """For a tool that no call has finished: a share of the budget, or what its running calls show."""
        if call.is_in_workflow:
            others = (*self._queue.firsts(), *self.running.values())
            is_new_server = bool(call.request.get("server")) and MEMORY not in server.resident
            guess = self._first_guess.memory_mb(call, others, is_new_server, self._limits)
            return guess, guess
        share = self._limits.get(MEMORY, 0) * GUESSED_SHARE_OF_MEMORY
        if not (siblings := [other for other in self.running.values() if other.model is call.model]):
            return share, share
        guess = min(other.held(MEMORY) for other in siblings)
        processes = {self._process_of[other.request["id"]] for other in siblings}
        taken = MARGIN * max(
            (one.size.get(MEMORY, 0) - one.fresh(MEMORY)) / len(one.calls) for one in processes
        )
        return max(guess, taken), max(guess - taken, 0)

    def _admit_or_reserve(self, call: CallAccount, process: ProcessAccount, cost: Amounts) -> bool:
        """Stops idle processes and reserves capacity for a call as needed. Says whether it may start now."""
        short, ahead = {}, {}
        for name, amount in cost.items():
            ahead[name] = self._reserved[name] + (0 if call.is_brief else self._reserved_from_long[name])
            if name not in SIZES:
                amount = min(amount, self._limits.get(name, 1))
            if name == "cpu" and name not in call.stated:
                amount *= _CPU_THAT_MUST_BE_FREE
            if (lack := amount + ahead[name] - self._free(name)) > _ROUNDING:
                short[name] = lack
        if self._is_being_measured(call):
            call.waited_for = f"the first call of {call.request.get('tool')!r}, which is being measured"
            return False
        room_is_coming = process.stopping
        if not short and not room_is_coming:
            return True
        if short and short.keys() <= SIZES.keys():
            is_alone = not any(
                ahead[name] or any(other.quiet_s < DORMANT_S for other in self._holders(name))
                for name in short
            )
            room_is_coming |= self._make_room(short, call, urgent=is_alone, own=process)
            if is_alone and not room_is_coming:
                return True
        call.waited_for, call.turn = min(short, default=RESTART), call.turn or self._starts
        may_be_passed = self._may_be_passed(call)
        if may_be_passed and not room_is_coming:
            return False
        if quotas := short.keys() & self._quotas:
            reserved, cost = self._reserved, {name: cost[name] for name in quotas}
        elif room_is_coming or not self._is_kept_out(call, short, by_later_long_calls=True):
            reserved = self._reserved
        elif not self._is_kept_out(call, short, by_later_long_calls=False):
            reserved = self._reserved_from_long
        else:
            return False
        if not may_be_passed:
            call.reserved_as = call.reserved_as or next(self._reservations)
        for name, amount in cost.items():
            reserved[name] += amount
        return False

    def _is_being_measured(self, call: CallAccount) -> bool:
        """Whether its tool is new, and has a call running that may still be growing."""
        if call.is_known or call.is_in_workflow or call.model.duration_s is not None:
            return False
        siblings = [other for other in self.running.values() if other.model is call.model]
        return bool(siblings) and not any(
            one.quiet_s >= QUIET_S or self._now_s > one.started_s + _SETTLED_S for one in siblings
        )

    def _is_kept_out(self, call: CallAccount, short: Amounts, by_later_long_calls: bool) -> bool:
        """Whether the calls that ran before it had to wait would keep it out by themselves."""
        for name, lack in short.items():
            holders = self._holders(name)
            later = (other for other in holders if other.turn > call.turn)
            passers = [other for other in later if other.is_brief or not by_later_long_calls]
            if len(passers) < len(holders) and lack > sum(other.held(name) for other in passers) + _ROUNDING:
                return True
        return False

    def _make_room(
        self, short: Amounts, call: CallAccount | None, urgent: bool, own: ProcessAccount | None = None
    ) -> bool:
        """Stops as few idle processes as will do, and says whether to wait for them.

        A running call may soon make room for free. So unless it is urgent, a server that a waiting call needs
        is spared until the wait has cost as much as its restart would.
        """
        if not (idle := [process for process in self._processes.values() if not process.calls]):
            return False
        waited_s = self._now_s - call.arrived_s if call else _BURST_S
        wanted = {one.request.get("server") for one in self._queue.firsts()}
        gains: dict[ProcessAccount, Amounts] = {}
        for process in idle:
            is_spared = not urgent and process.server in wanted and waited_s < process.model.startup_s
            if process.stopping or (process.stoppable and not is_spared):
                gains[process] = {name: process.held(name) for name in short}
        if call and own in gains and own:  # Its restart wins only what it has kept and the call cannot reuse.
            fresh = ProcessAccount(own.id, own.server, own.model)
            gain = {name: own.held(name, call) - fresh.held(name, call) for name in short}
            gains[own] = {name: gain[name] for name in gain if gain[name] > 0.1 * own.fresh(name) + 1}
        lack, chosen = dict(short), []
        for process in sorted(
            gains,
            key=lambda one: (not one.stopping, one is own, one.server in wanted, -sum(gains[one].values())),
        ):
            if any(gains[process].get(name) for name in lack):
                lack = {name: left for name in lack if (left := lack[name] - gains[process].get(name, 0)) > 0}
                chosen.append(process)
        if not chosen or (lack and not urgent):
            return False
        self._decision["wake_in_s"] = _BURST_S
        for process in chosen:
            # A call that is about to arrive may need the very server that would be stopped.
            if not process.stopping and waited_s >= _BURST_S - _ROUNDING:
                process.stopping = True
                self._decision["stop"].append(process.id)
        return True

    def _holders(self, name: str) -> list[CallAccount]:
        claiming = (call for call in self.running.values() if call.claim.get(name))
        return [call for call in claiming if name in SIZES or call.held(name)]

    def _total(self, name: str, measured: bool = False) -> float:
        return sum(one.size.get(name, 0) if measured else one.held(name) for one in self._processes.values())

    def _free(self, name: str) -> float:
        return self._limits.get(name, 1) - self._used[name]
