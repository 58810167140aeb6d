"""What is to be executed: a workflow, its servers, a machine, and the rule that starts the steps."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import combinations

from peakbench.core.errors import InputError
from peakbench.scheduling.policies import policy_named
from peakbench.scheduling.problem import Times
from peakbench.scoring.machines import Case
from peakbench.system.server_spec import ServerSpec
from peakbench.workflow.calls import check_calls
from peakbench.workflow.graph import ancestors
from peakbench.workflow.model import Workflow


@dataclass(frozen=True)
class ExecutionJob:
    case: Case
    specs: Mapping[str, ServerSpec]
    policy: str
    """With `delays`, only the name under which they are shown."""
    delays: Times | None
    shared: Mapping[str, str]
    """The servers whose steps take turns in one process, each with the reason."""

    @classmethod
    def of(
        cls, case: Case, find_server: Callable[[str], ServerSpec], policy: str, delays: Times | None = None
    ) -> "ExecutionJob":
        """Make a job. Raises InputError for whatever is known to fail before anything has started."""
        workflow = case.workflow
        if not workflow.timed:
            raise InputError(f"{workflow.id}: its steps have no duration_s; `build` measures a draft")
        if delays is None:
            policy_named(policy)
        specs, _ = check_calls(workflow, find_server, workflow.id, in_file_order=False)
        shared = {name: why for name, spec in specs.items() if (why := _why_shared(workflow, name, spec))}
        return cls(case, specs, policy, delays, shared)

    @property
    def workflow(self) -> Workflow:
        return self.case.workflow

    def server(self, step: str) -> str:
        return self.workflow.steps[step].server or ""

    def steps_on(self, server: str) -> list[str]:
        return [step for step in self.workflow.steps if self.server(step) == server]

    def notes(self) -> list[str]:
        return [
            f"The steps of {server} ({', '.join(self.steps_on(server))}) take turns in one process: {why}."
            for server, why in self.shared.items()
        ]


def _why_shared(workflow: Workflow, server: str, spec: ServerSpec) -> str:
    """Why the server's steps must take turns in one process. Empty if each may have its own."""
    steps = [name for name, step in workflow.steps.items() if step.server == server]
    remembers = workflow.server_of(steps[0]).remembers
    if remembers is not None or not spec.stateful:
        return "one needs what another left in its memory" if remembers and len(steps) > 1 else ""
    above = ancestors(workflow.needs)
    if any(one in above[other] or other in above[one] for one, other in combinations(steps, 2)):
        return "it may hold state, and one of them needs another"
    return ""
