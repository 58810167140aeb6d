"""What the data sheet promises of the shipped suite."""

from collections import Counter
from statistics import mean

import pytest

import peakbench
from peakbench.catalogue.servers import CATALOGUE
from peakbench.report.suite_summary import describe_suite
from peakbench.scoring.machines import derive_machines
from tests.support import ROOT

SERVERS_AND_STEPS = {
    "easy": (range(1, 3), range(2, 5)),
    "medium": (range(3, 6), range(5, 9)),
    "hard": (range(6, 11), range(10, 16)),
}


@pytest.fixture(scope="module")
def suite():
    return peakbench.load_suite()


def test_it_has_the_papers_tiers_on_enough_real_servers(suite):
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
    for workflow in suite.workflows:
        servers, steps = SERVERS_AND_STEPS[workflow.tier]
        assert len(workflow.servers) in servers, workflow.id
        assert len(workflow.steps) in steps, workflow.id


def test_every_step_was_measured_and_every_edge_has_its_evidence(suite):
    for workflow in suite.workflows:
        assert workflow.checks, workflow.id
        for step in workflow.steps.values():
            assert len(step.samples) == 3, workflow.id
            assert set(step.needs) == set(step.evidence), workflow.id


def test_it_was_built_from_the_drafts_as_they_stand(suite):
    def written(workflow):
        fields = ("server", "tool", "purpose", "arguments", "intended_needs")
        steps = [(name, *(getattr(step, field) for field in fields)) for name, step in workflow.steps.items()]
        return workflow.id, workflow.task, workflow.tier, workflow.inputs, workflow.checks, steps

    drafts = {draft.id: draft for draft in peakbench.load_suite(ROOT / "drafts").workflows}
    assert len(drafts) == len(suite.workflows)
    for workflow in suite.workflows:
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
