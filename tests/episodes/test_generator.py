import json

import pytest

from peakbench.episodes.episode import Episode
from peakbench.episodes.families import FAMILIES
from peakbench.episodes.generator import Generator
from peakbench.episodes.informed import RULES, ListRule, play_informed
from peakbench.episodes.metrics import cost_by_cause, cost_s
from peakbench.episodes.policies import new_policy, play_policy
from peakbench.episodes.samples import moved, survives_failure
from peakbench.episodes.simulated import simulate
from peakbench.workflow.model import Workflow
from peakbench.workflow.suite import load_suite
from tests.episodes.playing import invented_curves, play, step


@pytest.fixture(scope="module")
def generator():
    return Generator("test", load_suite().workflows, invented_curves())


@pytest.fixture(scope="module")
def episodes(generator):
    return generator.draw(14, seed=1)


def test_a_seed_fixes_the_episodes_and_a_larger_count_only_adds(generator, episodes):
    assert generator.draw(7, seed=1) == episodes[:7]
    assert not any(one == other for one, other in zip(generator.draw(7, seed=2), episodes, strict=False))
    assert [one.family for one in episodes[:7]] == list(FAMILIES)
    assert len({str(one.capacity) for one in episodes}) == len(episodes)


def test_no_rule_of_informed_ever_fails(episodes):
    for episode in episodes:
        for rule in RULES:
            played = simulate(episode, ListRule(episode, rule).decide)
            assert (played.ending, played.failures, played.warnings) == ("finished", 0, [])
            assert cost_s(episode, play_informed(episode)) <= cost_s(episode, played)


@pytest.mark.parametrize("policy", ["asap", "serial", "cap-3", "gate"])
def test_memory_stays_within_the_limit_and_the_causes_add_up_to_the_cost(episodes, policy):
    for episode in episodes:
        played = play(episode, policy)
        assert played.warnings == []
        assert max(size for _, size in played.memory) <= episode.limits.limits["memory_mb"]
        assert sum(cost_by_cause(episode, played).values()) == pytest.approx(cost_s(episode, played))
        assert sorted(one.call for one in played.attempts if one.outcome == "ok") == sorted(episode.calls)


@pytest.mark.parametrize("policy", ["asap", "cap-3"])
def test_brief_states_give_the_same_play_as_whole_ones(episodes, policy):
    for episode in episodes:
        assert play_policy(episode, policy, 10**6) == simulate(episode, new_policy(policy), 10**6)


@pytest.mark.parametrize("policy", ["asap", "gate"])
def test_no_state_holds_a_figure_of_a_call_that_has_not_run(episodes, policy):
    """Changing every true figure of one call changes nothing that is shown before that call starts."""
    for episode in episodes[:7]:
        last = max(play(episode, policy).attempts, key=lambda one: (one.outcome == "ok", one.started)).call
        data = episode.to_data()
        workflow, name = last.split("/", 1)
        changed = data["arrivals"][int(workflow[1:]) - 1]["workflow"]["steps"][name]
        changed |= {"duration_s": 9.87, "warm_duration_s": 6.54, "retained_mb": 0.3}
        changed["demand"] |= {"cpu": 0.7, "memory_mb": 0.4}
        shown = [_states_until(one, policy, last) for one in (episode, Episode(**data))]
        assert shown[0] == shown[1]
        assert last in shown[0][-1]


def _states_until(episode, policy, call):
    decide, states, started = new_policy(policy), [], []

    def watched(state):
        if call not in started:
            states.append(json.dumps(state))
        answer = decide(state)
        started.extend(answer["start"])
        return answer

    play(episode, watched)
    return states


def test_each_tool_is_scaled_by_one_factor_from_a_half_to_two():
    workflow = Workflow(steps={"a": step(10, cpu=1, memory_mb=1000)})
    durations = set()
    for episode in Generator("one", [workflow], None).draw(14, seed=0):
        (cost,) = {call.cost for call in episode.calls.values()}
        assert episode.scaled and 5000 <= cost.duration_ms <= 20_000 and 500 <= cost.memory_mb <= 2000
        durations.add(cost.duration_ms)
    assert len(durations) == 14


def test_episodes_for_real_keep_the_measured_samples_and_give_each_call_a_folder():
    curves = invented_curves()
    for episode in Generator("curves", (), curves, real_cores=2).draw(6, seed=0):
        assert not episode.scaled and episode.capacity.limits["cpu"] == 2
        for name, arrival in episode.named_arrivals.items():
            for call, made in arrival.workflow.steps.items():
                inputs = curves.servers[made.server].tools[made.tool].inputs
                (measured,) = [one for one in inputs if one.input_mb == made.input_mb]
                assert made.duration_s in [sample.duration_s for sample in measured.cold]
                assert made.arguments == {"path": f"${{workspace}}/{name}/{call}/in.log"}
                assert arrival.workflow.inputs[f"{name}/{call}/in.log"].size == measured.size


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("in.csv", "w1/in.csv"),
        ("out.csv.gz", "w1/out.csv.gz"),
        ("crm", "w1/crm"),
        ("file://${workspace}/in.csv", "file://${workspace}/w1/in.csv"),
        ("select a.b from 'in.csv', 'crm/a.csv'", "select a.b from 'w1/in.csv', 'w1/crm/a.csv'"),
        ("the crm of 1.5", "the crm of 1.5"),
    ],
)
def test_a_call_for_real_has_its_files_moved_and_its_other_text_kept(written, expected):
    assert moved({"a": [written, 3]}, dict.fromkeys(["in.csv", "crm/a.csv"]), "w1") == {"a": [expected, 3]}


def test_workflows_that_a_restart_or_a_repeat_would_break_are_left_out():
    steps = {"a": step(server="mind"), "b": step(server="mind", needs="a")}
    assert survives_failure(Workflow(steps=steps))
    assert not survives_failure(Workflow(steps=steps, servers={"mind": {"remembers": True}}))
    steps["b"]["evidence"] = {"a": {"kind": "state"}}
    assert not survives_failure(Workflow(steps=steps))
