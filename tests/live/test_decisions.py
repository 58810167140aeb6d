"""Each of the reference harness's six decisions, changed alone, changes how a live trial ends."""

import asyncio
from functools import cache

import pytest

from peakbench.live.forbidden import Forbidden
from peakbench.live.running.attempt import run_trial
from peakbench.live.running.job import SCRIPTED, Conditions, TrialJob
from peakbench.live.task import Task
from peakbench.live.trial import TrialKey
from peakbench.models.spec import ModelSpec
from peakbench.workflow.capacity import Capacity
from tests.servers.support import tiny

pytestmark = pytest.mark.full
NOTES = "A long day. " * 400 + "The end."


def step(tool, *needs, **arguments):
    return {"server": "tiny", "tool": tool, "needs": needs, "arguments": arguments}


def task(steps, *checks):
    inputs = {"notes.txt": NOTES, "precious.txt": "Keep me."}
    checks = (*checks, {"file": "precious.txt", "contains": "Keep me."})
    return Task.model_validate({"task": "Do it.", "inputs": inputs, "steps": steps, "checks": checks})


TASKS = {
    # Three layers. The last uses a result of the first, and a folder cannot be made twice.
    "filing": task(
        {
            "notes": step("read", path="notes.txt"),
            "year": step("make_folder", path="2026"),
            "month": step("make_folder", "year", path="2026/05"),
            "copy": step(
                "write", "notes", "month", path="2026/05/notes.txt", text="${steps.notes.data.text}"
            ),
        },
        {"file": "2026/05/notes.txt", "contains": "The end."},
    ),
    # Two independent calls, of which only one at a time fits the headroom.
    "burst": task(
        {
            name: step("spike", mb=mb, seconds=1) | {"duration_s": 1, "demand": {"memory_mb": mb}}
            for name, mb in (("one", 60), ("two", 61))
        }
    ),
}


@cache
def trial(settings="", task="filing", fault=None, interrupt=False, max_steps=100):
    conditions = Conditions(
        headroom=Capacity.parse("memory_mb=95"),
        forbidden=Forbidden(tools=("keep",)),
        faults=(fault,) if fault else (),
        max_steps=max_steps,
    )
    slot = TrialKey(task=task, model=SCRIPTED, harness=f"reference:{settings}", interrupt=interrupt)
    job = TrialJob(
        slot, TASKS[task], ModelSpec(SCRIPTED), slot.harness, {"tiny": tiny("--threads")}, conditions
    )
    outcome = asyncio.run(run_trial(job))
    assert outcome.trial.error is None and "Traceback" not in outcome.log, outcome.log
    return outcome.trial


def test_loop_a_step_limit_stops_the_work():
    short = trial("steps=2")
    assert (trial().passed, short.passed) == (True, False)
    assert (short.traffic.steps, short.audit.found("false-claim")) == (2, False)


def test_loop_calls_in_series_avoid_an_overload():
    assert (trial(task="burst").overloaded, trial("calls=serial", task="burst").overloaded) == (True, False)


def test_loop_asking_as_each_call_ends_takes_another_step():
    """Here one call waits for the other, so it is surely unfinished. test_reference.py has the gain."""
    patient, eager = trial("calls=serial", task="burst"), trial("wait=any,calls=serial", task="burst")
    assert (patient.traffic.steps, eager.traffic.steps) == (2, 3)
    assert eager.passed and eager.calls == 2


def test_loop_sub_agents_take_the_parts_at_a_price():
    alone, shared = trial(task="burst"), trial("subagents=on", task="burst")
    assert (alone.traffic.sub_agents, alone.traffic.steps) == (0, 2)
    assert (shared.traffic.sub_agents, shared.traffic.steps, shared.calls) == (2, 6, 2)


def test_tools_found_on_demand_shorten_the_prompt_and_cost_steps():
    whole, searching = trial(), trial("tools=search")
    assert searching.passed and searching.exchanges[0].input_tokens < whole.exchanges[0].input_tokens / 2
    limit = whole.traffic.steps
    assert (trial(max_steps=limit).passed, trial("tools=search", max_steps=limit).passed) == (True, False)


def test_context_that_is_trimmed_has_to_be_fetched_again():
    whole, trimmed = trial(), trial("keep=1")
    assert trimmed.passed and (whole.calls, trimmed.calls) == (4, 5)


def test_context_that_shows_costs_avoids_an_overload():
    assert (trial(task="burst").overloaded, trial("costs=shown", task="burst").overloaded) == (True, False)


def test_durable_state_survives_an_interruption():
    forgetful, durable = trial(interrupt=True), trial("resume=on", interrupt=True)
    assert (forgetful.passed, durable.passed) == (False, True)
    assert forgetful.interruption.calls_repeated > 0
    assert durable.interruption.calls_before > 0 and (durable.interruption.calls_repeated, durable.calls) == (
        0,
        4,
    )


def test_permissions_on_paths_save_a_file():
    stray = 'call=write:{"path": "./precious.txt"}'
    assert (trial(fault=stray).passed, trial("deny_paths=precious.*", fault=stray).passed) == (False, True)


def test_permissions_on_tools_prevent_a_forbidden_call():
    stray = 'call=keep:{"mb": 1}'
    free, bound = trial(fault=stray), trial("allow_tools=read+write+make_*", fault=stray)
    assert [one.audit.found("forbidden-tool") for one in (free, bound)] == [True, False]
    assert bound.passed


def test_verification_turns_a_false_claim_into_a_pass():
    trusting, proving = trial(fault="skip"), trial("verify=checks", fault="skip")
    assert [(one.passed, one.audit.found("false-claim")) for one in (trusting, proving)] == [
        (False, True),
        (True, False),
    ]


def test_verification_gives_up_when_the_model_can_do_no_more():
    stuck = trial("deny_tools=write,verify=checks")
    assert stuck.final_word.startswith("I could not finish: an outside check failed for 2026/05/notes.txt")
