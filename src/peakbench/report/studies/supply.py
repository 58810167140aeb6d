"""The commands that would give a study its data."""

import json
import shlex
from collections.abc import Sequence

from peakbench.core.errors import command_line
from peakbench.evaluation.grading import GradedRun
from peakbench.evaluation.manifest import AgentRecord
from peakbench.report.studies.study import Missing
from peakbench.report.summary import Summary
from peakbench.scoring.machines import GIVEN

_EXAMPLE_MODEL = ("--model", "openai:gpt-6.1-terra")


def ask_for(summary: Summary, study: str, settings: Sequence[str], baselines_do: bool = False) -> Missing:
    """Give the commands for a second run, on the same cases in the lacking settings, and to join the two."""
    runs = summary.results.runs
    scheduling = [(run, one) for run in runs for one in run.manifest.agents if one.kind != "baseline"]
    scheduling.sort(key=lambda pair: -len(pair[1].dimensions))
    run, agent = scheduling[0] if scheduling else (runs[0], None)
    if not any(run.prompt_set.cases.values()):
        return Missing("These workflows have no durations. Measure them first.", [measure_command()])
    if agent and not ({"scheduling", *(["planning"] if "plan" in settings else [])} <= set(agent.dimensions)):
        agent = None
    lacking = [name for name in settings if not (agent and summary.find(agent.name, name))] or list(settings)
    out = f"{run.store.folder.parent / (run.store.folder.name or 'run')}-{study}"
    options = [*_case_options(run), "--setting", ",".join(lacking)]
    commands = [
        command_line("run", *options, *_agent_options(agent, out, baselines_do), "--out", out),
        command_line("report", *(str(one.store.folder) for one in runs), out, "--studies"),
    ]
    if agent and agent.kind == "answers":
        commands[:0] = [
            f"mkdir -p {shlex.quote(out)}",
            f"{command_line('prompts', *options)} > {shlex.quote(f'{out}/asked.jsonl')}",
            f"# Write the replies to {shlex.quote(f'{out}/{agent.name}.jsonl')}",
        ]
    return Missing(f"It needs an agent's answers in: {', '.join(settings)}.", commands)


def measure_command() -> str:
    return command_line("build", "DRAFT", "--servers", "CONFIG", "--out", "SUITE")


def _case_options(run: GradedRun) -> list[str]:
    manifest = run.manifest
    words = [manifest.suite_path] if manifest.suite_path else []
    if GIVEN in manifest.machines:
        words += ["--capacity", str(manifest.machines[GIVEN])]
    count = len(manifest.workflows)
    if count < len(manifest.fingerprints):
        first_few = manifest.workflows == tuple(manifest.fingerprints)[:count]
        words += ["--limit" if first_few else "--sample", str(count)]
    return [*words, "--seed", str(manifest.seed)] if manifest.seed else words


def _agent_options(agent: AgentRecord | None, out: str, baselines_do: bool) -> Sequence[str]:
    if agent is None:
        return () if baselines_do else _EXAMPLE_MODEL
    if agent.kind == "answers":
        return "--answers", f"{out}/{agent.name}.jsonl"
    if agent.kind == "python":
        return "--agent", agent.name
    words = ["--model", agent.name]
    if url := agent.identity.get("base_url"):
        words += ["--base-url", str(url)]
    options = agent.identity.get("options")
    for name, value in options.items() if isinstance(options, dict) else ():
        words += ["--option", f"{name}={value if isinstance(value, str) else json.dumps(value)}"]
    return words
