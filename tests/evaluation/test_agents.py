"""Python agents, answers made elsewhere, the baselines, and the verdicts on planted faults."""

import json
from itertools import permutations

import pytest

import peakbench
from peakbench import InputError, Question, Workflow
from peakbench.evaluation.baselines import word_overlap
from peakbench.workflow.graph import ancestors, reduced_edges
from tests import support
from tests.evaluation.suites import BEST, REFUND, TIGHT, write_suite


class Scripted:
    """Right in everything but the faults planted in it. It notes which cases it really spoilt."""

    def __init__(self, suite, logical=None, physical=None):
        self.truth = {workflow.id: workflow for workflow in suite.workflows}
        self.logical, self.physical, self.edges = logical, physical, {}

    def plan(self, question):
        truth = self.truth[question.workflow.id]
        edges, above = reduced_edges(truth.needs), ancestors(truth.needs)
        free = [(a, b) for a, b in permutations(truth.steps, 2) if a not in above[b] and b not in above[a]]
        if choices := {"drops": sorted(edges), "adds": free, None: []}[self.logical]:
            self.edges[truth.id] = list(choices[0])
            edges ^= {choices[0]}
        return {step: {before for before, after in edges if after == step} for step in truth.steps}

    def schedule(self, question):
        workflow = question.workflow
        delays = peakbench.schedule(
            workflow, "asap" if self.physical == "overloads" else "optimal", question.capacity
        )
        late = 60 * (self.physical == "dawdles")
        return {name: delay + late * (not workflow.steps[name].needs) for name, delay in delays.items()}


@pytest.mark.parametrize("physical", [None, "overloads", "dawdles"])
@pytest.mark.parametrize("logical", [None, "drops", "adds"])
def test_planted_faults_get_the_right_verdict_on_every_case(tmp_path, logical, physical):
    suite = peakbench.load_suite(write_suite(tmp_path / "suite", 12))
    agent = Scripted(suite, logical, physical)
    rows = peakbench.run(suite, agents=[agent], settings=["plan", "rasc"], out=tmp_path / "run").rows()
    rows = [row for row in rows if row["setting"] == "rasc"]
    verdicts = {
        (False, False): "ok",
        (True, False): "logical",
        (False, True): "physical",
        (True, True): "both",
    }
    for row in rows:
        edge = agent.edges.get(row["workflow"])
        fault = {"overloads": "overloaded" if row["contested"] else None, "dawdles": "slow", None: None}[
            physical
        ]
        assert (row["verdict"], row["physical_fault"]) == (verdicts[bool(edge), bool(fault)], fault)
        assert row["missed"] == ([edge] if edge and logical == "drops" else [])
        assert row["invented"] == ([edge] if edge and logical == "adds" else [])
        assert bool(row["overloads"]) == (fault == "overloaded")
    assert any(row["verdict"] == verdicts[bool(logical), bool(physical)] for row in rows)
    assert any(row["invented_cost_s"] for row in rows) == (logical == "adds")


@pytest.mark.slow
def test_a_case_is_explained_in_plain_sentences(tmp_path):
    def agent(needs):
        answer = json.dumps({"needs": needs, "delays": {}})
        return type(
            "Hasty", (), {"plan": lambda self, question: answer, "schedule": lambda self, question: answer}
        )

    needs = {"history": ["order"], "decide": ["history", "fraud"]}
    peakbench.run(REFUND, agents=[agent(needs)], capacity="cpu=9", out=tmp_path / "roomy")
    said = " ".join(support.peakbench("explain", tmp_path / "roomy").stdout.split())
    assert "Verdict: logical" in said
    assert "Missed: fraud needs order, so the run would break." in said
    assert "Invented: history does not need order" in said
    assert "adds 1 s to the optimum" in said
    peakbench.run(REFUND, agents=[agent(needs)], capacity=TIGHT, out=tmp_path / "tight")
    said = " ".join(
        support.peakbench("explain", tmp_path / "tight", "refund", "--setting", "rasc").stdout.split()
    )
    assert "From 1 s to 3 s, memory was over the capacity of 4,000 MB, by up to 2,000 MB" in said
    assert "at 1 s, history and fraud together took 6,000 MB." in said
    assert "In the optimum, which ends at 6 s, fraud waited for memory from 1 s to 3 s." in said
    assert "too big even alone" not in said
    peakbench.run(REFUND, agents=["asap"], capacity="memory_mb=2500", out=tmp_path / "tiny")
    said = " ".join(support.peakbench("explain", tmp_path / "tiny").stdout.split())
    assert "It too exceeds the capacity, but only with steps that are too big even alone." in said


@pytest.mark.slow
def test_an_agent_is_found_by_import_path_and_may_print(tmp_path):
    (tmp_path / "mine.py").write_text(
        "print('loading')\n"
        "def plan(question):\n    print('thinking')\n    return {}\n"
        "async def wait(question):\n    return {'fraud': 2}\n"
    )
    arguments = [
        "run",
        REFUND,
        "--capacity",
        TIGHT,
        "--agent",
        "mine",
        "--agent",
        "mine.py:wait",
        "--out",
        "run",
    ]
    json.loads(support.peakbench(*arguments, "--json", cwd=tmp_path).stdout)
    assert [
        (row["agent"], row["setting"], row.get("solved")) for row in peakbench.Report(tmp_path / "run").rows()
    ] == [
        ("mine", "plan", None),
        ("mine.py:wait", "blind", True),
        ("mine.py:wait", "rasc", True),
    ]
    (tmp_path / "mine.py").write_text("def plan(question): ...\ndef wait(question): ...\n")
    assert "the source of mine" in support.peakbench(*arguments, cwd=tmp_path, status=2).stderr


def test_an_exception_is_unscored_and_a_wrong_answer_is_invalid(tmp_path):
    def broken(question):
        return {"fraud": 1 / 0} if question.setting == "blind" else ["no", "mapping"]

    blind, rasc = peakbench.run(REFUND, agents=[broken], capacity=TIGHT, out=tmp_path).rows()
    assert (blind["status"], rasc["status"], rasc["valid"]) == ("unscored", "scored", False)
    assert "(test_agents.py:" in blind["reason"]
    assert blind["reason"].endswith("ZeroDivisionError: division by zero")


def test_a_misspelt_baseline_is_not_taken_for_a_module(tmp_path):
    with pytest.raises(InputError, match="did you mean 'critical-path'"):
        peakbench.run(REFUND, agents=["critical_path"], out=tmp_path)


@pytest.mark.slow
def test_answers_made_elsewhere(tmp_path):
    prompts = support.json_lines(support.peakbench("prompts", REFUND, "--capacity", TIGHT).stdout)
    assert [(one["workflow"], one["setting"], one["machine"]) for one in prompts] == [
        ("refund", "plan", None),
        ("refund", "blind", None),
        ("refund", "rasc", "given"),
    ]
    lines = [json.dumps({**one, "reply": BEST}) for one in prompts]

    def run(lines, status, capacity=TIGHT, out="run"):
        (tmp_path / "mine.jsonl").write_text("\r\n\r\n".join(lines), encoding="utf-8-sig")
        arguments = ["--capacity", capacity, "--answers", "mine.jsonl", "--out", out]
        return support.peakbench("run", REFUND, *arguments, cwd=tmp_path, status=status)

    run(lines[:2], status=1)
    assert [row["status"] for row in peakbench.Report(tmp_path / "run").rows()] == [
        "scored",
        "scored",
        "unscored",
    ]
    run(lines, status=0)
    assert [row.get("verdict") for row in peakbench.Report(tmp_path / "run").rows()] == [None, "ok", "ok"]
    assert "Changed: the answers" in run([lines[0].replace("fraud", "order"), *lines[1:]], status=2).stderr
    assert "mine.jsonl:3: " in run([lines[0], lines[0]], status=2).stderr
    assert "answers another prompt" in run(lines, status=2, capacity="cpu=1", out="other").stderr
    assert "no prompt of this suite" in run(['{"id": "nothing/plan", "reply": ""}'], status=2).stderr


def test_history_baselines_schedule_on_other_calls_and_are_replayed_on_the_truth(tmp_path):
    def workflow(name, *cores):
        steps = {
            f"s{index}": {"tool": "t", "duration_s": 1, "demand": {"cpu": cpu}}
            for index, cpu in enumerate(cores)
        }
        return Workflow(id=name, steps=steps)

    suite = peakbench.Suite("s", (workflow("asked", 2, 2), workflow("past", 1, 1, 2)))
    rows = peakbench.run(suite, settings=["history"], capacity="cpu=2", limit=1, out=tmp_path).rows()
    outcome = {row["agent"]: (row["latency_s"], row["cva"]) for row in rows if row["setting"] == "history"}
    assert outcome == {"critical-path-median": (1, 1), "critical-path-greatest": (2, 0)}


def test_word_overlap_points_away_from_what_the_task_mentions_first():
    purposes = {
        "x": "Chart the sales totals.",
        "y": "Water plants.",
        "z": "Add up the sales totals by month.",
    }
    task = "Add up sales by month. Water the plants, and chart the totals."
    workflow = Workflow(task=task, steps={name: {"purpose": text} for name, text in purposes.items()})
    assert {step: set(before) for step, before in word_overlap(Question("plan", workflow)).items()} == {
        "x": {"z"}
    }


def test_two_runs_of_one_agent_merge_only_where_no_case_would_count_twice(tmp_path):
    def steady(question):
        return {}

    for out, setting in (("a", "blind"), ("b", "rasc"), ("c", "rasc")):
        peakbench.run(REFUND, agents=[steady, "asap"], settings=[setting], capacity=TIGHT, out=tmp_path / out)
    rows = peakbench.Report(*(tmp_path / out for out in "abc")).rows()
    assert [(row["agent"], row["setting"]) for row in rows] == [
        ("asap", "policy"),
        (f"steady ({tmp_path / 'a'}, {tmp_path / 'b'})", "blind"),
        (f"steady ({tmp_path / 'a'}, {tmp_path / 'b'})", "rasc"),
        (f"steady ({tmp_path / 'c'})", "rasc"),
    ]


def test_a_scheduler_that_needs_figures_is_told_of_the_setting_and_its_own_line(tmp_path):
    (tmp_path / "agents").mkdir()
    (tmp_path / "agents" / "needy.py").write_text(
        "import peakbench\ndef schedule(q): return peakbench.schedule(q.workflow, 'serial', q.capacity)\n"
    )
    agent, out = tmp_path / "agents" / "needy.py", tmp_path / "run"
    said = " ".join(support.peakbench("run", REFUND, "--agent", agent, "--out", out, status=1).stdout.split())
    assert (
        "the setting blind hides the figures that --setting rasc shows, "
        "and the agent failed (needy.py:2): it needs durations"
    ) in said
    assert "duration_s" not in said and "planners" not in said
    refusal = support.peakbench("explain", out, "--agent", "needy.py", status=2).stderr
    assert f"didyoumean'{agent}'" in "".join(refusal.split())


def test_a_lone_planner_heads_the_report(tmp_path):
    def plan(question):
        return {}

    peakbench.run(REFUND, agents=[plan], capacity=TIGHT, out=tmp_path)
    said = support.peakbench("report", tmp_path).stdout
    assert said.startswith("plan has an edge F1") and "schedulers" not in said
