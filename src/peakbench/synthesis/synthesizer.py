"""Asking a model for drafts, and keeping those that work."""

import random
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from peakbench.building.builder import Builder
from peakbench.building.drafts import DraftFailed, make_draft
from peakbench.core.documents import validate
from peakbench.core.errors import InputError, PeakBenchError, suggestion
from peakbench.core.record import Versioned
from peakbench.core.scratch import scratch_folder
from peakbench.core.storage import Journal, fingerprint, write_json
from peakbench.mcp.client import connect
from peakbench.mcp.results import ToolInfo
from peakbench.models.client import ModelClient
from peakbench.scoring.replies import CUT_OFF, Invalid, find_answer, is_plain_json
from peakbench.synthesis.prompt import TIERS, Offer, repair, request
from peakbench.system.process import ServerError
from peakbench.system.server_spec import ServerSpec
from peakbench.workflow.model import Workflow
from peakbench.workflow.suite import workflow_path
from peakbench.workspace.workspace import Workspace

JOURNAL = ".synthesis.jsonl"
TOOLS_OFFERED = 6
EXAMPLES_SHOWN = 2
TRIES_FOR_EACH_DRAFT = 3
_DRAFT_FIELDS = ("task", "inputs", "steps", "checks")
_STEP_FIELDS = {"server", "tool", "purpose", "arguments", "intended_needs"}


@dataclass(frozen=True)
class SynthesisSpec:
    specs: Mapping[str, ServerSpec]
    allowed: Collection[tuple[str, str]]
    """Each server and tool that may be called outside a sandbox although it is not marked read-only."""
    examples: Sequence[Workflow]
    tier: str
    count: int
    repairs: int
    seed: int
    folder: Path


async def usable_tools(order: SynthesisSpec, say: Callable[[str], None]) -> dict[str, list[ToolInfo]]:
    """The tools to which a model's calls may go."""
    usable = {}
    with scratch_folder() as folder:
        async with Workspace(folder) as workspace:
            for name, spec in order.specs.items():
                try:
                    async with await connect(spec, workspace) as server:
                        tools = server.tools
                except ServerError as error:
                    say(f"left out: {error}")
                    continue
                named = {tool for owner, tool in order.allowed if owner == name}
                for tool in named - tools.keys():
                    raise InputError(f"the server {name!r} has no tool {tool!r}{suggestion(tool, tools)}")
                safe = [
                    t for t in tools.values() if workspace.isolates(spec) or t.read_only or t.name in named
                ]
                if left := [tool.name for tool in tools.values() if tool not in safe]:
                    say(f"{name}: not read-only, so left out unless --tool names them: {', '.join(left)}")
                if safe:
                    usable[name] = safe
    return usable


class _Line(Versioned):
    key: str
    model: str = ""
    text: str = ""
    cut_off: bool = False
    cost_usd: float | None = None
    fault: str | None = None


def read_journal(journal: Journal) -> dict[str, dict[str, Any]]:
    """Each reply, and why each refused one was refused, by its key."""
    lines = (validate(_Line, line, str(journal.path)) for line in journal.read())
    return {line.key: line.model_dump() for line in lines}


class Synthesis:
    """Every reply is stored as it arrives, so a second run asks only for what the first did not get."""

    def __init__(
        self, order: SynthesisSpec, tools: Offer, model: ModelClient, say: Callable[[str], None]
    ) -> None:
        self._order, self._tools, self._model, self._say = order, tools, model, say
        self._tier = TIERS[order.tier]
        if len(tools) < (fewest := self._tier.servers[0]):
            raise InputError(
                f"the {order.tier} tier needs {fewest} servers with usable tools, not {len(tools)}"
            )
        self._builder = Builder()
        self._journal = Journal(order.folder / JOURNAL)
        self._records = read_journal(self._journal)

    async def run(self) -> int:
        """The number of drafts that the folder now holds for this tier and seed."""
        kept, order = 0, self._order
        for number in range(1, order.count * TRIES_FOR_EACH_DRAFT + 1):
            name = f"{order.tier}-{order.seed}-{number:03}"
            if kept < order.count and (
                workflow_path(order.folder, name).exists() or await self._compose(name)
            ):
                kept += 1
        return kept

    async def _compose(self, name: str) -> bool:
        chance = random.Random(name)
        offer = self._sample_offer(chance)
        examples = [each for each in self._order.examples if each.tier == self._order.tier]
        examples = examples or list(self._order.examples)
        prompt = request(self._tier, offer, chance.sample(examples, min(EXAMPLES_SHOWN, len(examples))))
        messages = [{"role": "user", "content": prompt}]
        for turn in range(self._order.repairs + 1):
            key = fingerprint([name, self._model.spec.identity(), prompt, turn])
            reply = await self._reply(key, messages)
            fault = self._records.get(f"{key} fault", {}).get("fault")
            if fault is None:
                try:
                    workflow = self._read(name, reply, offer)
                    await self._execute(workflow, offer)
                except PeakBenchError as error:
                    self._journal.append({"format": 1, "key": f"{key} fault", "fault": (fault := str(error))})
                    self._say(f"{name}: refused: {' '.join(fault.split())[:200]}")
                else:
                    write_json(workflow_path(self._order.folder, name), workflow.to_data())
                    self._say(f"{name}: kept, {len(workflow.steps)} steps on {', '.join(offer)}")
                    return True
            messages += [
                {"role": "assistant", "content": reply["text"]},
                {"role": "user", "content": repair(fault)},
            ]
        return False

    def _sample_offer(self, chance: random.Random) -> Offer:
        count = chance.choice([count for count in self._tier.servers if count <= len(self._tools)])
        servers = chance.sample(sorted(self._tools), count)
        return {
            name: chance.sample(self._tools[name], min(TOOLS_OFFERED, len(self._tools[name])))
            for name in servers
        }

    async def _reply(self, key: str, messages: Sequence[Mapping[str, str]]) -> dict[str, Any]:
        if key not in self._records:
            answer = await self._model.complete(messages)
            record = {"format": 1, "key": key, "model": self._model.spec.name, "text": answer.text}
            self._records[key] = record | {"cut_off": answer.cut_off, "cost_usd": answer.cost_usd}
            self._journal.append(self._records[key])
        return dict(self._records[key])

    def _read(self, name: str, reply: Mapping[str, Any], offer: Offer) -> Workflow:
        """Nothing runs until the draft has passed this."""
        data = CUT_OFF if reply["cut_off"] else find_answer(reply["text"], ["draft"], _DRAFT_FIELDS)
        if isinstance(data, Invalid) or not isinstance(data, dict):
            raise DraftFailed(data.reason if isinstance(data, Invalid) else "`draft` must be an object")
        if not is_plain_json(data):
            raise DraftFailed("it holds a value that JSON lacks, such as NaN")
        written = {field: data[field] for field in _DRAFT_FIELDS if field in data}
        workflow = validate(Workflow, written | {"id": name, "tier": self._order.tier}, "draft")
        for step_id, step in workflow.steps.items():
            if step.tool not in [tool.name for tool in offer.get(step.server or "", ())]:
                raise DraftFailed(
                    f"step {step_id!r}: {step.server}/{step.tool} is not among the tools offered"
                )
            if extra := step.to_data().keys() - _STEP_FIELDS:
                raise DraftFailed(f"step {step_id!r}: a draft has no {', '.join(sorted(extra))}")
        if len(workflow.steps) not in (steps := self._tier.steps):
            raise DraftFailed(f"it has {len(workflow.steps)} steps, not {steps[0]} to {steps[-1]}")
        if unused := offer.keys() - {step.server for step in workflow.steps.values()}:
            raise DraftFailed(f"no step uses the server {min(unused)!r}")
        if not (workflow.task and all(step.purpose for step in workflow.steps.values())):
            raise DraftFailed("it needs a task, and a purpose for every step")
        return workflow

    async def _execute(self, workflow: Workflow, offer: Offer) -> None:
        draft = make_draft(workflow, self._order.specs.__getitem__, "draft")
        attempt = await self._builder.attempt(draft)
        faults = self._builder.cache.faults(draft, attempt.final)
        if problems := list(filter(None, [attempt.failure] if attempt.failure else faults)):
            results = [f"step {step!r} gave: {text[:600]}" for step, text in attempt.results.items()]
            raise DraftFailed("\n".join([*problems, *results]))
        unchecked = (await self._builder.recover(draft)).unchecked
        # Checks see only files, so they can say nothing of a workflow that was offered no way to write one.
        if unchecked and (attempt.sizes or not all(t.read_only for tools in offer.values() for t in tools)):
            raise DraftFailed(
                f"the checks still pass when any one of these is left out: {', '.join(unchecked)}"
            )
