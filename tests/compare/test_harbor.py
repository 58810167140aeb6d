"""Harbor's folders, with the fields of its TrialResult and its trajectories."""

import json

import pytest

from peakbench.compare.sources import Sources
from peakbench.core.errors import InputError
from tests.support import peakbench

SPAN = {"started_at": "2026-10-01T10:00:00Z", "finished_at": "2026-10-01T10:01:30.500000Z"}


def write(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(data))


def trial(job, task, rewards=None, cost=None, error=None, **more):
    data = {
        "task_name": task,
        "trial_name": f"{task}__x1",
        "agent_info": {"name": "codex", "version": "1", "model_info": {"name": "gpt", "provider": "openai"}},
        "agent_result": {"n_input_tokens": 10, "cost_usd": cost},
        "verifier_result": rewards and {"rewards": rewards},
        "exception_info": error and {"exception_type": error, "exception_message": ""},
        "agent_execution": SPAN,
    }
    write(job / f"{task}__x1" / "result.json", data | more)
    return job / f"{task}__x1"


def outcomes(*paths):
    return {one.task: one for one in Sources.find(paths).read().outcomes}


def test_only_the_agents_own_failures_count_against_it(tmp_path):
    job = tmp_path / "jobs" / "monday"
    write(job / "result.json", {"n_total_trials": 9, "stats": {}})
    trial(job, "passed", {"reward": 1.0, "style": 0.2}, 1.5, reward_valid=True)
    trial(job, "late-but-right", {"tests": 1}, 0.5, "AgentTimeoutError", reward_valid=True)
    trial(job, "partly", {"a": 1, "b": 0.5}, 1)
    trial(job, "gave-up", None, 1, "NonZeroAgentExitCodeError", reward_valid=False)
    trial(job, "limited", {"reward": 0}, 2, "ApiRateLimitError", reward_valid=False)
    trial(job, "limited-long-ago", {"reward": 0}, 0, "RateLimitError")
    trial(job, "no-sandbox", None, None, "SandboxBuildFailedError", agent_result=None, agent_execution=None)
    write(job / "running__x1" / "config.json", {"trial_name": "running__x1"})
    write(job / "running__x1" / "agent" / "result.json", {"trial_name": "the agent's own"})
    assert {task: one.passed for task, one in outcomes(job, job.parent).items()} == {
        "passed": True,
        "late-but-right": True,
        "partly": False,
        "gave-up": False,
        **dict.fromkeys(["limited", "limited-long-ago", "no-sandbox"]),
    }
    done = peakbench("compare", job.parent, job / "result.json", "--json", status=1)
    (pair,) = json.loads(done.stdout)
    expected = {"harness": "codex", "model": "gpt", "trials": 4, "passed": 2, "unscored": 3}
    expected |= {"cost_per_success_usd": 3.0, "cost_coverage": 6 / 7, "median_duration_s": 90.5}
    assert {name: pair[name] for name in expected} == expected
    assert "1 unscored: ApiRateLimitError" in done.stderr and "left out: 1" in done.stderr


def test_steps_are_model_calls_and_the_parts_of_a_trial_add_up(tmp_path):
    agent = {"source": "agent"}
    first = [{"source": "user"}, agent, agent | {"llm_call_count": 0}, agent | {"llm_call_count": 3}]
    logs = trial(tmp_path, "long", {"reward": 1}) / "agent"
    write(logs / "trajectory.json", {"steps": first, "continued_trajectory_ref": "trajectory.cont-1.json"})
    write(logs / "trajectory.cont-1.json", {"steps": [agent | {"is_copied_context": True}, agent]})
    parts = [
        {"step_name": name, "agent_result": {"cost_usd": cost}, "agent_execution": SPAN}
        for name, cost in (("plan", 0.25), ("do", None))
    ]
    folder = trial(tmp_path, "parts", {"reward": 1}, agent_result=None, step_results=parts)
    for name in ("plan", "do"):
        write(folder / "steps" / name / "agent" / "trajectory.json", {"steps": [agent]})
    write(trial(tmp_path, "cut", {"reward": 0}) / "agent" / "trajectory.json", "half")
    found = outcomes(tmp_path)
    assert {task: one.steps for task, one in found.items()} == {"long": 5, "parts": 2, "cut": None}
    assert (found["parts"].cost_usd, found["parts"].cost_is_partial, found["parts"].duration_s) == (
        0.25,
        True,
        181,
    )


def test_a_damaged_trial_or_a_folder_of_something_else_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no Harbor trial"):
        outcomes(tmp_path)
    folder = trial(tmp_path, "odd", {"reward": "high"})
    with pytest.raises(
        InputError, match=r"result.json:1: verifier_result.rewards.reward: expected a valid number"
    ):
        outcomes(tmp_path)
    (folder / "result.json").write_text('{"task_name": ')
    with pytest.raises(InputError, match=r"result.json:1:15: not valid JSON"):
        outcomes(tmp_path)
