"""One agent's outcome on one workflow, in one setting, on one machine."""

from dataclasses import dataclass, fields
from typing import Any

from peakbench.evaluation.store import Reply
from peakbench.scheduling.problem import Times
from peakbench.scoring.attribution import PlanFaults, ScheduleFault, Verdict, verdict
from peakbench.scoring.machines import Case
from peakbench.scoring.planning import Plan, PlanScore
from peakbench.scoring.replies import Invalid
from peakbench.scoring.scheduling import ScheduleScore
from peakbench.workflow.model import Workflow


@dataclass(slots=True, kw_only=True)
class Row:
    agent: str
    setting: str
    workflow: Workflow
    trial: int = 1
    reply: Reply | None = None
    """None for a baseline, and for a prompt that was never asked."""

    @property
    def unscored_because(self) -> str:
        return (self.reply and self.reply.error) or "there is no reply"

    def _data(self, machine: str | None, score: object, kind: type) -> dict[str, Any]:
        data = {
            "agent": self.agent,
            "setting": self.setting,
            "workflow": self.workflow.id,
            "machine": machine,
            "trial": self.trial,
            "tier": self.workflow.tier,
            "status": "scored" if score else "unscored",
            **{metric.name: getattr(score, metric.name, None) for metric in fields(kind)},
        }
        return data if score else data | {"reason": self.unscored_because}


@dataclass(slots=True, kw_only=True)
class PlanRow(Row):
    """A scored plan. The plan, score and faults are None where the row is unscored."""

    plan: Plan | Invalid | None = None
    score: PlanScore | None = None
    faults: PlanFaults | None = None

    def to_data(self) -> dict[str, Any]:
        return self._data(None, self.score, PlanScore) | _edges(self.faults)


@dataclass(slots=True, kw_only=True)
class ScheduleRow(Row):
    """A scored schedule. The delays and score are None where the row is unscored."""

    case: Case
    delays: Times | Invalid | None = None
    score: ScheduleScore | None = None
    fault: ScheduleFault | None = None
    plan_row: PlanRow | None = None
    """The same agent's plan for the workflow, in the same trial."""
    invented_cost_s: float | None = None
    """What that plan's invented prerequisites add to the optimum; unknown if they contradict true ones."""

    @property
    def verdict(self) -> Verdict | None:
        if self.score is None or self.plan_row is None or self.plan_row.faults is None:
            return None
        return verdict(self.plan_row.faults, self.fault)

    def to_data(self) -> dict[str, Any]:
        return self._data(self.case.machine, self.score, ScheduleScore) | {
            "contested": self.case.contested,
            "verdict": self.verdict,
            **_edges(self.plan_row.faults if self.plan_row else None),
            "invented_cost_s": self.invented_cost_s,
            "physical_fault": self.fault.kind if self.fault else None,
            "overloads": [overload.to_row() for overload in self.fault.overloads] if self.fault else [],
        }


def _edges(faults: PlanFaults | None) -> dict[str, Any]:
    if faults is None or faults.invalid:
        return {"missed": None, "invented": None}
    return {"missed": list(map(list, faults.missed)), "invented": list(map(list, faults.invented))}
