"""The scripted model's next move, worked out afresh from each request."""

import json
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from peakbench.live.reference import messages
from peakbench.live.relay import request_parsing
from peakbench.live.relay.request_parsing import Body, OfferedTool
from peakbench.live.scripted import tool_lookup, transcript
from peakbench.live.scripted.faults import Faults
from peakbench.live.scripted.solution import Solution
from peakbench.live.scripted.wire_formats import NATIVE_SEARCH
from peakbench.mcp.results import CallResult
from peakbench.mcp.steps import failure_in
from peakbench.workflow.references import BadReference, resolve

DONE, FAILED = "Done: the task is complete.", "Failed: "
FINAL_ANSWER = "final_answer"
"""smolagents' way to stop. That harness also runs a turn's results together."""
_PART = "Do only these steps: "
_TRIES = 2


class Ask(NamedTuple):
    purpose: str
    tool: OfferedTool
    arguments: Body


class Player:
    def __init__(self, solution: Solution, faults: Faults, workspace: Path, request: Body) -> None:
        self.solution, self.faults, self.workspace = solution, faults, workspace
        self.history, self.offered = request_parsing.messages(request), request_parsing.tools(request)
        self.own = {tool.name: tool for tool in self.offered if not tool.namespace}
        in_json = [solution.purpose("step", name) for name in solution.steps if solution.reads(name, "data")]
        self.shown = transcript.results_by_purpose(self.history, in_json)
        self.results: dict[str, CallResult] = {}
        self.failures: dict[str, str] = {}
        self.running: set[str] = set()
        self.trimmed: set[str] = set()
        for name in solution.steps:
            self._recall(name)

    def move(self) -> list[Ask] | str:
        """Calls, or words."""
        parts = [
            text.removeprefix(_PART)
            for text in request_parsing.opening(self.history)
            if text.startswith(_PART)
        ]
        if not self.offered:
            return f"{FAILED}no tool is on offer."
        if not parts and (strays := self._strays()):
            return strays
        if not parts and messages.DELEGATE in self.own:
            return self._delegation()
        steps = self.solution.without([] if transcript.was_contradicted(self.history) else self.faults.skip)
        steps = [name for name in steps if not parts or name in json.loads(parts[0])]
        early = [name for name in self.faults.early if name in steps and not self._seen("step", name)]
        if asks := self._asks(early or self._ready(steps)):
            return asks
        if self.running:
            return "Waiting"
        if self.faults.endless and (asks := self._asks(steps[:1])):
            return asks
        causes = [f"{name}: {cause[:200]}" for name, cause in self.failures.items() if name in steps]
        return FAILED + "; ".join(causes) if causes else DONE

    def _seen(self, kind: str, step: str) -> list[str]:
        return self.shown.get(self.solution.purpose(kind, step), [])

    def _recall(self, name: str) -> None:
        arguments = self.solution.steps[name].arguments
        faults = []
        for text in self._seen("step", name):
            result = transcript.as_result(text, self.solution.reads(name, "data.result"))
            if text == messages.RUNNING:
                self.running.add(name)
            elif fault := failure_in(result, arguments, self.workspace):
                faults.append(fault)
            else:
                self.results[name] = result
                (self.trimmed.add if text.endswith(messages.TRIMMED) else self.trimmed.discard)(name)
        if len(faults) >= _TRIES and name not in self.results:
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

    def _asks(self, ready: list[str]) -> list[Ask]:
        asks: dict[str, Ask] = {}
        for name in ready:
            if (ask := self._ask(name)) and self._may_join(name, [*self.running, *asks]):
                asks[name] = ask
        order = list(asks)
        if FINAL_ANSWER in self.own:
            order.sort(key=lambda name: not self.solution.reads(name, "data"))
            loose = [name for name in order if not self.solution.reads(name, "data")]
            # Plain text can be told from the other results only where it is the last of them.
            if quoted := [name for name in loose if self.solution.reads(name, "text")]:
                order = [name for name in order if name not in loose] + quoted[:1]
        return [asks[name] for name in order]

    def _ask(self, name: str) -> Ask | None:
        step, tool = self.solution.steps[name], self._tool(name)
        search = self.own.get(messages.FIND_TOOLS) or self.own.get(NATIVE_SEARCH)
        sure = tool and (
            tool.name == step.tool
            or (self._about(name) and tool_lookup.is_described(tool, self._about(name)))
        )
        if search and not sure and not self._seen("find", name):
            return Ask(self.solution.purpose("find", name), search, {"query": step.tool})
        if tool is None:
            self.failures[name] = f"the tool {step.tool!r} is not on offer"
            return None
        try:
            arguments = resolve(step.arguments, str(self.workspace), self.results)
        except BadReference as error:
            self.failures[name] = str(error)
            return None
        return Ask(self.solution.purpose("step", name), tool, tool_lookup.with_numbers(arguments, tool))

    def _about(self, name: str) -> str:
        return self.solution.workflow.server_of(name).tools.get(self.solution.steps[name].tool or "", "")

    def _tool(self, name: str) -> OfferedTool | None:
        step = self.solution.steps[name]
        return tool_lookup.find_tool(self.offered, step.tool or "", step.server or "", self._about(name))

    def _may_join(self, name: str, others: list[str]) -> bool:
        """It respects locks, and a budget only where the tools' descriptions state one."""
        steps = self.solution.steps
        if not others:
            return True
        if self.faults.serial or any(
            set(steps[name].exclusive) & set(steps[one].exclusive) for one in others
        ):
            return False
        load: defaultdict[str, float] = defaultdict(float)
        for one in (*others, name):
            costs = tool_lookup.stated_costs(self._tool(one) or OfferedTool(""))
            for unit, (amount, _) in costs.items():
                load[unit] += amount
        return all(load[unit] <= budget for unit, (_, budget) in costs.items())

    def _strays(self) -> list[Ask]:
        return [
            Ask(
                f"stray{at}",
                tool_lookup.find_tool(self.offered, tool) or OfferedTool(tool),
                resolve(given, str(self.workspace), {}),
            )
            for at, (tool, given) in enumerate(self.faults.calls)
            if f"stray{at}" not in self.shown
        ]

    def _delegation(self) -> list[Ask] | str:
        parts = {f"part{at}": part for at, part in enumerate(self.solution.independent_parts())}
        tool = self.own[messages.DELEGATE]
        if asks := [
            Ask(one, tool, {"task": _PART + json.dumps(parts[one])}) for one in parts if one not in self.shown
        ]:
            return asks
        reports = [self.shown[purpose][-1] for purpose in parts]
        if messages.RUNNING in reports:
            return "Waiting"
        return next((FAILED + report.removeprefix(FAILED) for report in reports if report != DONE), DONE)
