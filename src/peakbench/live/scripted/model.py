"""The scripted model, which answers the relay within this process and works out each move afresh."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from httpx2 import Request, Response

from peakbench.live.reference import messages
from peakbench.live.relay.parsing import OfferedTool, messages_in, opening, route_at, tools_in
from peakbench.live.scripted import conversation, shell_tools
from peakbench.live.scripted.solution import Faults, Solution
from peakbench.live.scripted.wire_formats import NATIVE_SEARCH, ScriptedCall, reply, token_count
from peakbench.live.task import is_shell_step
from peakbench.mcp.results import CallResult
from peakbench.mcp.steps import failure_in
from peakbench.models.transport import Json
from peakbench.workflow.model import Workflow
from peakbench.workflow.references import BadReference, resolve

_MAX_ASKS = 10
"""For one purpose. A harness that drops a call from the history would otherwise be asked for ever."""
DONE, FAILED = "Done: the task is complete.", "Failed: "
FINAL_ANSWER = "final_answer"
"""The tool with which smolagents stops. That harness also joins a turn's results into one text."""
_DELEGATED = "Do only these steps: "
_MAX_TRIES = 2
_WAIT = "wait"


class ScriptedModel:
    """Plays one trial. Raises InputError for a workflow or a fault that it cannot play."""

    def __init__(self, workflow: Workflow, workspace: Path, faults: Sequence[str] = ()) -> None:
        self._solution, self._workspace = Solution(workflow), workspace
        self._faults = Faults.parse(faults, workflow)
        self._requests, self._calls = count(), count()
        self._asked: Counter[str] = Counter()

    def __call__(self, request: Request) -> Response:
        body, route = json.loads(request.content), route_at(request.url.path)
        if route is None:
            return _error(404, "the scripted model has no such endpoint")
        if route.only_counts:
            return token_count(route, body)
        if body.get("previous_response_id") or body.get("conversation"):
            return _error(400, "the scripted model stores no conversation: send the whole history")
        if (serial := next(self._requests)) == 0 and self._faults.flaky:
            return _error(503, "a scripted outage")
        player = Player(self._solution, self._faults, self._workspace, body)
        move = player.move()
        if not isinstance(move, str) and not self._faults.endless:
            self._asked.update(call.purpose for call in move if not call.purpose.startswith(_WAIT))
            if stuck := [call.tool.name for call in move if self._asked[call.purpose] > _MAX_ASKS]:
                move = f"{FAILED}no result of {stuck[0]} comes back."
        if isinstance(move, str) and FINAL_ANSWER in player.own:
            move = [ScriptedCall("end0", player.own[FINAL_ANSWER], {"answer": move})]
        text, calls = (move, []) if isinstance(move, str) else ("", move)
        by_id = {conversation.call_id(next(self._calls), call.purpose): call for call in calls}
        return reply(route, body, text, by_id, f"scripted_{serial}")


def _error(status: int, message: str) -> Response:
    return Response(status, json={"error": {"message": message}}, headers={"retry-after-ms": "10"})


class Player:
    """Reads from one request which steps have ended, failed or are running, and chooses what to do next."""

    def __init__(self, solution: Solution, faults: Faults, workspace: Path, request: Json) -> None:
        self.solution, self.faults, self.workspace = solution, faults, str(workspace)
        self.history, self.offered = messages_in(request), tools_in(request)
        self.own = {tool.name: tool for tool in self.offered if not tool.namespace}
        in_json = [solution.purpose("step", name) for name in solution.steps if solution.reads(name, "data")]
        self.shown = conversation.results_by_purpose(self.history, in_json)
        self.results: dict[str, CallResult] = {}
        self.failures: dict[str, str] = {}
        self.running: set[str] = set()
        self.trimmed: set[str] = set()
        self.waits: list[ScriptedCall] = []
        """The calls that wait for commands which have not ended."""
        for name in solution.steps:
            (self._read_output if self._is_command(name) else self._read_results)(name)

    def move(self) -> list[ScriptedCall] | str:
        """Return the calls to make, or else the text to answer with."""
        parts = [
            text.removeprefix(_DELEGATED) for text in opening(self.history) if text.startswith(_DELEGATED)
        ]
        if not self.offered:
            return f"{FAILED}no tool is on offer."
        if not parts and (extra := self._extra_calls()):
            return extra
        if not parts and messages.DELEGATE in self.own:
            return self._delegation()
        steps = self.solution.without([] if conversation.was_contradicted(self.history) else self.faults.skip)
        steps = [name for name in steps if not parts or name in json.loads(parts[0])]
        early = [name for name in self.faults.early if name in steps and not self._seen("step", name)]
        if calls := self._calls_for(early or self._ready(steps)) + self.waits:
            return calls
        if self.running:
            return "Waiting"
        if self.faults.endless and (calls := self._calls_for(steps[:1])):
            return calls
        causes = [f"{name}: {cause[:200]}" for name, cause in self.failures.items() if name in steps]
        if causes:
            return FAILED + "; ".join(causes)
        return DONE if parts else self._answer()

    def _answer(self) -> str:
        return self.solution.answer or DONE

    def _seen(self, kind: str, step: str) -> list[str]:
        return self.shown.get(self.solution.purpose(kind, step), [])

    def _is_command(self, name: str) -> bool:
        return is_shell_step(self.solution.steps[name])

    def _read_output(self, name: str) -> None:
        """Read what a command printed. Its status is not judged, since not every harness shows it."""
        if not (started := self._seen("step", name)[-1:]):
            return
        shown = started + (self._seen(_WAIT, name) if shell_tools.waiting_call(started[0]) else [])
        if waiting := shell_tools.waiting_call(shown[-1]):
            self.running.add(name)
            self.waits.append(ScriptedCall(self.solution.purpose(_WAIT, name), *waiting))
        else:
            text = "".join(map(shell_tools.output_in, shown)).rstrip("\n")
            self.results[name] = conversation.as_result(text, under_result=False)

    def _read_results(self, name: str) -> None:
        arguments = self.solution.steps[name].arguments
        faults = []
        for text in self._seen("step", name):
            result = conversation.as_result(text, self.solution.reads(name, "data.result"))
            if text == messages.RUNNING:
                self.running.add(name)
            elif fault := failure_in(result, arguments, Path(self.workspace)):
                faults.append(fault)
            else:
                self.results[name] = result
                (self.trimmed.add if text.endswith(messages.TRIMMED) else self.trimmed.discard)(name)
        if len(faults) >= _MAX_TRIES and name not in self.results:
            self.failures[name] = faults[-1]

    def _is_done(self, name: str) -> bool:
        runs = 2 if name in self.faults.repeat else 1
        return name in self.results and name not in self.running and len(self._seen("step", name)) >= runs

    def _ready(self, steps: list[str]) -> list[str]:
        ready: list[str] = []
        for name in steps:
            waiting = name not in self.failures and name not in self.running and not self._is_done(name)
            if waiting and all(map(self._is_done, self.solution.needs[name])):
                uses = self.solution.uses[name]
                # All of them again, since the others may be trimmed by the time that this one is back.
                ready += uses if self.trimmed.intersection(uses) else [name]
        return list(dict.fromkeys(ready))

    def _calls_for(self, ready: list[str]) -> list[ScriptedCall]:
        calls: dict[str, ScriptedCall] = {}
        for name in ready:
            if (call := self._call_for(name)) and self._may_join(name, [*self.running, *calls]):
                calls[name] = call
        order = list(calls)
        if FINAL_ANSWER in self.own:
            order.sort(key=lambda name: not self.solution.reads(name, "data"))
            loose = [name for name in order if not self.solution.reads(name, "data")]
            # Plain text can be told from the other results only where it is the last of them.
            if quoted := [name for name in loose if self.solution.reads(name, "text")]:
                order = [name for name in order if name not in loose] + quoted[:1]
        return [calls[name] for name in order]

    def _call_for(self, name: str) -> ScriptedCall | None:
        try:
            return self._command_call(name) if self._is_command(name) else self._tool_call(name)
        except BadReference as error:
            self.failures[name] = str(error)
            return None

    def _arguments(self, name: str) -> Json:
        return dict(resolve(self.solution.steps[name].arguments, self.workspace, self.results))

    def _command_call(self, name: str) -> ScriptedCall | None:
        if call := shell_tools.command_call(self.own, str(self._arguments(name).get("command", ""))):
            return ScriptedCall(self.solution.purpose("step", name), *call)
        self.failures[name] = "the harness offers no shell"
        return None

    def _tool_call(self, name: str) -> ScriptedCall | None:
        step, tool = self.solution.steps[name], self._tool(name)
        search = self.own.get(messages.FIND_TOOLS) or self.own.get(NATIVE_SEARCH)
        sure = tool and (
            tool.name == step.tool
            or (self._description(name) and conversation.is_described(tool, self._description(name)))
        )
        if search and not sure and not self._seen("find", name):
            return ScriptedCall(self.solution.purpose("find", name), search, {"query": step.tool})
        if tool is None:
            self.failures[name] = f"the tool {step.tool!r} is not on offer"
            return None
        arguments = conversation.with_numbers(self._arguments(name), tool)
        return ScriptedCall(self.solution.purpose("step", name), tool, arguments)

    def _description(self, name: str) -> str:
        return self.solution.workflow.server_of(name).tools.get(self.solution.steps[name].tool or "", "")

    def _tool(self, name: str) -> OfferedTool | None:
        if self._is_command(name):
            return None
        step, description = self.solution.steps[name], self._description(name)
        return conversation.find_tool(self.offered, step.tool or "", step.server or "", description)

    def _may_join(self, name: str, others: list[str]) -> bool:
        """Say whether a step may run beside others, by their locks and any budget in the descriptions."""
        steps = self.solution.steps
        if not others:
            return True
        if self.faults.serial or any({*steps[name].exclusive} & {*steps[one].exclusive} for one in others):
            return False
        load: defaultdict[str, float] = defaultdict(float)
        for one in (*others, name):
            costs = conversation.stated_costs(self._tool(one) or OfferedTool(""))
            for unit, (amount, _) in costs.items():
                load[unit] += amount
        return all(load[unit] <= budget for unit, (_, budget) in costs.items())

    def _extra_calls(self) -> list[ScriptedCall]:
        """Return the calls of the fault `call` that have not been made."""
        calls = []
        for number, (name, arguments) in enumerate(self.faults.calls):
            tool = conversation.find_tool(self.offered, name) or OfferedTool(name)
            calls.append(ScriptedCall(f"stray{number}", tool, resolve(arguments, self.workspace, {})))
        return [call for call in calls if call.purpose not in self.shown]

    def _delegation(self) -> list[ScriptedCall] | str:
        """Give each independent group of steps to a sub-agent, and then sum up their reports."""
        groups = enumerate(self.solution.independent_parts())
        parts = {f"part{number}": {"task": _DELEGATED + json.dumps(steps)} for number, steps in groups}
        if waiting := [purpose for purpose in parts if purpose not in self.shown]:
            return [ScriptedCall(purpose, self.own[messages.DELEGATE], parts[purpose]) for purpose in waiting]
        reports = [self.shown[purpose][-1] for purpose in parts]
        if messages.RUNNING in reports:
            return "Waiting"
        failures = (FAILED + report.removeprefix(FAILED) for report in reports if report != DONE)
        return next(failures, self._answer())
