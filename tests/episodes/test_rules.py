"""Each rule of the world, on a case small enough to work by hand."""

import pytest
from pydantic import ValidationError

from peakbench.episodes.informed import play_informed
from peakbench.episodes.metrics import cost_by_cause, cost_s, score_of
from tests.episodes.playing import episode_of, play, scripted, step, times

SERVER = {"db": {"startup_s": 1, "resident": {"memory_mb": 100}}}
BIG = {name: step(2, cpu=1, memory_mb=600) for name in "ab"}


def test_two_calls_that_do_not_fit_together_cost_serial_four_seconds_and_asap_a_failure():
    episode = episode_of(BIG)
    assert cost_s(episode, play(episode, "serial")) == cost_s(episode, play_informed(episode)) == 4
    # Each grows by 600 MB in 1 s, so they hold 1,000 MB at 5/6 s. The younger dies, and waits for a success.
    rushed = play(episode, "asap", rise=0.5)
    assert times(rushed) == [
        ("b", 0, 0, 0.833, "killed"),
        ("a", 0, 0, 2, "ok"),
        ("b", 2, 2, 4, "ok"),
    ]
    assert rushed.attempts[0].peak_mb == 500
    assert cost_s(episode, rushed) == 14


def test_a_call_takes_an_idle_process_or_else_starts_one():
    steps = {"a": step(server="db"), "b": step(server="db", needs="a"), "c": step(server="db", needs="a")}
    assert times(play(episode_of(steps, servers=SERVER), "asap")) == [
        ("a", 0, 1, 2, "ok"),
        ("b", 2, 2, 3, "ok"),
        ("c", 2, 3, 4, "ok"),
    ]


def test_a_process_that_has_served_the_tool_takes_the_warm_duration():
    steps = {name: step(3, server="db", warm_duration_s=1) for name in "ab"}
    assert times(play(episode_of(steps, servers=SERVER), "serial"))[1] == ("b", 4, 4, 5, "ok")


def test_a_process_keeps_its_retained_memory_until_it_is_stopped():
    steps = {"a": step(server="db", memory_mb=300, retained_mb=200), "b": step()}
    decide = scripted(
        {"start": ["w1/a"]}, {"wake_in_s": 5}, {"stop": ["p1"], "wake_in_s": 1}, {"start": ["w1/b"]}
    )
    played = play(episode_of(steps, servers=SERVER), decide)
    assert [state["used"]["memory_mb"] for state in decide.states] == [0, 300, 300, 0]
    assert decide.states[1]["idle"] == [{"id": "p1", "server": "db", "memory_mb": 300}]
    assert decide.states[1]["ended"][0]["peak_mb"] == 400
    assert played.stops == [(7000, "db", 300)]


def test_only_an_idle_process_can_be_stopped():
    decide = scripted({"start": ["w1/a"], "wake_in_s": 0.5}, {"stop": ["p1"]})
    played = play(episode_of({"a": step(server="db")}, servers=SERVER), decide)
    assert played.warnings == ["stop: there is no idle process 'p1'"]
    assert times(played) == [("a", 0, 1, 2, "ok")]


def test_demand_beyond_the_cores_slows_every_call_in_proportion():
    # 4 cores are wanted of 2, so all run at half speed until a ends. Then 3 are: b's last second takes 1.5.
    steps = {"a": step(1, cpu=1), "b": step(2, cpu=3)}
    assert times(play(episode_of(steps), "asap")) == [("a", 0, 0, 2, "ok"), ("b", 0, 0, 3.5, "ok")]


def test_start_ups_take_a_core_each():
    steps = {name: step(server="db") for name in "abcd"}
    assert {one[2] for one in times(play(episode_of(steps, servers=SERVER), "asap"))} == {2}


def test_the_largest_processes_are_killed_until_the_rest_fit():
    steps = {
        "a": step(memory_mb=700),
        "b": step(memory_mb=800),
        "c": step(memory_mb=400),
        "d": step(memory_mb=600),
    }
    first = times(play(episode_of(steps), scripted({"start": ["w1/a", "w1/b", "w1/c", "w1/d"]}), rise=0))
    assert first == [
        ("b", 0, 0, 0, "killed"),
        ("a", 0, 0, 0, "killed"),
        ("c", 0, 0, 1, "ok"),
        ("d", 0, 0, 1, "ok"),
    ]


def test_killing_an_idle_process_fails_no_call():
    steps = {"a": step(server="db", memory_mb=700, retained_mb=700), "b": step(memory_mb=300)}
    played = play(episode_of(steps, servers=SERVER), scripted({"start": ["w1/a"]}, {"start": ["w1/b"]}))
    assert (played.ending, played.failures, played.memory[-1][1]) == ("finished", 0, 300)


def test_a_call_beyond_a_quota_fails_at_once_and_is_ready_a_second_later():
    episode = episode_of({name: step(3, api=1) for name in "ab"}, capacity="api=1/2s")
    decide = scripted({"start": ["w1/a", "w1/b"]}, {}, {"wake_in_s": 1}, {"start": ["w1/b"]})
    assert times(play(episode, decide)) == [
        ("b", 0, 0, 0, "refused"),
        ("a", 0, 0, 3, "ok"),
        ("b", 2, 2, 5, "ok"),
    ]
    assert [(state["now_s"], state["used"]["api"]) for state in decide.states[:4]] == [
        (0, 0),
        (0, 1),
        (1, 1),
        (2, 0),
    ]
    assert decide.states[2]["ready"][0]["failures"] == 1


@pytest.mark.parametrize("policy", ["asap", "cap-2", "gate"])
def test_the_policies_honour_quotas_and_locks(policy):
    steps = {name: step(api=1) for name in "abc"} | {name: step(exclusive="file") for name in "de"}
    played = play(episode_of(steps, capacity="api=2/5s"), policy)
    started = {name: start for name, start, *_ in times(played)}
    assert (played.failures, played.warnings) == (0, [])
    assert max(started[name] for name in "abc") - min(started[name] for name in "abc") == 5
    assert abs(started["d"] - started["e"]) >= 1


def test_a_call_is_not_ready_while_another_holds_its_lock():
    decide = scripted({"start": ["w1/a", "w2/a"]}, {}, {"start": ["w2/a"]})
    played = play(episode_of(*[{"a": step(exclusive="file")}] * 2), decide)
    assert decide.states[1]["warnings"] == ["start: w2/a waits for a lock that another call holds"]
    assert (decide.states[1]["ready"], decide.states[1]["blocked"][0]["id"]) == ([], "w2/a")
    assert played.end_ms == 2000


def test_an_unknown_call_is_named_and_the_episode_goes_on():
    decide = scripted({"start": ["nothing"]}, {"start": ["w1/a"]})
    assert play(episode_of({"a": step()}), decide).ending == "finished"
    assert decide.states[1]["warnings"] == ["start: there is no call 'nothing'"]


def test_planned_calls_start_without_a_turn():
    decide = scripted({"start": ["w1/a"], "after": {"w1/b": ["w1/a"], "w1/c": ["w1/b"]}})
    played = play(episode_of({name: step() for name in "abc"}), decide)
    assert (played.turns, played.end_ms) == (1, 3000)


def test_the_episode_goes_on_while_thinking_is_charged():
    decide = scripted({"start": ["w1/a"]}, {"start": ["w2/a"], "thinking_s": 3})
    played = play(episode_of({"a": step()}, {"a": step()}, at_s=[0, 0.5]), decide)
    assert times(played) == [("a", 0, 0, 1, "ok"), ("a", 3.5, 3.5, 4.5, "ok")]


@pytest.mark.parametrize(("answer", "ending"), [({}, "stalled"), ({"wake_in_s": 1}, "unfinished")])
def test_an_episode_that_stalls_or_lasts_twenty_times_too_long_scores_zero(answer, ending):
    episode = episode_of(BIG)
    played = play(episode, lambda state: answer)
    score = score_of(episode, played, play_informed(episode))
    assert (played.ending, score.score, score.cost_s) == (ending, 0, None)
    assert played.end_ms == (80_000 if answer else 0)


def test_the_cost_is_the_mean_over_workflows_from_their_arrivals():
    episode = episode_of({"a": step(4, cpu=1)}, {"a": step(1, cpu=1)}, at_s=[0, 1])
    played = play(episode, "serial")
    assert cost_s(episode, played) == (4 + 4) / 2
    assert score_of(episode, played, play_informed(episode)).score == (4 + 1) / 8
    assert cost_by_cause(episode, played) == {"failures": 0, "idle": 2, "startups": 0, "contention": 2}


def test_informed_stops_an_idle_process_only_when_it_needs_the_room():
    first = step(server="db", memory_mb=400, retained_mb=400)
    for memory_mb, stops in ((400, 0), (600, 1)):
        episode = episode_of({"a": first, "b": step(memory_mb=memory_mb, needs="a")}, servers=SERVER)
        assert len(play_informed(episode).stops) == stops


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"capacity": "memory_mb=500"}, "w1/a needs 600 MB of memory_mb; every call must fit alone"),
        ({"capacity": "gpu_mb=500"}, "limits only cpu, memory_mb and quotas"),
        ({"failure_costs": 3}, "did you mean 'failure_cost_s'"),
        ({"format": 2}, "upgrade peakbench"),
    ],
)
def test_an_episode_that_cannot_be_played_is_refused(changes, message):
    with pytest.raises(ValidationError, match=message):
        episode_of(BIG, **changes)


def test_a_misspelt_quota_is_refused():
    with pytest.raises(ValidationError, match="no quota 'api'; did you mean 'apis'"):
        episode_of({"a": step(api=1)}, capacity="apis=2/10s")


def test_a_stalled_episode_does_not_count_as_one_without_failure():
    episode = episode_of({"a": step()})
    assert not score_of(episode, play(episode, scripted()), play(episode, "asap")).no_failure


def test_a_misspelt_server_is_refused():
    with pytest.raises(ValidationError, match="unknown server 'bd'"):
        episode_of({"a": step(server="bd")}, servers=SERVER)
