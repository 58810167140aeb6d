"""Asking a model for drafts, and keeping those that work."""

import random
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from peakbench.building.builder import Attempt, Builder
from peakbench.building.drafts import DraftFailed, make_draft
from peakbench.building.recovery import Recovery
from peakbench.core.documents import validate
from peakbench.core.errors import InputError, PeakBenchError, suggestion
from peakbench.core.record import Versioned
from peakbench.core.scratch import scratch_folder
from peakbench.core.storage import Journal, fingerprint, write_json
from peakbench.mcp.client import connect
from peakbench.mcp.results import ToolInfo
from peakbench.models.client import ModelClient
from peakbench.models.spec import ModelSpec
from peakbench.scoring.replies import CUT_OFF, Invalid, find_answer, is_plain_json
from peakbench.synthesis.prompt import REPAIR_PROMPT, TIERS, Offer, request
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
class SynthesisPlan:
    """The options of one `synthesize` command."""

    specs: Mapping[str, ServerSpec]
    allowed: Collection[tuple[str, str]]
    """Each server and tool that may be called outside a sandbox although it is not marked read-only."""
    examples: Sequence[Workflow]
    tier: str
    count: int
    repairs: int
    seed: int
    folder: Path


async def synthesize(plan: SynthesisPlan, model: ModelSpec, say: Callable[[str], None]) -> int:
    """Writes drafts to the plan's folder. Returns how many it now holds for this tier and seed."""
    async with ModelClient(model) as client:
        with scratch_folder() as folder:
            async with Workspace(folder) as workspace:
                tools = {name: await _usable_tools(plan, name, workspace, say) for name in plan.specs}
        usable = {name: listed for name, listed in tools.items() if listed}
        return await Synthesizer(plan, usable, client, say).run()


async def _usable_tools(
    plan: SynthesisPlan, name: str, workspace: Workspace, say: Callable[[str], None]
) -> list[ToolInfo]:
    """Lists the tools of a server that a model may call."""
    try:
        async with await connect(plan.specs[name], workspace) as server:
            tools = server.tools
    except ServerError as error:
        say(f"left out: {error}")
        return []
    named = {tool for owner, tool in plan.allowed if owner == name}
    for tool in named - tools.keys():
        raise InputError(f"the server {name!r} has no tool {tool!r}{suggestion(tool, tools)}")
    safe = [t for t in tools.values() if server.spec.confined or t.read_only or t.name in named]
    if left := [tool.name for tool in tools.values() if tool not in safe]:
        say(f"{name}: not read-only, so left out unless --tool names them: {', '.join(left)}")
    return safe


class _JournalLine(Versioned):
    """A line of the journal: a model's reply, or the `fault` for which a reply was refused."""

    key: str
    model: str = ""
    text: str = ""
    cut_off: bool = False
    cost_usd: float | None = None
    fault: str | None = None


def read_journal(journal: Journal) -> dict[str, dict[str, Any]]:
    """Reads the journal's lines, by key."""
    lines = (validate(_JournalLine, line, str(journal.path)) for line in journal.read())
    return {line.key: line.model_dump() for line in lines}


class Synthesizer:
    """Asks for drafts and tries them. Replies are stored as they arrive, so none is asked for twice."""

    def __init__(
        self, plan: SynthesisPlan, tools: Offer, model: ModelClient, say: Callable[[str], None]
    ) -> None:
        self._plan, self._tools, self._model, self._say = plan, tools, model, say
        self._tier = TIERS[plan.tier]
        if len(tools) < (fewest := self._tier.servers[0]):
            raise InputError(
                f"the {plan.tier} tier needs {fewest} servers with usable tools, not {len(tools)}"
            )
        self._builder = Builder()
        self._journal = Journal(plan.folder / JOURNAL)
        self._records = read_journal(self._journal)

    async def run(self) -> int:
        kept, plan = 0, self._plan
        for number in range(1, plan.count * TRIES_FOR_EACH_DRAFT + 1):
            name = f"{plan.tier}-{plan.seed}-{number:03}"
            if kept < plan.count:
                kept += workflow_path(plan.folder, name).exists() or await self._write_draft(name)
        return kept

    async def _write_draft(self, name: str) -> bool:
        """Asks for one draft, and for repairs while it is refused. Says whether it was kept."""
        generator, plan = random.Random(name), self._plan
        offer = self._sample_offer(generator)
        examples = [each for each in plan.examples if each.tier == plan.tier] or list(plan.examples)
        prompt = request(self._tier, offer, generator.sample(examples, min(EXAMPLES_SHOWN, len(examples))))
        messages = [{"role": "user", "content": prompt}]
        for turn in range(plan.repairs + 1):
            key = fingerprint([name, self._model.spec.identity(), prompt, turn])
            reply = await self._reply(key, messages)
            if (fault := self._records.get(f"{key} fault", {}).get("fault")) is None:
                try:
                    workflow = self._read(name, reply, offer)
                    await self._execute(workflow, offer)
                except PeakBenchError as error:
                    self._journal.append({"format": 1, "key": f"{key} fault", "fault": (fault := str(error))})
                    self._say(f"{name}: refused: {' '.join(fault.split())[:200]}")
                else:
                    write_json(workflow_path(plan.folder, name), workflow.to_data())
                    self._say(f"{name}: kept, {len(workflow.steps)} steps on {', '.join(offer)}")
                    return True
            messages.append({"role": "assistant", "content": reply["text"]})
            messages.append({"role": "user", "content": REPAIR_PROMPT.format(fault=fault)})
        return False

    def _sample_offer(self, generator: random.Random) -> Offer:
        count = generator.choice([count for count in self._tier.servers if count <= len(self._tools)])
        chosen = {name: self._tools[name] for name in generator.sample(sorted(self._tools), count)}
        return {name: generator.sample(each, min(TOOLS_OFFERED, len(each))) for name, each in chosen.items()}

    async def _reply(self, key: str, messages: Sequence[Mapping[str, str]]) -> dict[str, Any]:
        if key not in self._records:
            answer = await self._model.complete(messages)
            record = {"format": 1, "key": key, "model": self._model.spec.name, "text": answer.text}
            self._records[key] = record | {"cut_off": answer.cut_off, "cost_usd": answer.cost_usd}
            self._journal.append(self._records[key])
        return self._records[key]

    def _read(self, name: str, reply: Mapping[str, Any], offer: Offer) -> Workflow:
        """Reads the draft in a reply, and refuses one that breaks the rules, before anything runs."""
        data = CUT_OFF if reply["cut_off"] else find_answer(reply["text"], ["draft"], _DRAFT_FIELDS)
        if isinstance(data, Invalid) or not isinstance(data, dict):
            raise DraftFailed(data.reason if isinstance(data, Invalid) else "`draft` must be an object")
        if not is_plain_json(data):
            raise DraftFailed("it holds a value that JSON lacks, such as NaN")
        written = {field: data[field] for field in _DRAFT_FIELDS if field in data}
        workflow = validate(Workflow, written | {"id": name, "tier": self._plan.tier}, "draft")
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
        draft = make_draft(workflow, self._plan.specs.__getitem__, "draft")
        attempt = await self._builder.result("try", draft, Attempt)
        faults = self._builder.cache.faults(draft, attempt.final)
        if problems := list(filter(None, [attempt.failure] if attempt.failure else faults)):
            results = [f"step {step!r} gave: {text[:600]}" for step, text in attempt.results.items()]
            raise DraftFailed("\n".join([*problems, *results]))
        recovery = await self._builder.result("recover", draft, Recovery)
        unchecked = self._builder.findings(draft, recovery).unchecked
        # Checks see only files, so they can say nothing of a workflow that was offered no way to write one.
        if unchecked and (attempt.sizes or not all(t.read_only for tools in offer.values() for t in tools)):
            raise DraftFailed(
                f"the checks still pass when any one of these is left out: {', '.join(unchecked)}"
            )
