"""The calls that wait, and the order in which the policy examines them.

Calls whose shares are reserved come first. Then comes the client or workflow with the least work left, which
shortens the mean wait; equals take turns. A client's calls keep their order. A workflow's largest input goes
first, so that it does not end last and alone, but its smallest while the tool is unknown, which risks least.
"""

import heapq
import itertools
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Collection, Hashable

from peakbench.admission.accounts import CallAccount
from peakbench.admission.prediction import ServerModel, ToolModel, size_class
from peakbench.admission.state import MEMORY, ReadyCall

Place = tuple[float, int, CallAccount]


class WaitingCalls:
    """A queue for each kind of call. Only the first of each is examined, so a long queue costs no more."""

    def __init__(self, servers: dict[str, ServerModel]) -> None:
        self.calls: dict[str, CallAccount] = {}
        self._servers = servers
        self._queues: dict[Hashable, OrderedDict[str, CallAccount]] = {}
        self._firsts: dict[Hashable, CallAccount] = {}
        self._last_turn: dict[str, int] = {}
        self._numbers = itertools.count(1)

    def update(self, ready: Collection[ReadyCall], now_s: float) -> list[CallAccount]:
        """Drops the calls that are no longer ready, and adds and returns the new ones."""
        added = []
        for request in [request for request in ready if request["id"] not in self.calls]:
            tools = self._servers[request.get("server") or ""].tools
            model = tools.setdefault(request.get("tool", ""), ToolModel())
            added.append(call := CallAccount(request, model, next(self._numbers), now_s, _kind(request)))
            self.calls[request["id"]] = call
            self._queues.setdefault(call.kind, OrderedDict())[request["id"]] = call
            self._firsts.setdefault(call.kind, call)
        if len(self.calls) > len(ready):
            for withdrawn in self.calls.keys() - {request["id"] for request in ready}:
                self._remove(withdrawn)
        return added

    def firsts(self) -> Collection[CallAccount]:
        return self._firsts.values()

    def first_like(self, call: CallAccount) -> CallAccount:
        return self._firsts[call.kind]

    def count_like(self, call: CallAccount) -> int:
        return len(self._queues[call.kind])

    def offer(self, try_to_start: Callable[[CallAccount], bool], blocked: Collection[ReadyCall]) -> None:
        """Offers the calls in order, and removes those that start. One that does not holds back its kind."""
        reserved: list[Place] = []
        lines: dict[str, list[Place]] = defaultdict(list)
        for call in self.firsts():
            line = lines[_owner(call.request)]
            if call.reserved_as is None:
                heapq.heappush(line, _place(call))
            else:
                reserved.append((call.reserved_as, call.number, call))
        work_s = self._work_left_s(blocked) if len(lines) > 1 else dict.fromkeys(lines, 0.0)
        turns = self._last_turn = {owner: self._last_turn.get(owner, 0) for owner in lines}

        def take_out(call: CallAccount) -> None:
            turns[owner := _owner(call.request)] = next(self._numbers)
            if following := self._remove(call.request["id"]):
                following.waited_for = call.waited_for
                heapq.heappush(lines[owner], _place(following))

        for *_, call in sorted(reserved):
            if try_to_start(call):
                take_out(call)
        owners = sorted((work_s[owner], turns[owner], index, owner) for index, owner in enumerate(lines))
        while owners:
            *_, index, owner = heapq.heappop(owners)
            while lines[owner]:
                if try_to_start(call := heapq.heappop(lines[owner])[-1]):
                    take_out(call)
                    heapq.heappush(owners, (work_s[owner], turns[owner], index, owner))
                    break

    def _work_left_s(self, blocked: Collection[ReadyCall]) -> dict[str, float]:
        counted = [(call.request, self.count_like(call)) for call in self.firsts()]
        work_s: dict[str, float] = defaultdict(float)
        for request, count in (*counted, *((request, 1) for request in blocked)):
            server = self._servers[request.get("server") or ""]
            each_s = server.expected_s(request.get("tool", ""), request.get("input_mb") or 0)
            work_s[_owner(request)] += count * each_s
        return work_s

    def _remove(self, call_id: str) -> CallAccount | None:
        """Returns the next call of its kind."""
        queue = self._queues[kind := self.calls.pop(call_id).kind]
        del queue[call_id]
        if queue:
            self._firsts[kind] = next(iter(queue.values()))
        else:
            del self._queues[kind], self._firsts[kind]
        return self._firsts.get(kind)


def _owner(request: ReadyCall) -> str:
    return request.get("workflow") or request.get("client", "")


def _place(call: CallAccount) -> Place:
    """A call's place among those of its client or workflow."""
    size = call.input_mb if call.is_in_workflow else 0
    return -size if MEMORY in call.model.sizes else size, call.number, call


def _kind(request: ReadyCall) -> Hashable:
    """The key of a call's queue. Calls of one kind cost about the same, and so start in order."""
    figures = (*request.get("demand", {}).items(), *request.get("quota", {}).items())
    names = map(request.get, ("client", "workflow", "server", "process", "tool", "urgent", "parent"))
    return (*names, size_class(request.get("input_mb") or 0), *figures, *request.get("locks", ()))
