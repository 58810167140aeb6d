"""What the data sheets promise of the two shipped suites."""

from collections import Counter
from statistics import mean

import pytest

import peakbench
from peakbench.catalogue.servers import CATALOGUE
from peakbench.report.suite_summary import describe_suite
from peakbench.scoring.machines import derive_machines
from peakbench.workflow.profiles import shipped_curves
from tests.support import ROOT

SERVERS_AND_STEPS = {
    "easy": (range(1, 3), range(2, 5)),
    "medium": (range(3, 6), range(5, 9)),
    "hard": (range(6, 11), range(10, 16)),
}


@pytest.fixture(scope="module")
def suite():
    return peakbench.load_suite()


@pytest.fixture(scope="module")
def heavy():
    return peakbench.load_suite("heavy")


@pytest.fixture(params=["suite", "heavy"])
def either(request):
    return request.getfixturevalue(request.param)


def test_the_first_has_the_papers_tiers_on_enough_real_servers(suite):
    about = describe_suite(suite)
    assert about["tiers"] == {"easy": 150, "medium": 100, "hard": 50}
    assert len(about["categories"]) == 6
    assert about["tools"] >= 120
    assert about["tool_combinations"] >= 270
    assert about["workflows_with_quotas"] >= 20
    origins = {name: origin for each in suite.workflows for name, origin in each.provenance.servers.items()}
    assert origins.keys() == about["servers"].keys() <= set(CATALOGUE)
    ours = Counter(origin.startswith("peakbench") for origin in origins.values())
    assert ours[False] >= 18
    assert ours.total() >= 24


def test_heavy_has_the_papers_proportions_and_calls_of_real_size(heavy):
    about = describe_suite(heavy)
    assert about["tiers"] == {"easy": 50, "medium": 33, "hard": 17}
    assert len(about["categories"]) == 6 and set(about["categories"].values()) <= {16, 17}
    assert about["seconds"]["asap"] >= 5
    assert sum(count for width, count in about["widths"].items() if int(width) >= 3) >= 50
    assert len(about["tags"]) == 6 and min(about["tags"].values()) >= 30
    assert about["origins"]["third_party_memory_heavy"] >= about["origins"]["memory_heavy"] / 2
    assert about["with_the_first_suite"]["servers"] >= 60
    assert about["with_the_first_suite"]["third_party"] >= 45
    for workflow in heavy.workflows:
        assert workflow.provenance.parallel_run_passed, workflow.id
        assert all(step.input_mb is not None for step in workflow.steps.values()), workflow.id


def test_forty_tools_were_measured_at_five_sizes_cold_and_warm():
    tools = [tool for server in shipped_curves().servers.values() for tool in server.tools.values()]
    sizes = [{one.size for one in tool.inputs if len(one.cold) == len(one.warm) == 3} for tool in tools]
    assert sum(len(each) >= 5 for each in sizes) >= 40


def test_each_workflow_has_the_size_of_its_tier(either):
    for workflow in either.workflows:
        servers, steps = SERVERS_AND_STEPS[workflow.tier]
        assert len(workflow.servers) in servers, workflow.id
        assert len(workflow.steps) in steps, workflow.id


def test_every_step_was_measured_and_every_edge_has_its_evidence(either):
    for workflow in either.workflows:
        assert workflow.checks, workflow.id
        for step in workflow.steps.values():
            assert len(step.samples) == 3, workflow.id
            assert set(step.needs) == set(step.evidence), workflow.id


def test_it_was_built_from_the_drafts_as_they_stand(either):
    def written(workflow):
        fields = ("server", "tool", "purpose", "arguments", "intended_needs")
        steps = [(name, *(getattr(step, field) for field in fields)) for name, step in workflow.steps.items()]
        return workflow.id, workflow.task, workflow.tier, workflow.inputs, workflow.checks, steps

    folder = ROOT / ("drafts-heavy" if either.name == "heavy" else "drafts")
    drafts = {draft.id: draft for draft in peakbench.load_suite(folder).workflows}
    assert len(drafts) == len(either.workflows)
    for workflow in either.workflows:
        assert written(workflow) == written(drafts[workflow.id])


def test_on_the_small_machine_speed_and_safety_pull_apart(suite):
    """`serial` knows nothing of quotas, so it is safe and slowest only where there are none."""
    small = derive_machines(suite.workflows)["small"]

    def scores(policy, workflows):
        return [
            peakbench.score_schedule(each, peakbench.schedule(each, policy, small), small)
            for each in workflows
        ]

    assert all(score.solved and score.proven for score in scores("optimal", suite.workflows))
    free = [workflow for workflow in suite.workflows if not workflow.quotas]
    by_policy = {name: scores(name, free) for name in ("asap", "serial", "cap-2", "critical-path", "optimal")}
    by_speed = sorted(by_policy, key=lambda name: mean(score.latency_s for score in by_policy[name]))
    assert (by_speed[0], by_speed[-1]) == ("asap", "serial")
    assert mean(score.avoidable_cva > 0 for score in by_policy["asap"]) > 1 / 3
    assert not any(score.avoidable_cva for score in by_policy["serial"])
