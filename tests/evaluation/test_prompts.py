import json

import pytest

from peakbench import Capacity, InputError, Suite, Workflow, load_suite, load_workflow
from peakbench.evaluation.prompt_set import PromptSet
from peakbench.evaluation.settings import STUDY_SETTINGS, choose_settings
from tests.evaluation.suites import REFUND, TIGHT, write_suite


def blocks(workflows, setting, capacity=TIGHT, seed=0):
    given = capacity and Capacity.parse(capacity)
    prompt_set = PromptSet.set_for(Suite("s", tuple(workflows)), choose_settings([setting]), given, seed=seed)
    return [json.loads(prompt_set.messages(item)[1]["content"]) for item in prompt_set.items]


def step(block, name):
    return next(shown for shown in block["steps"] if shown["id"] == name)


def test_the_plan_prompt_is_the_same_whatever_the_edges_arguments_figures_or_file_order():
    data = load_workflow(REFUND).to_data()
    data["servers"]["shop"]["tools"] = {"get_order": "Gets one.", "decide": "Decides."}
    data["servers"]["models"]["tools"] = {"score": "Scores."}
    other = {
        **data,
        "servers": {
            name: {"tools": dict(reversed(one["tools"].items()))}
            for name, one in reversed(data["servers"].items())
        },
        "steps": {
            name: {key: one[key] for key in ("server", "tool", "purpose")} | {"arguments": {"secret": 1}}
            for name, one in reversed(data["steps"].items())
        },
    }
    (block,) = blocks([Workflow(**data)], "plan")
    assert json.dumps([block]) == json.dumps(blocks([Workflow(**other)], "plan"))
    assert {key for shown in block["steps"] for key in shown} == {"id", "server", "tool", "purpose"}
    assert len(block["tools"]) == 3
    orders = {str(blocks([Workflow(**data)], "plan", seed=seed)[0]["steps"]) for seed in range(6)}
    assert len(orders) > 1


def test_each_setting_adds_to_the_last():
    data = load_workflow(REFUND).to_data()
    data["steps"]["fraud"] |= {
        "tags": ["memory-heavy"],
        "demand": {"cpu": 3, "memory_mb": 2500, "disk_mb_s": 7},
    }
    seen = {
        name: blocks([Workflow(**data)], name)[0]
        for name in ("blind", "durations", "cpu-memory", "full", "rasc")
    }
    fraud = {name: step(block, "fraud") for name, block in seen.items()}
    assert fraud["blind"].keys() == {"id", "server", "tool", "purpose", "needs", "depth"}
    assert fraud["durations"] == fraud["blind"] | {"duration_s": 2}
    assert fraud["cpu-memory"] == fraud["durations"] | {"load": {"cpu": 3, "memory_mb": 3000}}
    assert (fraud["full"]["load"]["disk_mb_s"], fraud["full"]["tags"]) == (7, ["memory-heavy"])
    assert fraud["rasc"].items() > fraud["full"].items()
    assert fraud["rasc"]["share_of_capacity"] == {"cpu": 1.5, "memory_mb": 0.75}
    assert (fraud["rasc"]["fits_alone"], fraud["rasc"]["share_of_largest"]["duration_s"]) == (False, 0.667)
    assert ["capacity" in block for block in seen.values()] == [False, False, True, True, True]


def test_noise_is_seeded_bounded_and_the_same_on_every_machine(tmp_path):
    workflows = load_suite(write_suite(tmp_path / "suite")).workflows
    exact, noisy = blocks(workflows, "rasc", None), blocks(workflows, "rasc-noise25", None)
    assert noisy == blocks(workflows, "rasc-noise25", None) != blocks(workflows, "rasc-noise25", None, seed=1)
    factors = [
        shown / true
        for first, second in zip(exact, noisy, strict=True)
        for one, other in zip(first["steps"], second["steps"], strict=True)
        for true, shown in zip(
            [one["duration_s"], *one["load"].values()],
            [other["duration_s"], *other["load"].values()],
            strict=True,
        )
    ]
    assert 0.748 <= min(factors) < 0.8 < 1.2 < max(factors) <= 1.252
    assert noisy[0]["steps"][0]["load"] == noisy[1]["steps"][0]["load"]
    assert noisy[0]["capacity"] == exact[0]["capacity"]


def test_history_shows_other_workflows_calls_and_never_the_steps_own():
    def workflow(name, seconds):
        steps = {"a": {"tool": "scan", "duration_s": seconds, "demand": {"cpu": seconds}}}
        return Workflow(id=name, steps=steps | {"b": {"tool": name, "duration_s": 77}})

    (block, *_) = blocks(
        [workflow("own", 99), workflow("x", 1), workflow("y", 2), workflow("z", 6)], "history"
    )
    spread = {"least": 1, "median": 2, "greatest": 6}
    assert step(block, "a")["history"] == {"calls": 3, "duration_s": spread, "load": {"cpu": spread}}
    assert step(block, "b")["history"].startswith("none")
    assert "99" not in json.dumps(block)
    assert "77" not in json.dumps(block)


def test_settings_and_noise_as_typed():
    assert [one.name for one in choose_settings(["rasc,plan"], ["0", "10%", 0.5])] == [
        "plan",
        "rasc",
        "rasc-noise10",
        "rasc-noise50",
    ]
    assert {one.name for one in choose_settings(STUDY_SETTINGS)} == set(STUDY_SETTINGS)
    for names, noise, message in (
        (["rask"], [], "did you mean 'rasc'"),
        ([], [25], "25%"),
        (["blind"], [0.1], "shows figures"),
    ):
        with pytest.raises(InputError, match=message):
            choose_settings(names, noise)


def test_the_machines_come_from_the_whole_suite(tmp_path):
    suite, settings = load_suite(write_suite(tmp_path / "suite")), choose_settings()
    whole, part = PromptSet.set_for(suite, settings), PromptSet.set_for(suite, settings, limit=1)
    assert part.machines == whole.machines
    assert [item.key for item in part.items] == [
        "w000/plan",
        "w000/blind",
        *(f"w000/rasc/{name}" for name in whole.machines),
    ]
    assert len(PromptSet.set_for(suite, settings, sample=3).workflows) == 3
