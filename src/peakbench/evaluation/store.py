"""A run's folder: what was asked, and every reply as it arrived. Scores are derived, never stored."""

from peakbench.core.errors import InputError, first_few
from peakbench.core.record import Stored
from peakbench.core.run_folder import RunFolder
from peakbench.core.storage import write_json
from peakbench.evaluation.agent_reads import Reads
from peakbench.evaluation.manifest import RunManifest
from peakbench.evaluation.prompt_set import PromptSet
from peakbench.evaluation.prompts import Messages
from peakbench.evaluation.settings import Setting
from peakbench.models.spec import Usage
from peakbench.workflow.model import Workflow
from peakbench.workflow.suite import Suite

ReplyKey = tuple[str, str, int]
"""An agent's name, a prompt's key and the number of a trial."""


class Reply(Stored):
    """One agent's reply to one prompt, or why there is none."""

    agent: str
    key: str
    trial: int = 1
    text: str | None = None
    reasoning: str | None = None
    cut_off: bool = False
    usage: Usage | None = None
    cost_usd: float | None = None
    seconds: float | None = None
    error: str | None = None

    @property
    def reply_key(self) -> ReplyKey:
        return self.agent, self.key, self.trial


class _PromptLine(Stored):
    model_config = {"extra": "ignore"}

    id: str
    messages: Messages


class _ReadsLine(Stored):
    agent: str
    reads: Reads


class RunStore(RunFolder[RunManifest]):
    """Reads and writes the folder of `peakbench run`."""

    command, manifest_type, results_name = "run", RunManifest, "replies"

    def begin(self, manifest: RunManifest, prompt_set: PromptSet) -> None:
        """Starts or resumes the run. The manifest is written last, so a run that has one is whole."""
        if not self.started:
            self.journal("workflows").write(workflow.to_data() for workflow in prompt_set.suite.workflows)
            if manifest.prompts:
                self.journal("prompts").write(map(prompt_set.prompt, prompt_set.items))
        if not self.started or self.manifest().agents != manifest.agents:
            write_json(self.manifest_path, manifest.to_data())

    def prompt_set(self) -> PromptSet:
        """The run's prompts, rebuilt from the copy of the suite in its folder."""
        manifest, workflows = self.manifest(), self.read_journal(Workflow, "workflows")
        by_id = {workflow.id: workflow for workflow in workflows}
        if missing := [name for name in manifest.fingerprints if name not in by_id]:
            raise InputError(
                f"{self.journal('workflows').path}: workflows are missing ({first_few(missing)})"
            )
        suite = Suite(manifest.suite, tuple(workflows))
        chosen = [by_id[name] for name in manifest.workflows]
        settings = [Setting.parse(name) for name in manifest.settings]
        return PromptSet(suite, chosen, manifest.machines, settings, manifest.seed)

    def add(self, reply: Reply) -> None:
        self.journal().append(reply.to_data())

    def replies(self) -> dict[ReplyKey, Reply]:
        """The latest reply or failure for each agent, prompt and trial."""
        return {reply.reply_key: reply for reply in self.read_journal(Reply)}

    def prompts(self) -> dict[str, Messages]:
        """Each prompt as it was sent, by its key."""
        return {
            line.id.rpartition("@")[0]: line.messages for line in self.read_journal(_PromptLine, "prompts")
        }

    def reads(self, agent: str) -> Reads:
        """The files and variables that a Python agent read to give its stored answers."""
        return next(
            (line.reads for line in self.read_journal(_ReadsLine, "reads") if line.agent == agent), {}
        )

    def save_reads(self, agent: str, reads: Reads) -> None:
        others = [line for line in self.read_journal(_ReadsLine, "reads") if line.agent != agent]
        self.journal("reads").write(
            line.to_data() for line in (*others, _ReadsLine(agent=agent, reads=reads))
        )
