"""PeakBench scores LLM agents on logical planning and on physical scheduling.

The names in `__all__` are the whole public API. Each is imported on first use, so that the command
starts quickly.
"""

TYPE_CHECKING = False  # Importing typing would slow every `admit`.
if TYPE_CHECKING:
    from peakbench.api import Report, run, schedule, score_plan, score_schedule
    from peakbench.core.errors import InputError, PeakBenchError
    from peakbench.evaluation.question import Question
    from peakbench.gate.in_process import Gate
    from peakbench.models.spec import ModelSpec, Prices
    from peakbench.scoring.planning import PlanScore
    from peakbench.scoring.scheduling import ScheduleScore
    from peakbench.workflow.capacity import Capacity
    from peakbench.workflow.model import Server, Step, Workflow
    from peakbench.workflow.suite import Suite, load_suite, load_workflow

__all__ = [
    "Capacity",
    "Gate",
    "InputError",
    "ModelSpec",
    "PeakBenchError",
    "PlanScore",
    "Prices",
    "Question",
    "Report",
    "ScheduleScore",
    "Server",
    "Step",
    "Suite",
    "Workflow",
    "load_suite",
    "load_workflow",
    "run",
    "schedule",
    "score_plan",
    "score_schedule",
]

_HOMES = {
    "api": ("Report", "run", "schedule", "score_plan", "score_schedule"),
    "core.errors": ("InputError", "PeakBenchError"),
    "evaluation.question": ("Question",),
    "models.spec": ("ModelSpec", "Prices"),
    "gate.in_process": ("Gate",),
    "scoring.planning": ("PlanScore",),
    "scoring.scheduling": ("ScheduleScore",),
    "workflow.capacity": ("Capacity",),
    "workflow.model": ("Server", "Step", "Workflow"),
    "workflow.suite": ("Suite", "load_suite", "load_workflow"),
}

if not TYPE_CHECKING:  # A type checker should still notice a misspelt name.

    def __getattr__(name: str) -> object:
        from importlib import import_module

        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"peakbench.{home}"), name)
        raise AttributeError(f"module 'peakbench' has no attribute {name!r}")
