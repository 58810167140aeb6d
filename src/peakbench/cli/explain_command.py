"""`peakbench explain`"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from peakbench.core.errors import InputError, command_line, suggestion

T = TypeVar("T")
_CHOOSE_A_TRIAL = "choose with WORKFLOW, --agent HARNESS, --setting or --trial"


def command(
    folder: Annotated[
        Path,
        typer.Argument(metavar="DIR", help="A folder that `run`, `episodes` or `live` made, or a trace."),
    ],
    workflow: Annotated[
        str | None,
        typer.Argument(metavar="WORKFLOW", help="Its id, or an episode's. Default: one that went wrong."),
    ] = None,
    agent: Annotated[str | None, typer.Option(metavar="NAME", help="Only this agent, or harness.")] = None,
    setting: Annotated[str | None, typer.Option(metavar="NAME", help="Only this setting.")] = None,
    machine: Annotated[str | None, typer.Option(metavar="NAME", help="Only this machine.")] = None,
    trial: Annotated[int | None, typer.Option(metavar="N", help="Only this trial.")] = None,
) -> None:
    """Say in plain sentences why one case, episode, live trial or execution went wrong.

    Of those that match, it explains the one that went most wrong. A live trial's setting is plain,
    admission, interrupted or admission+interrupted.
    """
    if (folder / "live.json").is_file():
        if machine:
            raise InputError(f"{folder} is a live run, which has no machines; {_CHOOSE_A_TRIAL}")
        _explain_live_run(folder, workflow, agent, setting, trial)
        return

    if (folder / "episodes.json").is_file():
        if setting or machine or trial is not None:
            raise InputError(f"{folder} is a run of episodes; choose with an episode's id, and --agent")
        _explain_episode(folder, workflow, agent)
        return

    from peakbench.evaluation.results import Results
    from peakbench.report.explanation import severity, show_case
    from peakbench.report.terminal import say
    from peakbench.report.trace_summary import TraceSummary, split_paths
    from peakbench.report.trace_tables import show_traces

    runs, traces = split_paths([folder])
    if not runs:
        if workflow or agent or setting or machine or trial is not None:
            raise InputError(f"{folder} holds traces, and no cases to choose from; name one trace alone")
        show_traces([TraceSummary.read(path) for path in traces])
        return
    results = Results.load([folder])
    rows = [row for one in (results.with_references if agent else results.agents) for row in one.rows]
    rows = _matching(rows, "agent", agent, lambda row: row.agent)
    rows = _matching(rows, "workflow", workflow, lambda row: row.workflow.id)
    rows = _matching(rows, "setting", setting, lambda row: row.setting)
    rows = _matching(rows, "machine", machine, lambda row: row.case.machine if hasattr(row, "case") else "")
    rows = _matching(rows, "trial", trial, lambda row: row.trial)
    show_case(results, max(rows, key=severity))
    if len(rows) > 1:
        say(f"\n{len(rows) - 1:,} more match; choose with WORKFLOW, --agent, --setting or --machine.", "dim")


def _explain_episode(folder: Path, episode: str | None, agent: str | None) -> None:
    from peakbench.episodes.results import EpisodeResults
    from peakbench.report.episodes.explanation import severity, show_play
    from peakbench.report.terminal import say

    results = EpisodeResults.load([folder])
    rows = [row for one in (results.with_references if agent else results.agents) for row in one.rows]
    rows = _matching(rows, "agent", agent, lambda row: row.agent)
    rows = _matching(rows, "episode", episode, lambda row: row.episode.id)
    show_play(max(rows, key=severity))
    if len(rows) > 1:
        say(f"{len(rows) - 1:,} more match; choose with an episode's id, and --agent.", "dim")
    say(f"To draw every call: {command_line('report', folder, '--html', 'report.html')}", "dim")


def _explain_live_run(
    folder: Path, task: str | None, harness: str | None, setting: str | None, repeat: int | None
) -> None:
    from peakbench.compare.live_runs import conditions_of
    from peakbench.live.store import LiveRun
    from peakbench.report.live_trials import severity, show_trial
    from peakbench.report.terminal import say

    run = LiveRun(folder)
    if not (trials := run.trials()):
        raise InputError(f"{folder}: no trial has ended yet; repeat the `live` command to resume the run")
    trials = _matching(trials, "workflow", task, lambda trial: trial.slot.task)
    trials = _matching(trials, "harness", harness, lambda trial: trial.slot.harness)
    trials = _matching(trials, "setting", setting, lambda one: "+".join(conditions_of(one.slot)) or "plain")
    trials = _matching(trials, "trial", repeat, lambda trial: trial.slot.repeat)
    show_trial(run, max(trials, key=severity))
    if len(trials) > 1:
        say(f"{len(trials) - 1:,} more match; {_CHOOSE_A_TRIAL}.", "dim")
    say(f"To draw every trial: {command_line('report', folder, '--html', 'report.html')}", "dim")


def _matching(items: Sequence[T], what: str, wanted: object, read: Callable[[T], object]) -> list[T]:
    kept = [item for item in items if wanted in (None, read(item))]
    if not kept:
        choices = dict.fromkeys(str(read(item)) for item in items if read(item))
        raise InputError(f"the run has no case with the {what} {wanted!r}{suggestion(str(wanted), choices)}")
    return kept
