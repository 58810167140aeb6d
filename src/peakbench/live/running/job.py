"""One trial's inputs and its outcome. Both are pickled, so that any node of a cluster can run it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from peakbench.live import DEFAULT_MAX_STEPS, DEFAULT_TIMEOUT_S
from peakbench.live.forbidden import Forbidden
from peakbench.live.harnesses.harness import Harness
from peakbench.live.relay.accounting import TrialPrices
from peakbench.live.task import Task
from peakbench.live.trial import Trial, TrialKey
from peakbench.models.spec import ModelSpec
from peakbench.system.server_spec import ServerSpec
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.profiles import ServerProfile

SCRIPTED = "scripted"


@dataclass(frozen=True)
class Conditions:
    """What all trials of a run share."""

    headroom: Capacity = field(default_factory=Capacity)
    profiles: Mapping[str, ServerProfile] = field(default_factory=dict)
    forbidden: Forbidden = field(default_factory=Forbidden)
    prices: TrialPrices = field(default_factory=TrialPrices)
    faults: tuple[str, ...] = ()
    """The mistakes that the scripted model is to make."""
    timeout_s: float = DEFAULT_TIMEOUT_S
    max_steps: int = DEFAULT_MAX_STEPS
    max_trial_usd: float | None = None
    sandbox: bool = True


@dataclass(frozen=True)
class TrialJob:
    slot: TrialKey
    task: Task
    model: ModelSpec
    harness: str | Harness
    """A name, where each node of a cluster has its own installation."""
    servers: Mapping[str, ServerSpec] | None = None
    """None for the catalogue's, which each node finds for itself."""
    conditions: Conditions = field(default_factory=Conditions)
    left_usd: float | None = None
    """What the run may still spend."""
    hidden: tuple[Path, ...] = ()
    """Files and folders that hold solutions, checks or keys, which the sandbox does not show."""
    originals: tuple[Path, ...] = ()
    """The folders and repositories that the run's tasks copy, which it does not show either."""
    unfinished_folder: Path | None = None
    """Where to keep the spending so far, in case this process is killed."""


@dataclass(frozen=True)
class TrialResult:
    trial: Trial
    trace: str = ""
    log: str = ""
    refusal: str | None = None
    """Why no further trial should start."""


def is_scripted(model: ModelSpec) -> bool:
    return model.name == SCRIPTED and model.base_url is None
