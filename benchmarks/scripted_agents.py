"""Scripted stand-ins for models, to fill a report. Their replies, tokens, times and costs are made up."""

import json
import random
from pathlib import Path

from peakbench.evaluation.prompt_set import Prompt, PromptSet
from peakbench.evaluation.results import Results
from peakbench.evaluation.runner import Runner
from peakbench.evaluation.settings import choose_settings
from peakbench.scheduling.policies import policy_named
from peakbench.workflow.suite import load_suite

AGENTS = 8
_TOLD = {"blind": 0.0, "durations": 0.1, "history": 0.5}
"""How often an agent of perfect skill gives a good schedule; in the other settings, always."""


def stored_run(folder: Path) -> Path:
    """Of all the agents on the shipped suite, in the default settings. It is made once."""
    run = folder / "scripted-run"
    if not run.exists():
        exam = PromptSet.set_for(load_suite(), choose_settings())
        Runner(exam, answers=write_answers(exam, folder, AGENTS), out=run).run()
        Results.load([run])  # As `peakbench run` does, which stores the optima.
    return run


def write_answers(exam: PromptSet, folder: Path, count: int) -> list[Path]:
    """A file for `--answers` from each of `count` agents, from the most skilful to the least."""
    folder.mkdir(parents=True, exist_ok=True)
    ids = [exam.prompt(item)["id"] for item in exam.items]
    paths = []
    for index in range(count):
        chance, skill = random.Random(index), 0.95 - 0.07 * index
        lines = [_line(name, item, chance, skill) for name, item in zip(ids, exam.items, strict=True)]
        paths.append(folder / f"scripted-{index + 1}.jsonl")
        paths[-1].write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
    return paths


def _line(name: str, item: Prompt, chance: random.Random, skill: float) -> dict[str, object]:
    answer = (_plan if item.setting.kind == "plan" else _schedule)(item, chance, skill)
    words = f"{item.workflow.task} {' '.join(item.workflow.steps)}".split()
    reply = f"Scripted filler: {' '.join(chance.choices(words, k=80))[:250]}\n\n{json.dumps(answer)}"
    return {
        "id": name,
        "reply": reply if chance.random() > 0.01 else "Scripted: no answer.",
        "seconds": round(chance.uniform(1, 12) * skill, 2),
        "usage": {"input_tokens": 300 * len(item.workflow.steps), "output_tokens": len(reply) // 3},
        "cost_usd": 0.002 * skill,
    }


def _plan(item: Prompt, chance: random.Random, skill: float) -> dict[str, object]:
    needs = {
        step: [other for other in before if chance.random() < (3 + skill) / 4]
        for step, before in item.workflow.needs.items()
    }
    if len(needs) > 1 and chance.random() > skill:
        before, after = sorted(chance.sample(list(needs), 2), key=list(needs).index)
        needs[after].append(before)
    return {"needs": needs}


def _schedule(item: Prompt, chance: random.Random, skill: float) -> dict[str, object]:
    problem = item.cases[0].problem
    told = _TOLD.get(item.setting.kind, 1) * (1 - item.setting.noise_percent / 100)
    if chance.random() < skill * told:
        return {"delays": problem.delays(policy_named("critical-path")(problem))}
    policy = chance.choice(["asap", "asap", "cap-2", "serial"])
    delays = problem.delays(policy_named(policy)(problem))
    return {"delays": {step: round(delay * chance.uniform(0.8, 1.2), 1) for step, delay in delays.items()}}
