import json
import shlex

import pytest
from pytest import approx

from peakbench.report.studies import all_studies
from peakbench.report.studies.practice import sampled_problems
from peakbench.scoring.machines import given_case
from peakbench.workflow.model import Workflow
from tests.report.runs import AT_ONCE, answered, summary_of, values, write_pairs
from tests.support import peakbench


@pytest.fixture(scope="module")
def tables(studied):
    return {table.name: table for study in all_studies(summary_of(studied)) for table in study.tables}


@pytest.mark.slow
def test_one_option_of_run_supplies_every_study(studied):
    studies = json.loads(peakbench("report", studied, "--json").stdout)["studies"]
    assert len(studies) == 12
    assert [name for name, study in studies.items() if study["missing"] or not study["tables"]] == []
    assert studies["rasc"]["tables"][0]["rows"][0]["CVA"] == {"value": -1, "low": None, "high": None}
    assert [name for name, study in studies.items() if not study["figures"]] == []
    printed = peakbench("report", studied, "--studies").stdout
    assert all(study["title"] in printed for study in studies.values())


def test_rasc_less_blind(tables):
    assert values(tables["rasc"], "careful") == approx(
        {
            "Agent": "careful",
            "Machine": "given",
            "Solved": 1,
            "Latency s": 1,
            "CVA": -1,
            "Strict MRU": 1,
            "Cases": 12,
        }
    )
    assert values(tables["rasc"], "patchy")["Solved"] == 0


def test_ablation_and_noise_are_set_against_blind(tables):
    assert values(tables["ablation"], "careful", "durations")["Change from blind"] == 0
    assert values(tables["ablation"], "careful", "cpu-memory")["Change from blind"] == 1
    noise = [row[1] for row in tables["noise"].rows if row[0] == "careful"]
    assert noise == ["exact", "10%", "25%", "50%", "blind"]
    assert values(tables["noise"], "patchy", "50%")["Feasible"] == 0.25


def test_both_dimensions_policies_tiers_and_history(tables):
    both = values(tables["dimensions"], "patchy")
    assert (both["GED"], both["Edge F1"], both["Latency s"], both["CVA"]) == approx((0.75, 0.75, 2.25, 0.75))
    assert values(tables["policies"], "asap")["Latency less critical-path's"] == -1
    assert values(tables["tiers"], "patchy (rasc)", "easy")["Solved"] == 3 / 8
    assert values(tables["tiers-planning"], "patchy", "hard")["Exact"] == 0
    history = values(tables["history"], "patchy")
    assert (history["Solved"], history["Change from exact figures"]) == (0.25, 0)


def test_a_schedule_packed_to_the_millisecond_does_not_hold(tables):
    packed = values(tables["samples"], "careful (rasc)")
    assert (packed["Safe as scored"], packed["And on every sample"], packed["Share that holds"]) == (1, 0, 0)
    assert packed["Their overload"] == approx(0.5 / 3)
    assert values(tables["samples"], "asap")["Share that holds"] is None


def test_a_schedule_with_slack_holds(pairs, tmp_path):
    run = answered(pairs, tmp_path / "run", {"slack": lambda *_: {"delays": {"b": 1.5}}}, ["rasc"])
    (study,) = (one for one in all_studies(summary_of(run)) if one.name == "samples")
    assert values(study.tables[0], "slack (rasc)")["Share that holds"] == 1


def test_a_sample_adds_its_servers_resident_cost_and_keeps_what_it_lacks():
    step = {"server": "s", "duration_s": 1, "demand": {"cpu": 1, "memory_mb": 50}}
    step["samples"] = [{"duration_s": 2, "demand": {"memory_mb": 70}}]
    servers = {"s": {"resident": {"memory_mb": 100}}}
    workflow = Workflow.model_validate(
        {"capacity": "cpu=1,memory_mb=200", "servers": servers, "steps": {"a": step}}
    )
    (problem,) = sampled_problems(given_case(workflow))
    assert (problem.durations, problem.loads) == ({"a": 2000}, {"a": {"cpu": 1000, "memory_mb": 170000}})


def test_thinking_counts_the_time_to_answer(tables):
    row = values(tables["thinking"], "careful (rasc)")
    figures = [
        row[name]
        for name in ("Answer s", "Latency s", "Their sum, less critical-path", "Paid", "Tokens", "Cost")
    ]
    assert figures == approx([2, 3, 2, 0, 1200, 0.12])
    assert values(tables["thinking"], "patchy (rasc)")["Safe"] == 0.25


def test_overflow_is_split_at_what_oversized_steps_cause_alone(pairs, tmp_path):
    run = answered(pairs, tmp_path / "run", {"eager": lambda *_: AT_ONCE}, ["rasc"], "cpu=0.5")
    (study,) = (one for one in all_studies(summary_of(run)) if one.name == "overflow")
    row = values(study.tables[0], "eager (rasc)")
    assert [row[name] for name in ("CVA", "Avoidable", "Unavoidable", "Share avoidable")] == [4, 1, 3, 0.25]


def test_correlation_is_undefined_without_variance(tables):
    assert values(tables["correlation"], "patchy (rasc)")["Edge F1 with CVA"] == approx(-1)
    assert values(tables["correlation"], "careful (rasc)")["Edge F1 with CVA"] is None


def test_the_study_by_tier_shows_both_shares_and_does_not_balance_them(tmp_path):
    """Of the easy workflows 2 in 8 are contested, and of the hard ones 3 in 4."""
    suite = write_pairs(tmp_path / "suite", roomy=(2, 3, 4, 5, 6, 7, 8))
    run = answered(suite, tmp_path / "run", {"eager": lambda *_: AT_ONCE}, ["rasc"])
    (study,) = (one for one in all_studies(summary_of(run)) if one.name == "tiers")
    rows = [values(study.tables[0], "eager (rasc)", tier) for tier in ("easy", "hard")]
    assert [(row["Contested"], row["The rest"], row["Solved"]) for row in rows] == [
        (0, 1, 0.75),
        (0, 1, 0.25),
    ]
    assert [chart.name for chart in study.charts] == ["tiers", "tiers-contested", "tiers-rest"]


@pytest.mark.slow
def test_the_commands_that_an_empty_study_names_supply_it(tmp_path):
    write_pairs(tmp_path / "my suite")
    (tmp_path / "mine.py").write_text("def schedule(question):\n    return {'b': 1}\n")
    options = ["--capacity", "cpu=1", "--sample", "5", "--seed", "3", "--out", "first"]
    peakbench("run", "my suite", "--agent", "mine.py", *options, cwd=tmp_path)
    missing = json.loads(peakbench("report", "first", "--json", cwd=tmp_path).stdout)["studies"]["noise"][
        "missing"
    ]
    run, report = (shlex.split(command)[1:] for command in missing["commands"])
    peakbench(*run, cwd=tmp_path)
    rows = json.loads(peakbench(*report, "--json", cwd=tmp_path).stdout)["studies"]["noise"]["tables"][0][
        "rows"
    ]
    assert [(row["Noise"], row["Cases"]["value"]) for row in rows][:2] == [("exact", 5), ("10%", 5)]
    assert rows[1]["Change from blind"]["value"] == 0
