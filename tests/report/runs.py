"""Small runs whose figures can be worked out by hand."""

import json

from peakbench.evaluation.prompt_set import PromptSet
from peakbench.evaluation.results import Results
from peakbench.evaluation.runner import Runner
from peakbench.evaluation.settings import choose_settings
from peakbench.report.summary import Summary
from peakbench.workflow.capacity import Capacity
from peakbench.workflow.model import Workflow
from peakbench.workflow.suite import load_suite, save_workflows

TRUE_PLAN = {"needs": {"c": ["a", "b"]}}
AT_ONCE = {"delays": {}}
IN_TURN = {"delays": {"b": 1}}


def write_pairs(folder, count=12, roomy=(), **changes):
    """On one core, a and b (1 s each) must take turns before c (1 s): the optimum is 3 s.

    In one of its three samples a takes 1.5 s, and so runs into a step that waits exactly 1 s.
    In the workflows whose numbers are in `roomy`, nothing needs the core, so they are not contested.
    """
    step = {"duration_s": 1, "demand": {"cpu": 1}}
    samples = [step | {"duration_s": seconds} for seconds in (0.9, 1, 1.5)]
    steps = {"a": step | {"samples": samples}, "b": step, "c": step | {"needs": ["a", "b"]}}
    workflows = [
        {"id": f"w{index:02}", "tier": "easy" if index < 8 else "hard", "steps": steps} | changes
        for index in range(count)
    ]
    for index in roomy:
        workflows[index]["steps"] = {name: own | {"demand": {}} for name, own in steps.items()}
    save_workflows(map(Workflow.model_validate, workflows), folder)
    return folder


def answered(suite, out, agents, settings=(), capacity="cpu=1"):
    """`agents` maps a name to a function of the workflow's number and the setting, which gives the reply.

    A reply of None is left out, so its case is unscored.
    """
    exam = PromptSet.set_for(
        load_suite(suite), choose_settings(settings), capacity and Capacity.parse(capacity)
    )
    ids = [workflow.id for workflow in exam.workflows]
    paths = []
    for name, reply in agents.items():
        lines = [
            {"id": item.key, "reply": reply(ids.index(item.workflow.id), item.setting.name), "seconds": 2}
            | {"cost_usd": 0.01, "usage": {"input_tokens": 90, "output_tokens": 10}}
            for item in exam.items
        ]
        given = [line for line in lines if line["reply"] is not None]
        paths.append(out.parent / f"{name}.jsonl")
        paths[-1].write_text("".join(json.dumps(line) + "\n" for line in given), encoding="utf-8")
    return Runner(exam, answers=paths, out=out).run().folder


def careful(number, setting):
    """Right whenever it is told the costs."""
    return TRUE_PLAN if setting == "plan" else AT_ONCE if setting in ("blind", "durations") else IN_TURN


def patchy(number, setting):
    """Plans and schedules the first three workflows well, and no other."""
    if setting == "plan":
        return TRUE_PLAN if number < 3 else {"needs": {"c": ["a"]}}
    return IN_TURN if number < 3 else AT_ONCE


def summary_of(*folders):
    return Summary(Results.load(folders))


def values(table, *leading):
    """The row that begins with these cells, by column."""
    (row,) = (row for row in table.rows if tuple(row[: len(leading)]) == leading)
    return {name: getattr(cell, "value", cell) for name, cell in zip(table.columns, row, strict=True)}
