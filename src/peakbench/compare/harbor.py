"""Read trials from the folders of Harbor 0.26: a trial's, a job's, or one that holds jobs."""

import math
import re
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from pydantic import AliasPath, BaseModel, Field, FiniteFloat, NonNegativeFloat

from peakbench.compare.pair import TrialOutcome
from peakbench.core.documents import read_document, validate
from peakbench.core.errors import InputError
from peakbench.live.relay.accounting import total

RESULT = "result.json"
NO_MODEL = "(none)"
_MAX_DEPTH = 3
# With these, the agent ran into a limit or gave up. Any other error is the provider's or the environment's.
_AGENT_FAULTS = re.compile("AgentTimeout|NonZeroAgentExit|AgentSafetyRefusal|Context|Output|ContentPolicy")
_PROVIDER_FAULTS = ("api", "ratelimit")


def _at(*path: str) -> Any:
    """Declare a field that lies deeper in the file, and is None where it is absent."""
    return Field(None, validation_alias=AliasPath(*path))


class _Part(BaseModel):
    """A trial of one step, or one step of a longer trial."""

    step_name: str = ""
    agent_result: dict[str, object] | None = None
    cost_usd: NonNegativeFloat | None = _at("agent_result", "cost_usd")
    began: datetime | None = _at("agent_execution", "started_at")
    ended: datetime | None = _at("agent_execution", "finished_at")
    error: str | None = _at("exception_info", "exception_type")

    @property
    def seconds(self) -> float | None:
        return self.ended.timestamp() - self.began.timestamp() if self.began and self.ended else None


class _Trial(_Part):
    schema_version: Literal[1] = 1
    task_name: str
    agent: str = Field(validation_alias=AliasPath("agent_info", "name"))
    model: str | None = _at("agent_info", "model_info", "name")
    rewards: dict[str, FiniteFloat] | None = _at("verifier_result", "rewards")
    reward_valid: bool | None = None
    """Harbor's own word on whether the reward counts. Older versions do not write it."""
    step_results: list[_Part] | None = None


def trial_folders(folder: Path, depth: int = _MAX_DEPTH) -> list[Path]:
    """Find the trials in a folder, but not inside a trial, where an agent may leave its own result.json."""
    files = (folder / RESULT, folder / "config.json")
    if (folder / "trial.log").exists() or any(map(_names_trial, files)):
        return [folder]
    below = sorted(path for path in folder.iterdir() if path.is_dir() and not path.name.startswith("."))
    return [found for path in below if depth for found in trial_folders(path, depth - 1)]


def _names_trial(file: Path) -> bool:
    data = read_document(file) if file.is_file() else None
    return isinstance(data, dict) and "trial_name" in data


def read_harbor_trial(folder: Path) -> TrialOutcome:
    trial = validate(_Trial, read_document(folder / RESULT), folder / RESULT)
    parts = [trial] if trial.agent_result is not None or not trial.step_results else trial.step_results
    logs = [folder / "steps" / part.step_name if part.step_name else folder for part in parts]
    costs = [part.cost_usd for part in parts if part.cost_usd is not None]
    errors = [part.error for part in (trial, *(trial.step_results or ())) if part.error]
    passed = _passed(trial, errors)
    return TrialOutcome(
        harness=trial.agent,
        model=trial.model or NO_MODEL,
        task=trial.task_name,
        passed=passed,
        cost_usd=math.fsum(costs) if costs else None,
        cost_is_partial=len(costs) < len(parts),
        duration_s=total(part.seconds for part in parts),
        steps=total(_model_steps(log / "agent" / "trajectory.json") for log in logs),
        unscored_because=", ".join(errors) or "it has no reward" if passed is None else "",
    )


def _passed(trial: _Trial, errors: list[str]) -> bool | None:
    """Judge a trial. None means unscored: it broke for a cause outside the agent."""
    if not (rewards := trial.rewards):
        return False if errors and all(map(_AGENT_FAULTS.match, errors)) else None
    valid = trial.reward_valid
    if valid is None:
        valid = not any(error.lower().startswith(_PROVIDER_FAULTS) for error in errors)
    return rewards.get("reward", min(rewards.values())) >= 1 if valid else None


def _model_steps(file: Path) -> int | None:
    """Count the model calls in a trajectory and its continuations; None if a killed agent left it broken."""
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
