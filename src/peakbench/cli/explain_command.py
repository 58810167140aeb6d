"""`peakbench explain`"""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from peakbench.core.errors import InputError, suggestion

if TYPE_CHECKING:
    from peakbench.evaluation.grading import AnyRow
    from peakbench.evaluation.results import Results


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder that `run` made.")],
    workflow: Annotated[
        str | None, typer.Argument(metavar="WORKFLOW", help="Its id. Default: one that went wrong.")
    ] = None,
    agent: Annotated[str | None, typer.Option(metavar="NAME", help="Only this agent.")] = None,
    setting: Annotated[str | None, typer.Option(metavar="NAME", help="Only this setting.")] = None,
    machine: Annotated[str | None, typer.Option(metavar="NAME", help="Only this machine.")] = None,
    trial: Annotated[int | None, typer.Option(metavar="N", help="Only this trial.")] = None,
) -> None:
    """Say in plain sentences why one case failed.

    Of the cases that match, it explains the one that went most wrong.
    """
    from peakbench.evaluation.results import Results
    from peakbench.report.terminal import say

    results = Results.load([folder])
    rows = [row for one in (results.with_references if agent else results.agents) for row in one.rows]
    rows = _narrowed(rows, "agent", agent, lambda row: row.agent)
    rows = _narrowed(rows, "workflow", workflow, lambda row: row.workflow.id)
    rows = _narrowed(rows, "setting", setting, lambda row: row.setting)
    rows = _narrowed(rows, "machine", machine, lambda row: row.case.machine if hasattr(row, "case") else "")
    rows = _narrowed(rows, "trial", trial, lambda row: row.trial)
    _explain(results, max(rows, key=_gravity))
    if len(rows) > 1:
        say(f"\n{len(rows) - 1:,} more match; choose with WORKFLOW, --agent, --setting or --machine.", "dim")


def _narrowed(
    rows: "list[AnyRow]", what: str, wanted: object, read: "Callable[[AnyRow], object]"
) -> "list[AnyRow]":
    kept = [row for row in rows if wanted in (None, read(row))]
    if not kept:
        choices = dict.fromkeys(str(read(row)) for row in rows if read(row))
        raise InputError(f"no such case has the {what} {wanted!r}{suggestion(str(wanted), choices)}")
    return kept


def _gravity(row: "AnyRow") -> tuple[int, bool, float]:
    from peakbench.evaluation.rows import PlanRow

    if isinstance(row, PlanRow):
        return bool(row.faults), False, row.score.ged if row.score else 0
    faults = bool(row.fault) + bool(row.plan_row and row.plan_row.faults)
    return faults, True, row.score.avoidable_cva if row.score else 0


def _explain(results: "Results", row: "AnyRow") -> None:
    from peakbench.evaluation.rows import PlanRow
    from peakbench.report.explanation import VERDICTS, explain_invented_cost, explain_plan, explain_schedule
    from peakbench.report.terminal import say
    from peakbench.report.timeline import show_timeline
    from peakbench.scoring.scheduling import replay_answer

    where = "" if isinstance(row, PlanRow) else f", machine {row.case.machine} ({row.case.capacity})"
    say(f"{row.agent} ({row.setting}) on {row.workflow.id}{where}", "bold")
    say(row.workflow.task + "\n", "dim")
    if isinstance(row, PlanRow):
        say("\n".join(explain_plan(row)))
        return
    if row.verdict:
        say(f"Verdict: {row.verdict}; {VERDICTS[row.verdict]}.\n", "bold")
    if row.plan_row:
        say("\n".join([*explain_plan(row.plan_row), *explain_invented_cost(row)]) + "\n")
    say("\n".join(explain_schedule(results, row)))
    if row.delays is not None:
        say()
        show_timeline(replay_answer(row.case, row.delays))
