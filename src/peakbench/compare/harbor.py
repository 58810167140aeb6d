"""Trials from Harbor's folders: a trial's, a job's, or one that holds jobs. Checked against Harbor 0.26."""

import math
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, FiniteFloat, NonNegativeFloat

from peakbench.compare.outcome import TrialOutcome
from peakbench.core.documents import read_document, validate
from peakbench.core.errors import InputError
from peakbench.live.relay.traffic import total

RESULT = "result.json"
NO_MODEL = "(none)"
_DEEPEST = 3
# With these, the agent ran into a limit or gave up. Any other error is the provider's or the environment's.
_AGENT_FAULTS = (
    "AgentTimeout",
    "NonZeroAgentExit",
    "AgentSafetyRefusal",
    "Context",
    "Output",
    "ContentPolicy",
)
_PROVIDER_FAULTS = ("api", "ratelimit")


class _Span(BaseModel):
    started_at: datetime | None = None
    finished_at: datetime | None = None

    @property
    def seconds(self) -> float | None:
        if self.started_at and self.finished_at:
            return self.finished_at.timestamp() - self.started_at.timestamp()
        return None


class _Model(BaseModel):
    name: str


class _Agent(BaseModel):
    name: str
    model_info: _Model | None = None


class _Spent(BaseModel):
    cost_usd: NonNegativeFloat | None = None


class _Verdict(BaseModel):
    rewards: dict[str, FiniteFloat] | None = None


class _Error(BaseModel):
    exception_type: str


class _Part(BaseModel):
    """A trial of one step, or one step of a longer trial."""

    step_name: str = ""
    agent_result: _Spent | None = None
    agent_execution: _Span | None = None
    exception_info: _Error | None = None


class _Trial(_Part):
    schema_version: Literal[1] = 1
    task_name: str
    agent_info: _Agent
    verifier_result: _Verdict | None = None
    reward_valid: bool | None = None
    """Harbor's own word on whether the reward counts. Older versions do not write it."""
    step_results: list[_Part] | None = None


def trial_folders(folder: Path, depth: int = _DEEPEST) -> list[Path]:
    """A trial's folder is not searched further, since an agent may leave a result.json of its own there."""
    if (folder / "trial.log").exists() or any(
        _names_trial(folder / name) for name in (RESULT, "config.json")
    ):
        return [folder]
    below = sorted(path for path in folder.iterdir() if path.is_dir() and not path.name.startswith("."))
    return [found for path in below if depth for found in trial_folders(path, depth - 1)]


def _names_trial(file: Path) -> bool:
    data = read_document(file) if file.is_file() else None
    return isinstance(data, dict) and "trial_name" in data


def read_harbor_trial(folder: Path) -> TrialOutcome:
    trial = validate(_Trial, read_document(folder / RESULT), folder / RESULT)
    parts = [trial] if trial.agent_result or not trial.step_results else trial.step_results
    costs = [part.agent_result.cost_usd if part.agent_result else None for part in parts]
    times = [part.agent_execution.seconds if part.agent_execution else None for part in parts]
    logs = [folder / "steps" / part.step_name if part.step_name else folder for part in parts]
    steps = [_model_steps(log / "agent" / "trajectory.json") for log in logs]
    known = [cost for cost in costs if cost is not None]
    errors = [
        part.exception_info.exception_type
        for part in (trial, *(trial.step_results or ()))
        if part.exception_info
    ]
    passed = _passed(trial, errors)
    return TrialOutcome(
        harness=trial.agent_info.name,
        model=trial.agent_info.model_info.name if trial.agent_info.model_info else NO_MODEL,
        task=trial.task_name,
        passed=passed,
        cost_usd=math.fsum(known) if known else None,
        cost_is_partial=len(known) < len(costs),
        duration_s=total(times),
        steps=total(steps),
        unscored_because=", ".join(errors) or "it has no reward" if passed is None else "",
    )


def _passed(trial: _Trial, errors: list[str]) -> bool | None:
    rewards = trial.verifier_result.rewards if trial.verifier_result else None
    if not rewards:
        return False if errors and all(error.startswith(_AGENT_FAULTS) for error in errors) else None
    valid = trial.reward_valid
    if valid is None:
        valid = not any(error.lower().startswith(_PROVIDER_FAULTS) for error in errors)
    return rewards.get("reward", min(rewards.values())) >= 1 if valid else None


def _model_steps(file: Path) -> int | None:
    """The model calls in a trajectory and its continuations. A killed agent may leave it broken."""
    count, seen = 0, set()
    try:
        while file not in seen:
            seen.add(file)
            trajectory: Any = read_document(file)
            for step in trajectory["steps"]:
                if step["source"] == "agent" and not step.get("is_copied_context"):
                    count += 1 if step.get("llm_call_count") is None else step["llm_call_count"]
            if following := trajectory.get("continued_trajectory_ref"):
                file = file.with_name(Path(following).name)
    except (InputError, KeyError, TypeError, ValueError):
        return None
    return count
